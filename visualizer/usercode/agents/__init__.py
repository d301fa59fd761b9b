"""Programs that run in the user's own interpreter, and need nothing installed there."""
