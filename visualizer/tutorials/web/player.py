"""One figure as HTML: its packed drawings, the controls that play them, and a page round it."""

import base64
import gzip
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from html import escape
from importlib import resources
from string import Template
from typing import Any, NamedTuple

from visualizer.core.progress import Progress
from visualizer.core.text import number
from visualizer.figures.draw.fonts import web_font
from visualizer.figures.draw.style import Colour
from visualizer.tutorials.controls import title_of
from visualizer.tutorials.fields import spoken
from visualizer.tutorials.film import PHONE, Film
from visualizer.tutorials.web.reel import Reel

_COLOURS = ("panel", "text", "muted", "accent", "control", "border")
_MARK_COLOURS = ("left", "right", "normal", "warning", "failure")
_WIDEST_BESIDE_WORDS = 460
_LONGEST_UNPACKED = 80_000
"""The opening picture is also written out, for readers with no scripts, unless it is this long."""
_SMALLEST_SCALE = 0.96
"""At which the smallest label is still 11 px."""
# What is in the head is left behind when the body is pasted into another page.
_PAGE = Template("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>$title</title>
<link rel="icon" href="data:,">
<style>html { color-scheme: $scheme; } body { margin: 0; background: $background; }</style>
</head>
<body>
<style>
$style</style>
$body
<script>
$script</script>
</body>
</html>
""")


@cache
def asset(name: str) -> str:
    """The files that every page holds a copy of."""
    return (resources.files(__package__) / name).read_text("utf-8")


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


def page(
    title: str, body: str, letters: set[str], background: str = "#fff", kind: str = ""
) -> bytes:
    """`letters` are those in its drawings. A `kind` of page has a style sheet and a script."""
    style, script = (asset(f"{kind}.{suffix}") if kind else "" for suffix in ("css", "js"))
    # Named by its letters, so that the fonts of two figures on one page cannot be mixed up.
    family = "cv" + hashlib.sha256(ascii(sorted(letters)).encode()).hexdigest()[:8]
    for weight in ("normal", "bold") if letters else ():
        font = base64.b64encode(web_font(sorted(letters), weight == "bold")).decode()
        source = f"url(data:font/woff;base64,{font})"
        style += f"@font-face {{ font-family: {family}; font-weight: {weight}; src: {source}; }}\n"
    html = _PAGE.substitute(
        title=escape(title),
        background=background,
        # A browser puts a slab behind a frame whose scheme is not that of its host.
        scheme="light dark" if background == "none" else "normal",
        style=style,
        body=body.replace("<svg class=", f'<svg font-family="{family}, sans-serif" class='),
        script=asset("player.js") + script,
    )
    return html.encode(errors="replace")


def figure_page(film: Film, title: str, progress: Progress) -> bytes:
    player, style = player_of(film, progress), film.leads[0].style
    background = "none" if style.transparent else hex_of(style.theme.panel)
    return page(title, player.html, player.letters, background)
