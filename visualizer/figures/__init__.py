"""From recorded steps to shapes and captions, and from shapes to pictures."""
