"""Running a script in another language's interpreter, or in a game engine."""

import os
import shutil
import subprocess
import sysconfig

from tests.helpers import installed

LOVE_CONF = """
function love.conf(t)
  t.identity = "game"
  t.modules.window, t.modules.graphics, t.modules.audio = false, false, false
end
"""


def located(program):
    """`.ci/run-slow` puts Godot in our virtual environment."""
    return shutil.which(program, path=sysconfig.get_path("scripts")) or installed(program)


def run_in(folder, program, *arguments, **environment):
    """An engine's own files go in the folder too."""
    private = {f"XDG_{kind}_HOME": str(folder / "home") for kind in ("DATA", "CACHE", "CONFIG")}
    quiet = {"GODOT_SILENCE_ROOT_WARNING": "1", "SDL_VIDEODRIVER": "dummy"}
    return subprocess.run(
        [located(program), *map(str, arguments)],
        cwd=folder,
        env={**os.environ, **private, **quiet, **environment},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=120,
    )


def love_game(script):
    """The files of one that runs the script and quits. An error gives the status 1."""
    fail = "function love.errorhandler(why) io.stderr:write(tostring(why)) os.exit(1) end"
    return {"conf.lua": LOVE_CONF, "main.lua": f"{fail}\n{script}\nlove.event.quit()"}
