"""The kinds of fault."""

FAULT_KINDS = {
    "crush": "A body is crushed",
    "snag": "A body is stopped by a face that no one can see",
    "tunnel": "A body passes through a solid",
    "inside": "A body ends a tick inside a solid",
    "jitter": "A body shakes to and fro",
    "floating": "A body stands on nothing",
    "teleport": "A body ends far from anywhere that its step could have put it",
    "gap": "A body is stopped short of the solid that stopped it",
    "bias": "A body moves further one way than the other on the same wish",
    "error": "Your move function fails, or does not return a place",
}
