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
from visualizer.figures.draw.style import Colour, Theme
from visualizer.tutorials.controls import title_of
from visualizer.tutorials.fields import spoken
from visualizer.tutorials.film import PHONE, Film
from visualizer.tutorials.goals import NOT_YET, REACHED, Goal
from visualizer.tutorials.web.reel import Reel

_COLOURS = ("panel", "text", "muted", "accent", "control", "border")
_MARK_COLOURS = ("left", "right", "normal", "warning", "failure")
_MOST_SCALE, _CODE_WIDTH, _ROOMY_FROM = 1.35, 340, 600
_ON_ANY_PAGE = "#737b88"
"""For words in a frame whose host cannot be seen."""
_LONGEST_UNPACKED = 80_000
"""The opening picture is also written out, for readers with no scripts, unless it is this long."""
_SMALLEST_SCALE = 0.96
"""At which the smallest label is still 11 px."""
# Even if the whole file is pasted into another page, the head's styles find nothing there.
_PAGE = Template("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>$title</title>
<link rel="icon" href="data:,">
<style id="cv-page">html:has(> head > #cv-page) { $look }
html:has(> head > #cv-page) body { margin: 0; }</style>
</head>
<body>

$body

</body>
</html>
""")
# Markdown ends a block of HTML at an empty line, and a template engine acts on doubled braces.
_INERT = str.maketrans({"\n": "&#10;", "\r": "", "{": "&#123;", "}": "&#125;"})


@cache
def asset(name: str) -> str:
    """The files that every page holds a copy of."""
    return (resources.files(__package__) / name).read_text("utf-8").replace("\n\n", "\n")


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


def player_of(
    film: Film, progress: Progress, plays: bool = False, goal: Goal | None = None
) -> Player:
    reel, lead = Reel(film, progress, goal), film.leads[0]
    choices = list(_choices(film, reel))
    data = {
        "parts": reel.parts,
        "takes": reel.takes,
        "keys": reel.keys,
        "listings": reel.listings,
        "choices": choices,
        "sizes": [layout.size for layout in film.layouts],
        "narrow_below": film.size.x * _SMALLEST_SCALE,
        "plays": plays,
        "tick_word": lead.mode.tick_word.lower(),
        "not_yet": f"○ {NOT_YET}",
        "reached": f"✓ {REACHED}",
    }
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), mtime=0)
    opening, theme = reel.takes[film.opening_take], lead.style.theme
    shown = opening["frames"][opening["opening"]]
    width = max(film.size.x, PHONE.x) * (1 if film.is_sized else _MOST_SCALE)
    colours = (f"--{name}:{hex_of(getattr(theme, name))}" for name in (*_COLOURS, *_MARK_COLOURS))
    picture = "".join(reel.parts[part] for part in shown["parts"][0])
    is_roomy, has_code = width >= _ROOMY_FROM, len(reel.listings) > 1
    kinds = {"cv-roomy": is_roomy, "cv-coded": has_code, "cv-clear": lead.style.transparent}
    filling = {
        "kind": " ".join(kind for kind, is_so in kinds.items() if is_so),
        "natural": number(width + 2 + _CODE_WIDTH * (is_roomy and has_code)),
        "style": f"--width:{number(width)}px;color-scheme:{_scheme(theme)};{';'.join(colours)}",
        "view": f"0 0 {' '.join(map(number, film.size))}",
        "alt": escape(shown["sentence"] if opening["alt"] is None else opening["alt"]),
        "picture": picture if len(picture) <= _LONGEST_UNPACKED else "",
        "key": reel.keys[shown["keys"][0]],
        "sentence": escape(shown["sentence"]),
        "caption": escape(shown["caption"]),
        "buttons": "".join(map(_button, buttons_of(film) or _STEPPING)),
        "choices": "".join(map(_choice, choices)),
        "packed": base64.b64encode(packed).decode(),
    }
    inert = {name: text.translate(_INERT) for name, text in filling.items()}
    html = Template(asset("player.html")).substitute(inert, css=asset("player.css"))
    return Player(html, reel.letters)


def _scheme(theme: Theme) -> str:
    return "dark" if theme.panel.green < theme.text.green else "light"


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
            "is_dragged": any(own[which] for take in reel.takes for own in take["handles"]),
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
            f'<output data-widest="{escape(max(labels, key=len))}00"></output>'
        )
    return f'<div class="cv-choice"><span>{title}</span>{control}</div>'


def page(title: str, body: str, look: str) -> bytes:
    """`look` styles the page round the body."""
    return _PAGE.substitute(title=escape(title), look=look, body=body).encode(errors="replace")


def with_assets(html: str, letters: set[str], kind: str = "") -> str:
    """`letters` are those in its drawings. A `kind` of page has a style sheet and a script."""
    style, script = (asset(f"{kind}.{suffix}") if kind else "" for suffix in ("css", "js"))
    # Named by its letters, so that the fonts of two figures on one page cannot be mixed up.
    family = "cv" + hashlib.sha256(ascii(sorted(letters)).encode()).hexdigest()[:8]
    for weight in ("normal", "bold") if letters else ():
        font = base64.b64encode(web_font(sorted(letters), weight == "bold")).decode()
        source = f"url(data:font/woff;base64,{font})"
        style += f"@font-face {{ font-family: {family}; font-weight: {weight}; src: {source}; }}\n"
    html = html.replace("<svg class=", f'<svg font-family="{family}, sans-serif" class=')
    return f"<style>\n{style}</style>\n{html}<script>\n{asset('player.js')}{script}</script>"


def figure_page(film: Film, title: str, progress: Progress) -> bytes:
    """Its body is one plain block, which any page can place and Markdown leaves alone."""
    player, style = player_of(film, progress), film.leads[0].style
    theme, look = style.theme, f"background: {hex_of(style.theme.panel)}"
    if style.transparent:
        ink = hex_of(theme.text) if _scheme(theme) == "dark" else _ON_ANY_PAGE
        look = f"color-scheme: light dark; color: {ink}; scrollbar-color: gray transparent"
    inside = with_assets(player.html, player.letters)
    clear = f' data-clear="{_scheme(theme)}"' if style.transparent else ""
    return page(title, f'<div class="cv-figure"{clear}>\n{inside}</div>', look)
