"""The Scene tab: the collision pipeline as a debugger, with all that edits a scene."""
