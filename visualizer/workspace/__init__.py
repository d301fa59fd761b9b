"""What the user has open and every action on it, with no window needed."""
