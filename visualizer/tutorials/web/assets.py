"""The files that every page holds a copy of."""

from functools import cache
from importlib import resources


@cache
def asset(name: str) -> str:
    return (resources.files(__package__) / name).read_text("utf-8")
