"""Idioms for text, which is mostly f-strings, and for structs, cells and tables."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from matclust.mscript.port import kinds
from matclust.mscript.port.code import Code, Idioms, Result, call, callee, constant, listed, py
from matclust.mscript.port.fallback import oriented
from matclust.mscript.port.indexing import is_map_key
from matclust.mscript.port.kinds import kind
from matclust.mscript.port.record import Record
from matclust.mscript.printf import Conversion, parse_template


def joined(parts: Sequence[Code]) -> Code:
    """Texts and numbers, end to end."""
    pieces: list[ast.expr] = []
    for part in parts:
        tree = part.tree.args[0] if callee(part) == "str" else part.tree
        for piece in tree.values if isinstance(tree, ast.JoinedStr) else [tree]:
            if isinstance(piece, ast.Constant):
                is_after_text = pieces and isinstance(pieces[-1], ast.Constant)
                before = Code(pieces.pop()).value if is_after_text else ""
                pieces.append(ast.Constant(f"{before}{piece.value!s}"))
            else:
                is_ready = isinstance(piece, ast.FormattedValue)
                pieces.append(piece if is_ready else ast.FormattedValue(piece, -1, None))
    pieces = [piece for piece in pieces if Code(piece).value != ""] or [ast.Constant("")]
    if len(pieces) == 1 and isinstance(pieces[0], ast.Constant):
        return Code(pieces[0], kinds.TEXT)
    if _can_be_written(string := ast.JoinedStr(pieces)):
        return Code(string, kinds.TEXT)
    return py("''.join(_0)", [*map(_as_text, pieces)]).of(kinds.TEXT)


def _can_be_written(string: ast.JoinedStr) -> bool:
    """Before Python 3.12, text in an f-string's braces has no escapes.

    `ast.unparse` then fails, gives bad syntax, or lets a line break of the script's into the port.
    """
    try:
        ast.parse(source := ast.unparse(string))
    except (SyntaxError, ValueError):
        return False
    return source.isprintable()


def _as_text(piece: ast.expr) -> Code:
    if not isinstance(piece, ast.FormattedValue):
        return Code(piece)
    return call("format", piece.value, *getattr(piece.format_spec, "values", []))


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
    if not (item.is_scalar and item.cls == "double") or events & {"inf", "nan"}:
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
    match line.tree:
        case ast.Constant(value=""):
            return call("print")
        case ast.JoinedStr(values=[ast.FormattedValue(value=only, format_spec=None)]):
            return call("print", only)
    return call("print", line)


def _digits(x: Code) -> Result:
    is_integer = x.is_scalar and x.is_whole and x.cls == "double"
    return call("str", x).of(kinds.TEXT) if is_integer else None


def _strcmp(a: Code, b: Code) -> Result:
    if b.is_text and (a.is_text or (a.cls in ("cell", "string") and a.is_vector)):
        holds_text = a.cls != "cell" or not a.seen.inside
        return py("_0 == _1", a, b).of(kind("logical", a.layout)) if holds_text else None
    return None


def _strjoin(texts: Code, delimiter: Code | None = None) -> Result:
    between = delimiter.value if delimiter else " "
    if not (texts.is_vector and isinstance(between, str)) or "\\" in between:
        return None
    cls = "string" if texts.cls == "string" else "char"
    return py("_0.join(_1)", between, listed(texts)).of(kind(cls))


def _disp(x: Code) -> Result:
    return call("print", x) if x.is_text else call("matlab.disp", oriented(x))


def _isfield(struct: Code, name: Code) -> Result:
    is_plain = struct.cls == "struct" and name.is_text
    return py("_0 in _1", name, struct).of(kinds.LOGICAL) if is_plain else None


def _has_key(table: Code, key: Code) -> Result:
    return py("_0 in _1", key, table).of(kinds.LOGICAL) if is_map_key(table, key) else None


def _deal(*values: Code, nargout: int = 1) -> Result:
    return list(values) if len(values) == nargout > 1 else None


OF_NUMBERS: Idioms = {"num2str": _digits, "int2str": _digits}
OF_ANYTHING: Idioms = {
    "lower": lambda x: x.then("_0.lower()") if x.is_text else None,
    "upper": lambda x: x.then("_0.upper()") if x.is_text else None,
    "deal": _deal,
    "disp": _disp,
    "isfield": _isfield,
    "isKey": _has_key,
    "strcmp": _strcmp,
    "strjoin": _strjoin,
}
