"""What a scene is: its tiles, bodies and rules, and edits to it."""
