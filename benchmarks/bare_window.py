"""The baseline: pyglet and imgui showing one texture. Prints its median frame time."""

import os
import statistics
import sys
import time

import pyglet

SIZE = (1360, 840)


def main(frames: int) -> None:
    pyglet.options.headless = sys.platform == "linux" and not os.environ.get("DISPLAY")
    if pyglet.options.headless:
        os.environ["PYOPENGL_PLATFORM"] = "egl"
    from imgui_bundle import imgui
    from imgui_bundle.python_backends.pyglet_backend import create_renderer

    config = pyglet.gl.Config(double_buffer=True, red_size=8, green_size=8, blue_size=8)
    window = pyglet.window.Window(*SIZE, config=config, vsync=False)
    imgui.create_context()
    imgui.get_io().set_ini_filename(None)
    renderer = create_renderer(window)
    texture = pyglet.image.ImageData(256, 256, "RGBA", b"\x80\x60\x40\xff" * 65536).get_texture()
    times = []
    for _ in range(frames):
        start = time.perf_counter()
        imgui.new_frame()
        imgui.get_background_draw_list().add_image(imgui.ImTextureRef(texture.id), (0, 0), SIZE)
        imgui.render()
        window.clear()
        renderer.render(imgui.get_draw_data())
        window.flip()
        pyglet.gl.glFinish()
        times.append(time.perf_counter() - start)
    print(statistics.median(times))


if __name__ == "__main__":
    main(int(sys.argv[1]))
