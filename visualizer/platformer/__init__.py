"""Boxes among tiles: scenes, the pipeline that runs them, real levels, and the logs of games."""
