"""The user's own code: the line that is running, the line to mend, and the values."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from imgui_bundle import ImVec2, imgui, imgui_ctx
from pygments import lex
from pygments.lexers import find_lexer_class_for_filename
from pygments.lexers.special import TextLexer
from pygments.token import Token

from visualizer.core.geometry import Vec
from visualizer.figures.draw.style import Colour
from visualizer.hunts.game.run import GameRun
from visualizer.usercode.protocol import SourceLine
from visualizer.window import widgets
from visualizer.window.look import in_font, packed
from visualizer.window.ui import Ui
from visualizer.workspace.modes.run import RunMode

_FONT_SIZE = 15
_ROW_PX = 18
_GUTTER = 6
_LONGEST_LINE = 600
_INKS = {
    Token.Comment: "muted",
    Token.Keyword: "reflected",
    Token.Operator.Word: "reflected",
    Token.String: "normal",
    Token.Number: "right",
    Token.Name.Function: "left",
    Token.Name.Builtin: "left",
}
_Token = tuple[str, str]
"""Text, and the field of the theme that colours it."""


class _Row(NamedTuple):
    number: int
    is_first: bool
    pieces: list[_Token]


def source_pane(ui: Ui, source: SourceLine) -> None:
    mended, deciding, is_traced = _marked_lines(ui, source)
    ui.heading("Your code")
    ui.text(f"{source.file}, in {source.function}" if source.function else source.file)
    if mended:
        ui.text(f"{'Mend' if is_traced else 'Look first at'} line {mended}", ui.theme.failure)
        ui.describe("line to mend")
    if deciding and deciding != mended:
        if mended:
            imgui.same_line(spacing=14)
        ui.text(f"It shows at line {deciding}", ui.theme.warning)
        ui.describe("deciding line")
    room = imgui.get_content_region_avail().y
    with in_font(ui.fonts.mono, _FONT_SIZE), imgui_ctx.begin_child("Source", ImVec2(0, room * 0.7)):
        _lines(ui, source, mended, deciding)
    ui.heading("Variables")
    imgui.begin_child("Variables")
    if not source.number:
        ui.note("Press Left or Right to go through your lines.")
    with in_font(ui.fonts.mono, _FONT_SIZE - 1):
        for name, value in source.variables:
            ui.text(name, ui.theme.left, wrap=False)
            imgui.same_line()
            ui.text(f"= {value}")
            ui.describe(f"variable {name}")
    imgui.end_child()


def _marked_lines(ui: Ui, source: SourceLine) -> tuple[int, int, bool]:
    """The line to mend and the deciding one. Each is 0 if it is unknown, or in another file."""
    mode = ui.workspace.mode
    if not isinstance(mode, RunMode):
        return 0, 0, False
    find = mode.run.find if isinstance(mode.run, GameRun) else None
    faults = [find.fault] if find else mode.playhead.tick.faults()
    worst = sorted(faults, key=lambda fault: not fault.is_serious)
    mended, deciding = (
        next((each.line or 0 for each in causes if each and each.file == source.file), 0)
        for causes in ([f.line_to_mend for f in worst], [f.cause for f in worst])
    )
    return mended, deciding, bool(worst) and worst[0].is_traced


def _lines(ui: Ui, source: SourceLine, mended: int, deciding: int) -> None:
    theme, letter, width = ui.theme, imgui.calc_text_size("m").x, imgui.get_content_region_avail().x
    columns = max(20, int(width / letter) - _GUTTER)
    rows = list(_rows(source.file, source.lines, columns))
    shown = source.number or mended or deciding
    at = next((i for i, row in enumerate(rows) if row.number == shown), 0)
    if source.number:
        _add_values(rows, source, columns)
    top, height = imgui.get_scroll_y(), imgui.get_window_height()
    if ui.followed.get("Source") != (source.file, at):
        if top + min(at, 2) * _ROW_PX <= at * _ROW_PX <= top + height - 4 * _ROW_PX:
            ui.followed["Source"] = source.file, at
        else:
            imgui.set_scroll_y(max(0, at * _ROW_PX - height / 3))
    corner, target = Vec(*imgui.get_cursor_screen_pos()), imgui.get_window_draw_list()
    marks: dict[int, Colour] = {deciding: theme.warning, mended: theme.failure}
    tints = marks | {source.number: theme.accent}
    for index in range(int(top / _ROW_PX), min(len(rows), int((top + height) / _ROW_PX) + 1)):
        row, left = rows[index], corner + Vec(0, index * _ROW_PX)
        if tint := tints.get(row.number):
            target.add_rect_filled(left, left + Vec(width, _ROW_PX), packed(tint.faded(0.25)))
        if mark := marks.get(row.number):
            target.add_rect_filled(left, left + Vec(3, _ROW_PX), packed(mark))
        for text, ink in ((f"{row.number if row.is_first else '':>4}  ", "muted"), *row.pieces):
            target.add_text(left + Vec(0, 1), packed(getattr(theme, ink)), widgets.printable(text))
            left += Vec(len(text) * letter, 0)
    imgui.dummy((width, (len(rows) + 4) * _ROW_PX))


def _add_values(rows: list[_Row], source: SourceLine, columns: int) -> None:
    """Of the variables that the running line uses: beside it, or under it if there is no room."""
    used = {*re.findall(r"\w+", source.text), *re.findall(r"\w+\.\w+", source.text)}
    # Spaces that do not break keep each value on one row.
    told = (f"{name} = {value}" for name, value in source.variables if name in used)
    values = "   ".join(each.replace(" ", "\N{NO-BREAK SPACE}") for each in told)
    last = max((i for i, row in enumerate(rows) if row.number == source.number), default=None)
    if last is None or not values:
        return
    row = rows[last]
    if sum(len(text) for text, _ in row.pieces) + len(values) + 3 <= columns:
        rows[last] = row._replace(pieces=[*row.pieces, (f"   {values}", "incoming")])
    else:
        under = [f"    {part}" for part in textwrap.wrap(values, columns - 4, max_lines=3)]
        rows[last + 1 : last + 1] = (_Row(row.number, False, [(p, "incoming")]) for p in under)


@lru_cache(8)
def _rows(file: str, lines: tuple[str, ...], columns: int) -> tuple[_Row, ...]:
    """A find holds only some of a file's lines, so a long gap is closed up."""
    rows: list[_Row] = []
    for number, pieces in enumerate(_coloured(file, lines), 1):
        if not any(line.strip() for line in lines[max(0, number - 3) : number]):
            continue
        rows.append(_Row(number, True, []))
        used = 0
        for text, ink in pieces:
            for word in re.findall(rf"\s{{1,{columns}}}|\S{{1,{columns - 8}}}", text):
                if used + len(word) > columns:
                    rows.append(_Row(number, False, [(" " * (used := 8), ink)]))
                rows[-1].pieces.append((word, ink))
                used += len(word)
    return tuple(rows)


def _coloured(file: str, lines: tuple[str, ...]) -> Iterator[list[_Token]]:
    lexer = (find_lexer_class_for_filename(file) or TextLexer)(stripnl=False)
    pieces: list[_Token] = []
    for kind, text in lex("\n".join(line.expandtabs(4)[:_LONGEST_LINE] for line in lines), lexer):
        ink = next((ink for family, ink in _INKS.items() if kind in family), "text")
        *whole, rest = text.split("\n")
        for part in whole:
            yield [*pieces, (part, ink)]
            pieces = []
        pieces.append((rest, ink))
