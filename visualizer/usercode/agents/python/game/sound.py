"""A mixer that makes no noise and runs on our clock.

The real one has a thread, which a checkpoint would lose, so it is opened only to read a sound.
"""

import io
import math
import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pygame
from pygame.event import Event

from .clock import Time
from .events import Events
from .patching import IS_CE

_real = SimpleNamespace(**vars(pygame.mixer))
_USUAL_FORMAT, _LOUDEST = (44100, -16, 2), 128
_UNKNOWN_SECONDS = 60.0
"""Of music that cannot be read as a sound, such as MIDI."""


class _Volume:
    _volume = 1.0

    def set_volume(self, value: float = 0, right: float | None = None, **named: float) -> None:
        if (value := named.get("volume", value)) >= 0 and right is None:
            self._volume = min(int(value * _LOUDEST), _LOUDEST) / _LOUDEST

    def get_volume(self) -> float:
        return self._volume


class Sound(_Volume):
    def __init__(self, *given: Any, **named: Any) -> None:
        MIXER.check()
        ((way, source),) = {**({"": given[0]} if given else {}), **named}.items()
        self._source, self._way = source, way or "buffer"
        if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
            self._source, self._way = _bytes_in(source), "file"
            self._seconds = MIXER.length_of(self._source)
        elif isinstance(source, Sound):
            vars(self).update(vars(source))
        else:
            rate, bits, channels = MIXER.format or _USUAL_FORMAT
            self._seconds = memoryview(source).nbytes / (rate * abs(bits) // 8 * channels)

    def _decoded(self, read: Callable[[Any], Any]) -> Any:
        source = io.BytesIO(self._source) if self._way == "file" else self._source
        return MIXER.with_real_sound(read, **{self._way: source})

    def play(self, loops: int = 0, maxtime: int = 0, fade_ms: int = 0) -> "Channel | None":
        if channel := MIXER.free_channel(MIXER.reserved):
            channel.play(self, loops, maxtime)
        return channel

    def fadeout(self, time: float = 0) -> None:
        for channel in MIXER.channels:
            if channel.get_sound() is self:
                channel.fadeout(time)

    stop = fadeout

    def get_num_channels(self) -> int:
        return sum(channel.get_sound() is self for channel in MIXER.channels)

    def get_length(self) -> float:
        return self._seconds

    def get_raw(self) -> Any:
        return self._decoded(_real.Sound.get_raw)

    def __array__(self, *_: object, **__: object) -> Any:
        return self._decoded(sys.modules["numpy"].array)


class _Track(_Volume):
    """What a channel and the music have in common."""

    _playing: Any = None
    _next: Any = None
    _end_event, _ends, _paused_at = 0, 0.0, math.inf

    def _start(self, playing: Any, seconds: float, loops: int, most_ms: float = 0) -> None:
        ms = math.inf if loops < 0 else seconds * 1000 * (loops + 1)
        self._playing, self._paused_at = playing, math.inf
        self._ends = MIXER.time.ms + (min(ms, most_ms) if most_ms > 0 else ms)

    def advance(self) -> None:
        if self._playing is not None and self._ends <= min(MIXER.time.ms, self._paused_at):
            self._playing, queued, self._next = None, self._next, None
            if self._end_event:
                MIXER.events.post(Event(self._end_event))
            if queued is not None:
                self._start(queued, queued.get_length(), 0)

    def get_busy(self) -> bool:
        MIXER.events.on_look()
        self.advance()
        return self._playing is not None

    def fadeout(self, time: float = 0) -> None:
        self._ends, self._next = min(self._ends, MIXER.time.ms + time), None
        self.unpause()
        self.advance()

    stop = fadeout

    def pause(self) -> None:
        self._paused_at = min(self._paused_at, MIXER.time.ms)

    def unpause(self) -> None:
        self._ends += max(MIXER.time.ms - self._paused_at, 0)
        self._paused_at = math.inf

    def set_endevent(self, kind: int = 0) -> None:
        self._end_event = kind

    def get_endevent(self) -> int:
        return self._end_event


class Channel(_Track):
    def __new__(cls, id: int) -> "Channel":
        MIXER.check()
        if not 0 <= id < len(MIXER.channels):
            raise IndexError("invalid channel index")
        return MIXER.channels[id]

    @property
    def id(self) -> int:
        return MIXER.channels.index(self)

    def play(self, sound: Sound, loops: int = 0, maxtime: int = 0, fade_ms: int = 0) -> None:
        self._start(sound, sound.get_length(), loops, maxtime)

    def queue(self, sound: Sound) -> None:
        if self.get_busy():
            self._next = sound
        else:
            self.play(sound)

    def get_sound(self) -> Any:
        self.advance()
        return self._playing

    def get_queue(self) -> Any:
        return self._next

    def set_source_location(self, angle: float, distance: float) -> None:
        pass


class _Tune:
    """It is decoded only if it may end."""

    def __init__(self, source: Any) -> None:
        MIXER.check()
        try:
            self._data = _bytes_in(source)
        except FileNotFoundError as error:
            raise error if IS_CE else pygame.error(error) from None

    def get_length(self) -> float:
        with suppress(pygame.error):
            return MIXER.length_of(self._data)
        return _UNKNOWN_SECONDS


class _Music(_Track):
    _loaded: _Tune | None = None
    _began = 0.0

    def load(self, filename: Any, namehint: str = "") -> None:
        self._loaded, self._playing = _Tune(filename), None

    def unload(self) -> None:
        self._loaded = self._playing = None

    def play(self, loops: int = 0, start: float = 0, fade_ms: int = 0) -> None:
        if self._loaded is None:
            raise pygame.error("music not loaded")
        self._began = MIXER.time.ms
        self._start(self._loaded, 0 if loops < 0 else self._loaded.get_length() - start, loops)

    def queue(self, filename: Any, namehint: str = "", loops: int = 0) -> None:
        self._next = _Tune(filename)

    def get_busy(self) -> bool:
        return super().get_busy() and self._paused_at == math.inf

    def get_pos(self) -> int:
        self.advance()
        return int(min(MIXER.time.ms, self._paused_at) - self._began) if self._playing else -1

    def set_pos(self, position: float = 0) -> None:
        pass

    rewind = set_pos

    def get_metadata(self, *_: object, **__: object) -> dict[str, str]:
        return dict.fromkeys(("title", "album", "artist", "copyright"), "")


class Mixer:
    def __init__(self) -> None:
        self.format: tuple[int, int, int] | None = None
        self.channels: list[Channel] = []
        self.reserved, self._wanted, self._music = 0, _USUAL_FORMAT, _Music()

    def begin_frame(self) -> None:
        for track in (self._music, *self.channels):
            if track._end_event:
                track.advance()

    def check(self) -> None:
        if self.format is None:
            raise pygame.error("mixer not initialized")

    def length_of(self, data: bytes) -> float:
        """It is kept for the runs after this one, as decoding is slow."""
        known = self._scratch / f"sound-{zlib.crc32(data)}"
        if not known.exists():
            seconds = self.with_real_sound(_real.Sound.get_length, file=io.BytesIO(data))
            known.write_text(repr(seconds))
        return float(known.read_text())

    def with_real_sound(self, read: Callable[[Any], Any], **source: Any) -> Any:
        _real.init(*self.format or _USUAL_FORMAT, 32)
        try:
            return read(_real.Sound(**source))
        finally:
            _real.quit()

    def free_channel(self, first: int = 0, force: bool = False) -> Channel | None:
        free = (each for each in self.channels[first:] if each.get_sound() is None)
        return next(free, self.channels[0] if force else None)

    def pre_init(
        self, frequency: int = 0, size: int = 0, channels: int = 0, *_: object, **__: object
    ) -> None:
        rate, bits, count = self._wanted
        self._wanted = frequency or rate, size or bits, channels or count

    def init(self, *given: Any, **named: Any) -> None:
        if self.format is None:
            self.pre_init(*given, **named)
            self.format = self._wanted
            self.set_num_channels(8)

    def quit(self) -> None:
        self.format, self.channels = None, []
        self._music.unload()

    def set_num_channels(self, count: int) -> None:
        more = (object.__new__(Channel) for _ in range(count))
        self.channels = [*self.channels, *more][:count]

    def set_reserved(self, count: int) -> int:
        self.reserved = count
        return count

    def _on_all(self, method: str, *given: Any) -> None:
        for channel in self.channels:
            getattr(channel, method)(*given)

    def take_over(self, time: Time, events: Events, scratch: Path) -> None:
        self.time, self.events, self._scratch = time, events, scratch
        mixer, music = vars(pygame.mixer), vars(pygame.mixer.music)
        for name in ("pre_init", "init", "quit", "set_num_channels", "set_reserved"):
            mixer[name] = getattr(self, name)
        for name in ("stop", "pause", "unpause", "fadeout"):
            mixer[name] = partial(self._on_all, name)
        mixer.update(
            Sound=Sound,
            SoundType=Sound,
            Channel=Channel,
            ChannelType=Channel,
            _internal_mod_init=self.init,
            get_init=lambda: self.format,
            get_num_channels=lambda: len(self.channels),
            get_busy=lambda: any(channel.get_busy() for channel in self.channels),
            find_channel=lambda force=False: self.free_channel(force=force),
        )
        music.update({n: getattr(self._music, n, music[n]) for n in music if n[0] != "_"})
        vars(pygame).update({n: mixer[n] for n in ("Sound", "Channel") if hasattr(pygame, n)})


MIXER = Mixer()


def _bytes_in(source: Any) -> bytes:
    data: bytes = source.read() if hasattr(source, "read") else Path(source).read_bytes()
    return data
