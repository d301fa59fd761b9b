"""Putting a tick before the referee, and adding the why from the pipeline's own steps."""
