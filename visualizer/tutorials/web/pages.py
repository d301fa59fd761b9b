"""Whole pages, each one file that needs no network."""

import base64
import hashlib
from html import escape
from string import Template

from visualizer.core.progress import Progress
from visualizer.figures.draw.glyphs import web_font
from visualizer.tutorials.film import Film
from visualizer.tutorials.web.assets import asset
from visualizer.tutorials.web.player import player_of

_PAGE = Template("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>$title</title>
<link rel="icon" href="data:,">
</head>
<body style="margin:0">
<style>
$style</style>
$body
<script>
$script</script>
</body>
</html>
""")


def page(title: str, body: str, letters: set[str], more_style: str = "") -> bytes:
    """`letters` are those in its drawings, which get a font of their own."""
    # Named by its letters, so that the fonts of two figures on one page cannot be mixed up.
    family = "cv" + hashlib.sha256(ascii(sorted(letters)).encode()).hexdigest()[:8]
    style = asset("player.css") + more_style
    for weight in ("normal", "bold") if letters else ():
        font = base64.b64encode(web_font(sorted(letters), weight == "bold")).decode()
        source = f"url(data:font/woff;base64,{font})"
        style += f"@font-face {{ font-family: {family}; font-weight: {weight}; src: {source}; }}\n"
    body = body.replace("<svg class=", f'<svg font-family="{family}, sans-serif" class=')
    html = _PAGE.substitute(title=escape(title), style=style, body=body, script=asset("player.js"))
    return html.encode(errors="replace")


def figure_page(film: Film, title: str, progress: Progress) -> bytes:
    return page(title, *player_of(film, progress))
