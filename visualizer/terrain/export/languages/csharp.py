"""C# 7, with nothing but the standard library."""

import ast
import json
from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

from visualizer.terrain.export.definitions import Constant, fields_of
from visualizer.terrain.export.printer import SUM, Code, Printer, camel_case, literal

_TYPES = {
    "float": "double",
    "float | None": "double?",
    "IsSolid": "Func<int, int, bool>",
    "tuple[float, float, float, float] | None": "(double x, double y, double dx, double dy)?",
}


def _type(annotation: ast.expr | None) -> str:
    assert annotation is not None
    python = ast.unparse(annotation)
    plain = python.removesuffix(" | None").replace("list[", "List<").replace("]", ">")
    return _TYPES.get(python, plain)


def _pascal_case(name: str) -> str:
    return name.title().replace("_", "")


class CSharp(Printer):
    indent, margin = "    ", 1
    _nullable: Collection[str] = ()
    calls: ClassVar = {
        **{name: f"Math.{name.title()}({{}})" for name in ("abs", "cos", "sin", "round")},
        **{name: f"Math.{name.title()}({{}}, {{}})" for name in ("atan2", "min", "max")},
        "floor": "Floor({})",
        "ceil": "(int)Math.Ceiling({})",
        "hypot": "Hypot({}, {})",
        "radians": "Radians({})",
        "degrees": "Degrees({})",
        "len": "{}.Count",
        "append": "{}.Add({})",
        "cache": "Remembering({})",
    }
    remainder = Code("{0} - {1} * Math.Floor({0} / {1})", SUM)
    patterns: ClassVar = {
        "table": "static readonly List<int> {} = new List<int>(new[]\n{{\n{}\n}});",
        "assign": "{} = {};",
        "add": "{} += {};",
        "simple": "{};",
        "guard": "if ({}) {}",
        "if": "if ({})\n{{",
        "elif": "}}\nelse if ({})\n{{",
        "else": "}}\nelse\n{{",
        "while": "while ({})\n{{",
        "count": "for (int {0} = {1}; {0} {2}; {0}++)\n{{",
        "each": "foreach (var {} in {})\n{{",
        "end": "}}",
    }

    def name(self, name: str) -> str:
        return _pascal_case(name) if name.isupper() else camel_case(name)

    def function_name(self, name: str) -> str:
        return _pascal_case(name)

    def field_name(self, name: str) -> str:
        return _pascal_case(name)

    def variable(self, name: str) -> str:
        return self.name(name) + (".Value" if name in self._nullable else "")

    def record(self, kind: str, fields: Mapping[str, str]) -> str:
        return f"new {kind}({', '.join(fields.values())})"

    def sequence(self, items: Sequence[str]) -> str:
        return f"new[] {{ {', '.join(items)} }}"

    def data(self, value: object) -> str:
        if not isinstance(value, list):
            return super().data(value)
        x, y, previous, expected, pixels = map(json.dumps, value)
        return f"({x}, {y}, {previous}, {expected}, new int[] {{ {pixels[1:-1]} }})"

    def constant(self, constant: Constant) -> str:
        kind = "int" if isinstance(constant.value, int) else "double"
        return f"const {kind} {self.name(constant.name)} = {literal(constant.value)};"

    def record_type(self, record: ast.ClassDef) -> list[str]:
        fields = [(name, _pascal_case(name), _type(kind)) for name, kind in fields_of(record)]
        parameters = ", ".join(f"{kind} {name}" for name, _, kind in fields)
        return [
            *self.remarks(ast.get_docstring(record) or ""),
            f"sealed class {record.name}",
            "{",
            *(f"    public readonly {kind} {field};" for _, field, kind in fields),
            "",
            f"    public {record.name}({parameters})",
            "    {",
            *(f"        {field} = {name};" for name, field, _ in fields),
            "    }",
            "}",
        ]

    def signature(self, function: ast.FunctionDef) -> str:
        kinds = {each.arg: _type(each.annotation) for each in function.args.args}
        names = ", ".join(
            f"{kind} {self.name(name)}{' = null' if kind.endswith('?') else ''}"
            for name, kind in kinds.items()
        )
        for node in ast.walk(function):
            match node:
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name(called))) if (
                    called in self.listing.functions
                ):
                    kinds[name] = _type(self.listing.functions[called].node.returns)
        self._nullable = {name for name, kind in kinds.items() if kind == "double?"}
        access = "public static" if function.name in self.listing.public else "static"
        return f"{access} {_type(function.returns)} {_pascal_case(function.name)}({names})\n{{"

    def declared(self, name: str, value: str, kind: ast.expr | None) -> str:
        if kind is None:
            return f"var {self.name(name)} = {value};"
        if _type(kind).startswith("List<"):
            return f"var {self.name(name)} = new {_type(kind)}();"
        return f"{_type(kind)} {self.name(name)} = {value};"

    def returned(self, value: ast.expr) -> str:
        if isinstance(value, ast.Tuple):
            return f"({', '.join(map(self.text, value.elts))})"
        return super().returned(value)
