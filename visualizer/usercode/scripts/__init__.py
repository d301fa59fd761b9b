"""Following the numbers in Lua and JavaScript, whose numbers cannot carry marks as Python's do.

We rewrite each of the user's files so that it logs the values that it works out. The agent sends
that log back, and `flow` makes lines and a `Flow` of it, in the same way for both languages.
The answer that is judged never comes from this code: see `usercode/moving.py`.
"""
