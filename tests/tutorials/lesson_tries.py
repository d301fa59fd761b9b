"""Each try of the bundled lessons: what the reader does, and words that then appear.

The window and the browsers carry out this one table. A page is known by the start of its file's
name and its number.
"""

from typing import NamedTuple

from visualizer.tutorials.lessons import bundled_lessons


class Press(NamedTuple):
    control: str
    times: int = 1


class Set(NamedTuple):
    control: str
    value: object


class Drag(NamedTuple):
    """A handle in the picture, to where it has this value."""

    control: str
    value: object


class Seek(NamedTuple):
    tick: int
    control: str = "Timeline"


PAGES = {
    f"{lesson.name.split('-')[0]}:{index + 1}": (lesson, index)
    for lesson in bundled_lessons()
    for index in range(len(lesson.pages))
}
FIGURES = {key: (lesson, at) for key, (lesson, at) in PAGES.items() if lesson.pages[at].fields}
SEARCHING = {"12:1", "12:2", "12:3", "16:2", "16:5"}
"""An audit or a hunt takes seconds."""

ON_THE_PAGE = {
    "01:1": (Drag("Point", (324, 156)), r"The normal is [3-5]\d"),
    "01:2": (Drag("Point", (252, 164)), r"at \(25\d|The normal is"),
    "01:3": (Press("Forwards", 11), r"The chord"),
    "01:4": (Drag("Previous", 104.5), r"11[456](\.5)?°, found in \d tests"),
    "01:5": (Drag("Point", (258, 161)), r"found in [346] tests"),
    "02:1": (Drag("Point", (384, 180.5)), r"normal (?!90°)\d"),
    "02:2": (Set("Radius", 1.5), r"normal 90°"),
    "02:3": (Set("Radius", 2), r"normal 90°"),
    "02:4": (Set("Step", 1), r"found in \d\d tests"),
    "03:3": (Set("Previous", 100), r"No surface"),
    "03:4": (Set("Method", "disc"), r"found in \d{3} tests"),
    "04:1": (Drag("Previous", 260), r"doubtful 27\d"),
    "04:2": (Set("Radius", 5), r"doubtful"),
    "04:3": (Drag("Point", (118, 200)), r"The normal is"),
    "11:1": (Seek(100), r"Tick 100: the normal"),
    "11:2": (Set("Step", 1), r"linear: mean (1[5-9]|2\d)"),
    "12:1": (Set("Radius", 3), r"normal is \d\.\d+ degrees"),
    "05:1": (Drag("Incoming", (4, 0)), r"comes in 6\d(\.\d)?°"),
    "05:2": (Set("Radius", 6), r"comes in 5\d(\.\d)?°"),
    "05:3": (Drag("Incoming", (3, 3)), r"comes in"),
    "10:1": (Drag("Aim", (-1, -1)), r"at \(1(29|3[0-4])"),
    "10:2": (Set("Motion", "swept"), r"at \(\d\d\b"),
    "10:3": (Set("Motion", "swept"), r"with velocity \(-"),
    "10a:1": (Drag("Sprite", (100, 181)), r"\b\d{3} pixels"),
    "10a:2": (Press("Back", 2), r"detector stops"),
    "10a:3": (Drag("Sprite", (150, 195)), r"^(?!.*normal [\d.]+° [\d.]+°)"),
    "10a:4": (Drag("Sprite", (100, 181)), r"way out, [6-9]"),
    "10a:5": (Set("Bounce", 0.2), r"resting, at \(146"),
    "05a:2": (Press("Copy"), r"def surface_normal"),
    "06:1": (Press("Next phase", 7), r"Tick 1 ends"),
    "06:2": (Press("Forwards", 3), r"hero's right edge"),
    "06:4": (Set("Group", "disabled"), r"hurts"),
    "06:5": (Set("Response", "force-move"), r"A is pushed 10"),
    "06:6": (Press("Previous phase"), r"No two moving bodies overlap"),
    "06a:1": (Seek(107), r"Tick 107"),
    "06a:2": (Set("Group", "static"), r"moving: hit right"),
    "06a:3": (Set("Group", "moving"), r"meets moving"),
    "06a:4": (Set("Group", "moving"), r"meets rock"),
    "06b:1": (Press("Forwards"), r"block constrains"),
    "06b:4": (Set("resolver", "each-in-turn"), r"^(?!.*crushed).*inside"),
    "07:1": (Press("Forwards"), r"pushed 6 px left"),
    "07:2": (Drag("Box", (37, 31)), r"^(?!.*snag)"),
    "07:3": (Set("first axis", "horizontal"), r"snags"),
    "08:1": (Press("Forwards"), r"pushed 5 px right"),
    "08:2": (Set("light touch", 6), r"^(?!.*hit top)"),
    "08:3": (Set("light touch", 0), r"hit right"),
    "08a:1": (Drag("Box", (20, -3)), r"^(?!.*deep)"),
    "08a:2": (Press("Forwards"), r"2\.\d+ px deep"),
    "08a:3": (Press("Next tick"), r"Tick 2"),
    "09:1": (Press("Next tick", 3), r"is crushed"),
    "09:2": (Seek(41), r"^(?!.*crushed)Tick 41"),
    "09:3": (Set("Velocity", (1, 4)), r"^(?!.*crushed)"),
    "14:2": (Set("Radius", 20), r"normal 11[67]"),
    "13:2": (Set("Ghost", "x-first"), r"ghost is in the same place, and has had a fault: snag"),
    "13:3": (Set("Rules", "repaired"), r"^(?!.*crushed)"),
    "15:1": (Seek(80), r"Tick 80"),
    "15:2": (Press("Forwards"), r"the phase land"),
    "16:3": (Press("Forwards"), r"line 14"),
    "16:4": (Press("Forwards"), r"line 13|line 16"),
    "17:1": (Seek(120), r"(Tick|Frame) 120"),
    "17:2": (Press("Forwards", 2), r"comes to line 45"),
    "17:3": (Press("Back"), r"line 44 of tower.py"),
    "17:4": (Seek(126), r"Tick 126.*\(264, "),
}
