"""The estimator and a bounce, as source code for the user's own game."""
