"""The kinds of fault."""

FAULT_KINDS = {
    "crush": "A body is crushed",
    "snag": "A body is stopped by a face that no one can see",
    "tunnel": "A body passes through a solid",
    "inside": "A body ends a tick inside a solid",
    "jitter": "A body shakes to and fro",
    "floating": "A body stands on nothing",
}
