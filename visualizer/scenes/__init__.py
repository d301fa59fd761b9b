"""Platformer scenes, and the collision pipeline that runs them one tick at a time."""
