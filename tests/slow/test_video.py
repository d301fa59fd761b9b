import subprocess

import numpy as np
import pytest

from tests.helpers import frames_of, installed
from visualizer import record

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_a_video_of_odd_size_lasts_as_long_and_ends_alike(board, tmp_path, kind):
    ffmpeg = installed("ffmpeg")
    path = board(*(f'out = "f.{each}"\nsize = [201, 151]' for each in (kind, "apng")))
    video, animation = record(path)
    decode = [ffmpeg, "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    raw = subprocess.run(decode, capture_output=True, check=True).stdout
    frames, wanted = np.frombuffer(raw, np.uint8).reshape(-1, 152, 202, 3), frames_of(animation)
    assert len(frames) * 20 == pytest.approx(sum(ms for _, ms in wanted), abs=20)
    assert np.abs(frames[-1, :151, :201] - wanted[-1][0][..., :3].astype(int)).mean() < 3
    assert record(path, check=True) == []


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_a_video_names_its_colours(board, kind):
    ffmpeg = installed("ffmpeg")
    (video,) = record(board(f'out = "f.{kind}"\nsize = [64, 64]'))
    facts = subprocess.run([ffmpeg, "-i", video], capture_output=True, text=True, check=False)
    assert "yuv420p(tv, bt709/bt709/iec61966-2-1" in facts.stderr
