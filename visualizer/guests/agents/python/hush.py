"""Dropping what the user's code prints, where no one is meant to read it."""

import os


def hush() -> None:
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
