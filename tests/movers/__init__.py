"""Sound move functions in unlike styles. Each is loaded by its path, as a user's would be."""
