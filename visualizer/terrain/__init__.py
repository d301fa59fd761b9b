"""Any image as a collision mask: its normals, how good they are, and what moves by them."""
