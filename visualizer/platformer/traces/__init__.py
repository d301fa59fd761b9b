"""A trace is the file in which a game logs its collision code. Here it is read and judged."""
