"""A lesson across the top of the window, its code, and the glossary."""

import re
import webbrowser
from functools import partial

from imgui_bundle import imgui, imgui_ctx
from imgui_bundle.immapp import icons_fontawesome_6 as icons

from visualizer.core.geometry import Box, clamp
from visualizer.core.text import with_quotes
from visualizer.figures.draw.fonts import shortened
from visualizer.figures.draw.style import Colour
from visualizer.tutorials.goals import NOT_YET, REACHED
from visualizer.tutorials.lessons import Lesson, Page, course, glossary
from visualizer.tutorials.prose import Glossary, Piece, pieces_of
from visualizer.window import widgets
from visualizer.window.look import in_font, packed
from visualizer.window.ui import Ui

_BUTTONS_WIDTH = 232
_TITLE_WIDTH = 250
_WIDEST_TEXT = 900
_MOST_SHARE = 0.35


def lesson_bar(ui: Ui, lesson: Lesson, top: float) -> float:
    """Returns its height, which is that of the longest page, so that the canvas holds still."""
    screen, page = imgui.get_io().display_size, lesson.pages[ui.guide.page_index]
    room = min(screen.x - _BUTTONS_WIDTH - 52, _WIDEST_TEXT)
    longest = max(_height_of(each, room) for each in lesson.pages)
    least = 98 if any(each.goal for each in lesson.pages) else 74
    box = Box(
        0, top, screen.x, round(clamp(longest + 20, least, max(least, screen.y * _MOST_SHARE)))
    )
    widgets.fill(box, ui.theme.accent.faded(0.12))
    with widgets.region("Lesson", box._replace(width=_BUTTONS_WIDTH + 24), widgets.NO_SCROLLING):
        _buttons(ui, lesson)
    with widgets.region("Page", Box(_BUTTONS_WIDTH + 24, top, room + 24, box.height)):
        if page.title:
            with in_font(ui.fonts.bold, 0):
                ui.text(page.title)
        _prose(ui, page.text, lesson.glossary, room)
        if page.to_try:
            _prose(ui, page.to_try, {}, room, ui.theme.normal)
    return box.height


def _height_of(page: Page, room: float) -> float:
    parts = filter(None, (page.title, page.text.strip(), page.to_try))
    plain = ("".join(piece.words for piece in pieces_of(part, {})) for part in parts)
    sizes = (imgui.calc_text_size(widgets.printable(text), wrap_width=room - 8) for text in plain)
    return sum(size.y + imgui.get_style().item_spacing.y for size in sizes)


def _buttons(ui: Ui, lesson: Lesson) -> None:
    guide, index = ui.guide, ui.guide.page_index
    number = course().numbers[lesson.name] if lesson in guide.lessons else ""
    title = f"{number} {lesson.title}".lstrip()
    with in_font(ui.fonts.bold, 0):
        ui.text(shortened(title, imgui.get_font_size(), _TITLE_WIDTH), wrap=False)
    ui.describe("Lesson title", widgets.printable(title))
    beyond = "Next lesson" if guide.next_lesson else "Finish"
    onward = beyond if index == len(lesson.pages) - 1 else "Next"
    ui.button("Back", partial(guide.turn_page, -1), width=50, enabled=index > 0)
    imgui.same_line(spacing=3)
    ui.button("Next", partial(guide.turn_page, 1), face=onward, lit=True, width=96)
    imgui.same_line()
    ui.text(f"{index + 1} of {len(lesson.pages)}", ui.theme.muted, wrap=False)
    imgui.same_line(_BUTTONS_WIDTH - 14)
    tip = "Close. Lessons stay in the menu."
    ui.button("Close", guide.close_lesson, tip, icons.ICON_FA_XMARK, width=26)
    if lesson.pages[index].goal:
        if not imgui.is_any_mouse_down():
            guide.watch_goal()
        is_done = guide.has_reached_goal
        sign, words = (icons.ICON_FA_CHECK, REACHED) if is_done else (" ", NOT_YET)
        ui.text(
            f"{sign} {words}".strip(), ui.theme.normal if is_done else ui.theme.muted, wrap=False
        )


def _prose(ui: Ui, text: str, terms: Glossary, room: float, ink: Colour | None = None) -> None:
    """Word by word, so that a term or a link can be underlined and pointed at."""
    used, is_line_empty = 0.0, True
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 0))
    for piece in pieces_of(widgets.printable(text).strip(), terms):
        words = piece.words if piece.is_code else with_quotes(piece.words)
        font = ui.fonts.mono if piece.is_code else ui.fonts.bold if piece.is_stressed else None
        imgui.push_font(font, 0)
        for word in [words] if piece.term else re.findall(r"\n|[^\S\n]+|\S+", words):
            if word == "\n":
                if is_line_empty:
                    imgui.new_line()
                used, is_line_empty = 0, True
                continue
            width = imgui.calc_text_size(word).x
            if used and (not word[0].isalnum() or used + width <= room):
                imgui.same_line()
            else:
                used = 0
            used, is_line_empty = used + width, False
            ui.text(word, ui.theme.left if piece.link else ink, wrap=False)
            if piece.term or piece.link:
                _underline(ui, piece, terms)
        imgui.pop_font()
    imgui.pop_style_var()
    imgui.spacing()


def _underline(ui: Ui, piece: Piece, terms: Glossary) -> None:
    corner, end = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    ink, target = packed(ui.theme.left), imgui.get_window_draw_list()
    for x in range(int(corner.x), int(end.x), 3):
        target.add_rect_filled((x, end.y - 1), (x + (1.5 if piece.term else 3), end.y), ink)
    if piece.term:
        ui.describe(f"term {piece.term}", widgets.printable(terms[piece.term]))
    elif piece.link:
        # A relative address means something only on the web.
        if imgui.is_item_clicked() and ":" in piece.link:
            webbrowser.open(piece.link)
        ui.describe(f"link {piece.words}", piece.link)


def exported_code(ui: Ui, code: str) -> None:
    ui.heading("The code")
    ui.wide_button("Copy the code", partial(ui.copy, code, "the code"), lit=True)
    flags = imgui.WindowFlags_.horizontal_scrollbar
    with imgui_ctx.begin_child("Exported", window_flags=flags), in_font(ui.fonts.mono, 14):
        ui.text(code, wrap=False)


def glossary_panel(ui: Ui) -> None:
    if not ui.show_glossary:
        return
    widgets.place_dialog(640, imgui.get_io().display_size.y * 0.75)
    ui.show_glossary = bool(imgui.begin("Glossary", True, imgui.WindowFlags_.no_collapse)[1])
    for term, meaning in (ui.guide.lesson.glossary if ui.guide.lesson else glossary()).items():
        ui.text(term, ui.theme.left, wrap=False)
        imgui.same_line(136)
        ui.text(meaning)
    imgui.end()
