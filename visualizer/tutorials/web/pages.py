"""Whole pages, each one file that needs no network."""

import base64
import hashlib
from html import escape
from string import Template

from visualizer.core.progress import Progress
from visualizer.figures.draw.glyphs import web_font
from visualizer.tutorials.film import Film
from visualizer.tutorials.web.assets import asset
from visualizer.tutorials.web.player import hex_of, player_of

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


def page(
    title: str,
    body: str,
    letters: set[str],
    background: str = "#fff",
    style: str = "",
    script: str = "",
) -> bytes:
    """`letters` are those in its drawings, which get a font of their own."""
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
