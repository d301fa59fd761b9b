"""Notes what pygame does, in a way that does not depend on the speed of the machine.

It prints a line each time that it is ready for a key or a click, and ends by writing seen.json.
"""

import array
import datetime
import io
import json
import random
import threading
import time
import wave
from pathlib import Path

import pygame

seen, steps = {}, []
IS_CE = hasattr(pygame, "IS_CE")
INPUTS = (pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT, pygame.MOUSEWHEEL)
INPUTS += (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
FIELDS = "key", "unicode", "mod", "scancode", "text", "button", "pos", "x", "y"


def note(**probes):
    for name, probe in probes.items():
        try:
            seen[name] = probe()
        except Exception as error:
            seen[name] = f"raised {type(error).__name__}"


def frame(rate=60):
    events = pygame.event.get()
    pygame.display.flip()
    clock.tick(rate)
    return events


def frames_until(is_done):
    events = []
    while not is_done(events):
        events += frame()
    return events


def kinds(events, *wanted):
    return [event.type for event in events if event.type in wanted]


def sound_file(seconds):
    with wave.open(file := io.BytesIO(), "wb") as out:
        out.setparams((2, 2, 44100, 0, "NONE", ""))
        out.writeframes(bytes(4 * int(44100 * seconds)))
    file.seek(0)
    return file


def elapsed(work):
    """By each clock, whether 45 ms or more went by."""
    clocks = (
        *(time.time, time.monotonic, time.perf_counter, lambda: time.time_ns() / 1e9),
        *(lambda: pygame.time.get_ticks() / 1000, lambda: datetime.datetime.now().timestamp()),
    )
    before = [read() for read in clocks]
    work()
    return [read() - was >= 0.045 for read, was in zip(clocks, before, strict=True)]


def ticks_twice():
    clock.tick(20)
    return [clock.tick(20) >= 45, clock.get_time() >= 45]


def timers():
    fast, few = pygame.event.custom_type(), pygame.event.custom_type()
    pygame.time.set_timer(fast, 4)
    pygame.time.set_timer(pygame.event.Event(few, mine=7), 10, 3)
    frames = [frame(5) for _ in range(4)]
    pygame.time.set_timer(fast, 0)
    frame(5), frame(5)
    return {
        "many in a frame": max(len(kinds(events, fast)) for events in frames) > 5,
        "so many loops": [e.mine for events in frames for e in events if e.type == few],
        "stopped": kinds(frame(), fast),
    }


def thread_timer():
    done = []
    threading.Timer(0.05, done.append, [True]).start()
    frames_until(lambda _: done)
    return done


def queue():
    one, two = pygame.USEREVENT + 40, pygame.USEREVENT + 41
    for kind in (one, two, one):
        pygame.event.post(pygame.event.Event(kind))
    taken = [type(pygame.event.peek()) is bool]
    taken += [pygame.event.peek(two), len(pygame.event.get(one)), pygame.event.peek(one)]
    pygame.event.clear(two)
    pygame.event.set_blocked(one)
    return [*taken, pygame.event.post(pygame.event.Event(one)), kinds(frame(), one, two)]


def sounds():
    short, long = pygame.mixer.Sound(sound_file(0.05)), pygame.mixer.Sound(file=sound_file(30))
    channel = long.play()
    playing = [channel.get_busy(), long.get_num_channels(), channel.get_sound() is long]
    long.stop()
    channel.set_endevent(over := pygame.event.custom_type())
    channel.play(short)
    frames_until(lambda events: kinds(events, over))
    short.set_volume(0.3)
    crowd = [long.play() is not None for _ in range(pygame.mixer.get_num_channels() + 1)]
    pygame.mixer.stop()
    return [playing, short.get_volume(), round(long.get_length(), 2), crowd]


def music():
    tune = pygame.mixer.music
    tune.set_volume(0)
    for _ in range(5):
        tune.set_volume(tune.get_volume() + 0.1)
    tune.load(sound_file(30))
    tune.play(-1)
    states = [tune.get_volume(), tune.get_busy()]
    for change in (tune.pause, tune.unpause, tune.stop):
        change()
        states.append(tune.get_busy())
    tune.set_endevent(over := pygame.event.custom_type())
    tune.load(sound_file(0.05))
    tune.play()
    frames_until(lambda events: kinds(events, over))
    return [*states, tune.get_busy()]


def pixels():
    small, colours = pygame.Surface((32, 20)), []
    for colour in ("red", "blue", "green"):
        small.fill(colour)
        screen.blit(pygame.transform.scale(small, screen.get_size()), (0, 0))
        frame()
        colours.append(tuple(screen.get_at((9, 9))))
    return [colours, tuple(pygame.draw.rect(screen, "red", (5, 6, 7, 8)))]


def cursors():
    pygame.mouse.set_cursor(pygame.SYSTEM_CURSOR_HAND)
    pygame.mouse.set_cursor(*pygame.cursors.diamond)
    pygame.mouse.set_cursor(pygame.cursors.Cursor((1, 1), pygame.Surface((8, 8))))
    pygame.mouse.set_cursor(pygame.mouse.get_cursor())
    return [bool(pygame.mouse.set_visible(False)), pygame.mouse.get_visible()]


def clipboard():
    pygame.scrap.init()
    if IS_CE:
        pygame.scrap.put_text("a")
    return pygame.scrap.get_init()


def modes():
    sizes = []
    for flags in (pygame.RESIZABLE, pygame.NOFRAME | pygame.DOUBLEBUF, pygame.SCALED):
        sizes.append(pygame.display.set_mode((320, 200), flags).get_size())
    pygame.display.toggle_fullscreen()
    return sizes


def take_input():
    while not (steps and pygame.K_ESCAPE in steps[-1]["held"]):
        print("ready", flush=True)
        while not (events := [each for each in frame() if each.type in INPUTS]):
            pass
        keys = pygame.key.get_pressed()
        codes = pygame.K_a, pygame.K_LEFT, pygame.K_LSHIFT, pygame.K_ESCAPE
        step = {
            "held": [code for code in codes if keys[code]],
            "same again": keys == pygame.key.get_pressed(),
            "mods": pygame.key.get_mods(),
            "buttons": pygame.mouse.get_pressed(),
        }
        if not IS_CE:
            step["by scancode"] = [keys.count(True), any(keys) and keys.index(True)]
        else:
            step["just"] = [code for code in codes if pygame.key.get_just_pressed()[code]]
            step["just clicked"] = pygame.mouse.get_just_pressed()[:3]
        for event in events:  # Only the newest pygame-ce says where the wheel was turned.
            if event.type == pygame.MOUSEWHEEL:
                event.dict.pop("pos", None)
        events += [each for _ in range(3) for each in frame() if each.type in INPUTS]
        told = (
            {"type": e.type} | {f: getattr(e, f) for f in FIELDS if f in e.dict} for e in events
        )
        steps.append(step | {"events": list(told)})
    return steps


def repeats():
    pygame.key.set_repeat(5, 5)
    return len(frames_until(lambda events: len(kinds(events, pygame.KEYDOWN)) > 9)) > 9


note(
    keys_too_soon=lambda: bool(pygame.event.get()),
    sound_too_soon=lambda: pygame.mixer.Sound(sound_file(1)),
)
pygame.init()
screen, clock = pygame.display.set_mode((320, 200)), pygame.time.Clock()
note(
    rate_at_first=clock.get_fps,
    delay=lambda: elapsed(lambda: pygame.time.delay(50)),
    sleep=lambda: elapsed(lambda: time.sleep(0.05)),
    frames=lambda: elapsed(lambda: [frame() for _ in range(5)]),
    ticks_twice=ticks_twice,
    timers=timers,
    thread_timer=thread_timer,
    queue=queue,
    mixer=pygame.mixer.get_init,
    sounds=sounds,
    made_sound=lambda: pygame.mixer.Sound(array.array("h", [0] * 8820)).get_length() > 0.09,
    no_such_sound=lambda: pygame.mixer.Sound("none.wav"),
    no_music_yet=pygame.mixer.music.play,
    no_such_music=lambda: pygame.mixer.music.load("none.ogg"),
    music=music,
    seeded=lambda: [random.Random(5).random(), random.seed(5), random.random()],
    unseeded=lambda: random.Random().random() == random.Random().random(),
    pixels=pixels,
    names=lambda: [pygame.key.name(pygame.K_LEFT), pygame.key.key_code("a")],
    joysticks=pygame.joystick.get_count,
    is_active=pygame.display.get_active,
    input=take_input,
)
print("ready", flush=True)
note(repeats=repeats, cursors=cursors, clipboard=clipboard, modes=modes)
Path("seen.json").write_text(json.dumps(seen))
