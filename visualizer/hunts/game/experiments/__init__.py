"""Working a game out by experiment: change one thing in a copy of it, and see what differs."""
