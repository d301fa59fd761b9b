"""SuperTux levels and tilesets."""
