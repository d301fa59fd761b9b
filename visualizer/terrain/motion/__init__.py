"""Things that move on a mask by its normals: a ball and a walker."""
