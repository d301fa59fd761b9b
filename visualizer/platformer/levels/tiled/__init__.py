"""Maps of the Tiled editor, saved as XML or as JSON."""
