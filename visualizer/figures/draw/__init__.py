"""Shapes, layout, themes, painters and encoders. Nothing here knows of collision."""
