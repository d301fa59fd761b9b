"""Loading a function of the user's, and running it so that it can be watched and stopped."""
