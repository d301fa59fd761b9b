"""A solid and its shape, and what is near a box. Nothing here knows where solids come from."""
