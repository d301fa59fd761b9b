"""Judging the balls, bullets and foes. Each is held only to what it has been seen to do."""
