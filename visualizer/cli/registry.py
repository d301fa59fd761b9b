"""The commands. Each is `command` in the module of its name, imported only when it is run."""

COMMANDS = {
    "mask": "Say what is solid in an image.",
    "probe": "Estimate the surface normal at points of an image.",
    "bounce": "Fly a ball or a sprite over an image.",
    "walk": "Follow the outline of an image.",
    "audit": "Say where the normals of an image go wrong.",
    "tune": "Recommend settings for an image.",
    "export": "Write the normal and the bounce as code for your game.",
    "run": "Run scenes, levels or traces, and print what happens in each tick.",
    "hunt": "Find the collision bugs in your game, or in one function of it.",
    "logger": "Write the file that lets your game log a trace.",
    "record": "Build the figures of a storyboard, or lessons as web pages.",
}
