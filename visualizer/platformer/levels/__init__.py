"""Reading levels from other programs, and deciding what in them is a wall."""
