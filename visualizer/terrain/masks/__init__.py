"""From an image file to a collision mask and its outline."""
