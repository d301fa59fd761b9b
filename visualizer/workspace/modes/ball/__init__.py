"""Ball mode: aim, fly, and open up any bounce."""
