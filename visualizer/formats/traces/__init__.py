"""Reading a trace: the file in which a game logs its collision code."""
