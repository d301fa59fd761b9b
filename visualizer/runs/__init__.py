"""A run is a source of frames: a scene that we simulate, or a game's log."""
