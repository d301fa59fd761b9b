"""What Tiled and LDtk levels share: deciding what is a wall, and making a scene of that."""
