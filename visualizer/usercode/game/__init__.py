"""A whole game in a child process: its script, and talking to its agent."""
