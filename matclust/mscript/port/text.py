"""Text, as f-strings."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from matclust.mscript.port import kinds
from matclust.mscript.port.code import Code, call, constant
from matclust.mscript.port.record import Record
from matclust.mscript.printf import Conversion, parse_template


def joined(parts: Sequence[Code]) -> Code:
    """Texts and numbers, end to end."""
    pieces: list[ast.expr] = []
    for part in parts:
        tree = part.tree
        if isinstance(tree, ast.Call) and getattr(tree.func, "id", "") == "str":
            tree = tree.args[0]
        for piece in tree.values if isinstance(tree, ast.JoinedStr) else [tree]:
            if isinstance(piece, ast.Constant):
                is_after_text = pieces and isinstance(pieces[-1], ast.Constant)
                before = Code(pieces.pop()).value if is_after_text else ""
                pieces.append(ast.Constant(f"{before}{piece.value!s}"))
            else:
                is_ready = isinstance(piece, ast.FormattedValue)
                pieces.append(piece if is_ready else ast.FormattedValue(piece, -1, None))
    is_plain = len(pieces) == 1 and isinstance(pieces[0], ast.Constant)
    return Code(pieces[0] if is_plain else ast.JoinedStr(pieces), kinds.TEXT)


def formatted(args: Sequence[Code], record: Record) -> Code | None:
    """``sprintf``, if its template is written out and has a scalar for each conversion."""
    if not args or not isinstance(args[0].value, str):
        return None
    conversions, tail, is_valid = parse_template(args[0].value)
    if not is_valid or len(conversions) != len(args) - 1:
        return None
    parts = []
    for conversion, item in zip(conversions, args[1:], strict=True):
        spec = _format_spec(conversion, item, record.events[item.source] if item.source else set())
        if spec is None:
            return None
        value = ast.FormattedValue(item.tree, -1, ast.JoinedStr([ast.Constant(spec)]))
        parts += [constant(conversion.before), Code(value) if spec else item]
    return joined([*parts, constant(tail)])


def _format_spec(conversion: Conversion, item: Code, events: set[str]) -> str | None:
    _, place, flags, width, precision, letter = conversion
    if place or "*" in (width, precision) or flags not in ("", "-", "+", "0"):
        return None
    if letter == "s" and item.is_text and precision is None:
        return width and ("<" if flags == "-" else ">") + width
    if not (item.is_scalar and item.cls == "double") or "nonfinite" in events:
        return None
    start = flags.replace("-", "<") + width
    if letter in "feEgG":
        return start + ("" if precision is None else f".{precision or 0}") + letter
    if letter in "diu" and precision is None and "fraction" not in events:
        return start if item.is_whole else f"{start}.15g"
    return None


def printed(text: Code) -> Code:
    """A call of ``print`` that writes exactly this text."""
    pieces = text.tree.values if isinstance(text.tree, ast.JoinedStr) else [text.tree]
    last = Code(pieces[-1]).value
    if not (isinstance(last, str) and last.endswith("\n")):
        return call("print", text, end="")
    line = joined([*map(Code, pieces[:-1]), constant(last[:-1])])
    return call("print") if line.value == "" else call("print", line)
