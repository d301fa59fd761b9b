"""The user's code, in a child process that can be killed. An agent for each language runs it."""
