"""One figure as HTML: its recorded drawings, packed, and the controls that play them."""

import base64
import gzip
import json
from collections.abc import Iterator
from html import escape
from string import Template
from typing import Any, NamedTuple

from visualizer.core.progress import Progress
from visualizer.core.text import number
from visualizer.figures.draw.theme import Colour
from visualizer.tutorials.controls import title_of
from visualizer.tutorials.film import PHONE, Film
from visualizer.tutorials.vary import spoken
from visualizer.tutorials.web.assets import asset
from visualizer.tutorials.web.reel import Reel

_COLOURS = ("panel", "text", "muted", "accent", "control", "border")
_MARK_COLOURS = ("left", "right", "normal", "warning", "failure")
_WIDEST_BESIDE_WORDS = 460
_LONGEST_UNPACKED = 80_000
"""The opening picture is also written out, for readers with no scripts, unless it is this long."""
_SMALLEST_SCALE = 0.96
"""At which the smallest label is still 11 px."""


class Button(NamedTuple):
    title: str
    key: str = ""
    by: int = 0
    unit: str = ""


_STEPPING = (Button("Back", "Left", -1), Button("Play", "Space"), Button("Forwards", "Right", 1))
_SKIPPING = (
    Button("Previous phase", "Up", -1, "phase"),
    Button("Next phase", "Down", 1, "phase"),
    Button("Previous tick", "Shift+Left", -1, "tick"),
    Button("Next tick", "Shift+Right", 1, "tick"),
    Button("Previous mark", "", -1, "event"),
    Button("Next mark", "", 1, "event"),
)


class Player(NamedTuple):
    html: str
    letters: set[str]
    """Those in its drawings."""


def buttons_of(film: Film) -> list[Button]:
    """Those that have something to do."""
    frames = [frame for lead in film.leads for frame in lead.frames]
    has_phases = any(lead.shows_steps and lead.playhead.has_phases for lead in film.leads)
    has = {
        "phase": has_phases,
        "tick": has_phases and len({frame.tick for frame in frames}) > 1,
        "event": any(frame.mark for frame in frames),
    }
    moves = len(frames) > len(film.leads)
    return [*_STEPPING, *(button for button in _SKIPPING if has[button.unit])] if moves else []


def player_of(film: Film, progress: Progress, plays: bool = False) -> Player:
    reel = Reel(film, progress)
    choices = list(_choices(film, reel))
    data = {
        "parts": reel.parts,
        "takes": reel.takes,
        "listings": reel.listings,
        "choices": choices,
        "sizes": [layout.size for layout in film.layouts],
        "narrow_below": film.size.x * _SMALLEST_SCALE,
        "plays": plays,
    }
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), mtime=0)
    opening, theme = reel.takes[film.opening_take], film.leads[0].style.theme
    shown = opening["frames"][opening["opening"]]
    width = _WIDEST_BESIDE_WORDS if film.size.x == PHONE.x else max(film.size.x, PHONE.x)
    colours = (f"--{name}:{hex_of(getattr(theme, name))}" for name in (*_COLOURS, *_MARK_COLOURS))
    scheme = "dark" if theme.panel.green < theme.text.green else "light"
    sentences = (frame["sentence"] for take in reel.takes for frame in take["frames"])
    picture = "".join(reel.parts[part] for part in shown["parts"][0])
    html = Template(asset("player.html")).substitute(
        css=asset("player.css"),
        kind="cv-beside" if width <= _WIDEST_BESIDE_WORDS else "cv-above",
        style=f"--width:{number(width)}px;color-scheme:{scheme};{';'.join(colours)}",
        view=f"0 0 {' '.join(map(number, film.size))}",
        alt=escape(shown["sentence"] if opening["alt"] is None else opening["alt"]),
        picture=picture if len(picture) <= _LONGEST_UNPACKED else "",
        sentence=escape(shown["sentence"]),
        longest=escape(max(sentences, key=len)),
        caption=escape(shown["caption"]),
        buttons="".join(map(_button, buttons_of(film) or _STEPPING)),
        choices="".join(map(_choice, choices)),
        packed=base64.b64encode(packed).decode(),
    )
    return Player(html, reel.letters)


def hex_of(colour: Colour) -> str:
    return f"#{bytes(colour[:3]).hex()}"


def _button(button: Button) -> str:
    unit = f' data-unit="{button.unit}"' if button.unit else ""
    does = f'data-by="{button.by}"{unit}' if button.by else 'class="cv-play"'
    return f'<button type="button" {does} title="{button.key}">{button.title}</button>'


def _choices(film: Film, reel: Reel) -> Iterator[dict[str, Any]]:
    is_sprite = bool(getattr(film.leads[0].view.settings, "shape", None))
    for which, (name, values) in enumerate(film.vary.items()):
        yield {
            "title": title_of(name, is_sprite),
            "labels": [spoken(value) for value in values],
            "opening": values.index(film.variants[film.opening_take][name]),
            "is_words": all(isinstance(value, str | bool) for value in values),
            "is_dragged": all(own[which] for take in reel.takes for own in take["handles"]),
        }


def _choice(choice: dict[str, Any]) -> str:
    title, labels = choice["title"], choice["labels"]
    if choice["is_words"]:
        options = "".join(
            f'<label><input type="radio" name="{title}" value="{at}">{escape(label)}</label>'
            for at, label in enumerate(labels)
        )
        control = f'<div class="cv-options" role="radiogroup" aria-label="{title}">{options}</div>'
    else:
        control = (
            f'<div class="cv-track"><input type="range" aria-label="{title}" min="0" '
            f'max="{len(labels) - 1}" autocomplete="off"></div>'
            # Room for the longest, so that the slider holds still while it is dragged.
            f'<output style="min-width:{max(9, *map(len, labels))}ch"></output>'
        )
    return f'<div class="cv-row cv-choice"><span>{title}</span>{control}</div>'
