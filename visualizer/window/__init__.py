"""The window: the only package that imports pyglet, imgui or OpenGL."""
