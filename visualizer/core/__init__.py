"""Geometry, limits, files and the user-facing error: what every other package builds on."""
