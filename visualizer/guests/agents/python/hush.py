"""Dropping what the user's code prints, in a process that only repeats its calls."""

import os


def hush() -> None:
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
