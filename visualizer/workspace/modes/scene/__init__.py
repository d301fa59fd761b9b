"""Scene mode: the collision pipeline as a debugger."""
