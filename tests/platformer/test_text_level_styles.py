"""A random grid, written as people write one, reads back the same or is refused."""

import csv
import io
import json
import random

import numpy as np
import pytest

from visualizer import InputError, load_mask

GRIDS = 25


def each(pattern, rows):
    return "".join(pattern.replace("@", str(row)) for row in rows)


def table(rows, **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(rows)
    return file.getvalue()


def spaced(pattern, rows):
    return each("@\n", (" ".join(pattern % cell for cell in row) for row in rows))


def indexed(rows):
    return [["", *range(len(rows[0]))], *([index, *row] for index, row in enumerate(rows))]


def braced(rows):
    return [str(row).replace("[", "{").replace("]", "}") for row in rows]


PICTURES = {
    "plain": lambda rows: each("@\n", rows),
    "windows": lambda rows: each("@\r\n", rows) + "\r\n",
    "titled": lambda rows: "Level 1\n" + each("@\n", rows),
    "legend": lambda rows: each("@\n", rows) + "\n# = wall\nP = player\n",
    "list": lambda rows: "LEVEL = [\n" + each('    "@",\n', rows) + "]\n",
    "one line": lambda rows: f"level: list[str] = {rows}",
    "tuple": lambda rows: f"SIZE = 32, 32\nself.rows = {tuple(rows)}",
    "commented": lambda rows: "m = [  # 'a'\n" + each(" r'@',  # [1]\n # '###',\n", rows) + "]",
    "indented": lambda rows: "    m = [\n" + each('        "@",\n', rows) + "    ]\n",
    "bare rows": lambda rows: each('  "@",\n', rows),
    "bare texts": lambda rows: each('"@"\n', rows),
    "triple": lambda rows: '"""My game."""\nimport pygame\nM = """\n' + each("@\n", rows) + '"""',
    "bare triple": lambda rows: "'''\n" + each("@\n", rows) + "'''\n",
    "splitlines": lambda rows: 'M = """\\\n' + each("@\n", rows) + '""".splitlines()',
    "sliced": lambda rows: 'M = r"""\n' + each("@\n", rows) + '""".split("\\n")[1:-1]',
    "joined": lambda rows: "M = (\n" + each('  "@\\n"\n', rows) + ")",
    "characters": lambda rows: f"M = {[list(row) for row in rows]}",
    "listed": lambda rows: "M = [\n" + each('  list("@"),\n', rows) + "]",
    "in a dict": lambda rows: f"M = { ({'name': 'Cave', 'rows': rows, 'start': (1, 2)}) }",
    "lua": lambda rows: "-- It's one\nlocal m = {\n" + each(' "@", -- a\n', rows) + "}\nreturn m",
    "lua text": lambda rows: "local m = [[\n" + each("@\n", rows) + "]]",
    "js": lambda rows: "export const m = [ /* 'a' */\n" + each(" '@', // b\n", rows) + "];",
    "js text": lambda rows: "let m = `\n" + each("@\n", rows) + "`;",
    "c#": lambda rows: "string[] m = new string[] {\n" + each(' "@",\n', rows) + "};",
    "json": lambda rows: json.dumps(rows, indent=2),
}
TABLES = {
    "csv": table,
    "semicolons": lambda rows: table(rows, delimiter=";"),
    "tabs": lambda rows: table(rows, delimiter="\t"),
    "bars": lambda rows: each("|@|\n", table(rows, delimiter="|").split()),
    "quoted": lambda rows: table(rows, quoting=csv.QUOTE_ALL),
    "two returns": lambda rows: table(rows, lineterminator="\r\r\n"),
    "closed": lambda rows: table(rows, lineterminator=",\n"),
    "titled csv": lambda rows: "Level 1,,\n" + table(rows),
    "pandas": lambda rows: table(indexed(rows)),
    "printed frame": lambda rows: spaced("%2s", indexed(rows)),
    "spaced": lambda rows: spaced("%d", rows),
    "padded": lambda rows: spaced("%3d", rows),
    "lists": lambda rows: "M = [\n" + each("    @,  # row\n", rows) + "]",
    "tuples": lambda rows: f"M = {tuple(map(tuple, rows))}",
    "bare lists": lambda rows: each("@,\n", rows),
    "numpy": lambda rows: f"import numpy as np\nM = np.array({rows}, dtype=int)",
    "printed array": lambda rows: str(np.array(rows)),
    "texts": lambda rows: f"M = {[[str(cell) for cell in row] for row in rows]}",
    "lua tables": lambda rows: "return {\n" + each("  @, -- 1\n", braced(rows)) + "}",
    "c": lambda rows: "const int m[][9] = {\n" + each("  @, // 1\n", braced(rows)) + "};",
    "gdscript": lambda rows: "var m: Array[Array] = [\n" + each("\t@,\n", rows) + "]",
    "json arrays": lambda rows: json.dumps(rows, indent=1),
}


@pytest.mark.parametrize("style", PICTURES | TABLES)
def test_a_grid_reads_back_the_same_or_is_refused(tmp_path, style):
    chance, path, refused = random.Random(style), tmp_path / "a.txt", 0
    for _ in range(GRIDS):
        width, share = chance.randint(3, 9), chance.choice((0.2, 0.5, 0.8))
        solid = [
            [chance.random() < share for _ in range(width)] for _ in range(chance.randint(2, 6))
        ]
        solid[-1][0] = True
        if style in PICTURES:
            symbols, walls = chance.choice((" #", ".#")), "name:#"
            text = PICTURES[style](["".join(symbols[cell] for cell in row) for row in solid])
        else:
            symbols = chance.choice(((0, 1), (-1, 0), (0, 12)))
            walls = f"id:{symbols[1]}"
            text = TABLES[style]([[symbols[cell] for cell in row] for row in solid])
        path.write_bytes(text.encode())
        try:
            assert load_mask(path, tile_size=1, walls=walls).solid.tolist() == solid, text
        except InputError:
            refused += 1
    assert refused <= GRIDS // 10
