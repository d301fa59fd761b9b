"""MP4 and WebM, by piping frames to ffmpeg."""

import itertools
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from visualizer.core.errors import InputError
from visualizer.core.progress import Progress
from visualizer.figures.draw.frames import Frames, each_painted, painted

_FRAMES_A_SECOND = 50
_CODECS = {
    "mp4": "-c:v libx264 -crf 18 -preset fast -tune animation -movflags +faststart",
    "webm": "-c:v libvpx-vp9 -crf 24 -b:v 0 -deadline good -cpu-used 5",
}
# Players want even sides and this pixel format. The rest keeps the colours, and the same bytes.
# The colours are named in the filter, as a newer ffmpeg takes them from the frames and not flags.
_OUTPUT = (
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right={}:bottom={},"
    "scale=out_color_matrix=bt709,format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
    "-threads 2 -fflags +bitexact -flags +bitexact"
)


def find_ffmpeg() -> str:
    if (program := shutil.which("ffmpeg")) is None:
        raise InputError(
            "a video needs ffmpeg, which is not on the PATH. Get it with `winget install ffmpeg` "
            "on Windows, `brew install ffmpeg` on macOS, or `apt install ffmpeg` on Debian and "
            "Ubuntu. Without it, .webp and .gif still work"
        )
    return program


def encode(kind: str, frames: Frames, _: int, progress: Progress) -> bytes:
    width, height = painted(frames, 0).size
    source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {_FRAMES_A_SECOND} -i -"
    options = f"-v error {source} {_OUTPUT.format(width % 2, height % 2)} {_CODECS[kind]}".split()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        out = Path(folder) / f"video.{kind}"
        command = [find_ffmpeg(), *options, str(out)]
        with (
            suppress(BrokenPipeError),  # Its own message says more.
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log) as ffmpeg,
        ):
            assert ffmpeg.stdin is not None
            ffmpeg.stdin.writelines(_at_a_steady_rate(frames, progress))
        if ffmpeg.returncode or not out.exists():
            log.seek(0)
            raise InputError(f"ffmpeg failed: {log.read().decode(errors='replace').strip()[-300:]}")
        return out.read_bytes()


def _at_a_steady_rate(frames: Frames, progress: Progress) -> Iterator[bytes]:
    elapsed = written = 0
    for image, milliseconds in each_painted(frames, progress):
        elapsed += milliseconds
        due = max(written + 1, round(elapsed * _FRAMES_A_SECOND / 1000))
        yield from itertools.repeat(image.convert("RGB").tobytes(), due - written)
        written = due
