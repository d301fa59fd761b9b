"""Storyboards, lessons and recording: views as data, applied to a workspace."""
