"""Making one scene from another: edits, a level's player, and the solids as an image."""
