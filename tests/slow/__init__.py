"""Checks that need a browser or ffmpeg. `.ci/run-slow` installs those, and runs them."""
