"""Line styles, labels and name-value pairs, in matplotlib's terms."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from matclust.mscript import syntax as s
from matclust.mscript.port.code import Code, listed, need, py, settled

LINE = {name: name for name in ("color", "linewidth", "linestyle", "marker", "markersize")}
LINE |= {name: name for name in ("markerfacecolor", "markeredgecolor")} | {"displayname": "label"}
TEXT = {name: name for name in ("color", "fontsize", "fontweight", "rotation")}
TEXT |= {"horizontalalignment": "ha", "verticalalignment": "va", "fontangle": "fontstyle"}
TEXT |= {"backgroundcolor": "backgroundcolor"}
FILL = {name: name for name in ("facecolor", "edgecolor", "linewidth", "linestyle")}
FILL |= {"facealpha": "alpha", "displayname": "label"}
POINTS = {"markeredgecolor": "edgecolor", "markerfacecolor": "facecolor", "linewidth": "linewidth"}
POINTS |= {"markerfacealpha": "alpha", "displayname": "label"}

_WORDS = {"red": "r", "green": "g", "blue": "b", "cyan": "c", "magenta": "m", "yellow": "y"}
_WORDS |= {"black": "k", "white": "w", "middle": "center", "demi": "bold"}
_WORDS |= {"square": "s", "diamond": "d", "pentagram": "p", "hexagram": "h"}
_MARKERS = {"d": "D", "p": "*", "h": "*"}  # In matplotlib, p and h are polygons, and d is thin.
_STAND_IN = "\N{CYRILLIC CAPITAL LETTER OMEGA}"  # A letter that no label has.
# Any other property that matplotlib lacks changes only how a figure looks, and is left out.
_SUBSTANTIAL = re.compile(r"[xyzc]data|parent|string|currentfigure|currentaxes|children|visible")
# These do not even do that, or matplotlib needs none of them.
_UNSEEN = re.compile(
    r"numbertitle|units|window\w+|renderer|paper\w+|tag|menubar|toolbar|nextplot|interpreter"
    r"|ticklabelinterpreter|tilespacing|padding|autoupdate|inverthardcopy"
)


@dataclass
class Drawing:
    """One statement that draws, and what its idiom may ask of the translator."""

    events: set[str]  # What it found in its axes, from the record.
    once: Callable[[Code, str], Code | None]  # Makes a value safe to write twice.
    helper: Callable[[str], Code]  # Gives a variable that only the port has.
    shape: Callable[[s.Node | None], tuple[int, ...]]  # Gives an expression's last size in the run.
    left_out: list[str]  # Collects the properties that matplotlib is not given.
    ticked: set[str] = field(default_factory=set)  # The axes, of x, y and z, whose ticks it set.

    def leave_out(self, name: object) -> None:
        """Go on without a property, if that changes no data."""
        need(isinstance(name, str) and not _SUBSTANTIAL.fullmatch(name.lower()))
        if not _UNSEEN.fullmatch(str(name).lower()):
            self.left_out.append(str(name))

    def options(self, args: Sequence[Code], known: Mapping[str, str]) -> dict[str, Any]:
        """Name-value pairs as keywords."""
        keywords = {}
        for name, value in pairs_in(args):
            full_name = completed(name, known)
            if full_name is None:
                self.leave_out(name)
            elif full_name == "displayname":
                keywords["label"] = label(value)
            elif value.value not in ("auto", "flat"):
                keywords[known[full_name]] = setting(value)
        return keywords


def pairs_in(args: Sequence[Code]) -> list[tuple[str, Code]]:
    """Names, which must be written out, with their values."""
    need(len(args) % 2 == 0 and all(isinstance(name.value, str) for name in args[::2]))
    return [(name.value, value) for name, value in zip(args[::2], args[1::2], strict=True)]


def completed(name: str, known: Mapping[str, object]) -> str | None:
    """The one key that a property's name, in any case, is or begins."""
    typed = name.lower()
    matches = [typed] if typed in known else [key for key in known if key.startswith(typed)]
    return matches[0] if len(matches) == 1 else None


def setting(value: Code) -> Any:
    """A property's value."""
    if isinstance(value.value, str):
        word = _WORDS.get(value.value.lower(), value.value.lower())
        return _MARKERS.get(word, word)
    return listed(settled(value))


def split_options(args: Sequence[Code]) -> tuple[list[Code], list[Code]]:
    """The arguments before the name-value pairs, and the pairs."""
    for place, arg in enumerate(args):
        is_word = isinstance(arg.value, str) and line_style(arg.value) is None
        if is_word and arg.value not in ("filled", "fill"):
            return list(args[:place]), list(args[place:])
    return list(args), []


def line_style(text: str) -> str | None:
    """A line's style such as 'r--o', in matplotlib's letters, or None if it is not one."""
    letters = _letters(text)
    is_style = re.fullmatch(r"[-:.rgbcmykwo+*xsd^v<>ph]{0,4}", letters)
    return letters.translate(str.maketrans(_MARKERS)) if is_style else None


def has_outline(style: object) -> bool:
    """Whether a line's style has a marker that MATLAB leaves hollow, and matplotlib fills."""
    return isinstance(style, str) and bool(
        re.fullmatch(r"[-:.rgbcmykw]*[osdD^v<>ph][-:.rgbcmykw]*", _letters(style))
    )


def _letters(style: str) -> str:
    for word, letter in _WORDS.items():
        style = style.replace(word, letter)
    return style.replace(" ", "")


def label(text: Code, options: Sequence[Code] = ()) -> Code:
    """Text for a figure, with MATLAB's TeX as symbols and mathtext."""
    if text.cls in ("cell", "string") and text.is_vector:
        return py("'\\n'.join(_0)", listed(text))
    if text.cls == "cell" and text.is_scalar:
        return py("_0[0]", text)
    need(text.is_text)
    settings = {name.lower(): value.value for name, value in pairs_in(options)}
    interpreter = str(settings.get("interpreter", "tex")).lower()
    if isinstance(text.tree, ast.JoinedStr) and interpreter == "tex":
        if _has_only_numbers(text.source):
            return replace(text, tree=_formatted_from_tex(text.tree))
        pieces = [_from_tex(piece, interpreter) for piece in text.tree.values]
        return replace(text, tree=ast.JoinedStr(pieces))
    return replace(text, tree=_from_tex(text.tree, interpreter))


def _has_only_numbers(text: s.Expression | None) -> bool:
    """Whether all that is computed in a text is numbers. Other text could break mathtext."""
    match text:
        case s.Matrix(rows=[parts]):
            return all(map(_has_only_numbers, parts))
        case s.Index(base=s.Name(name="sprintf"), arguments=[s.Text(value=template), *_]):
            return not re.search(r"%[^a-zA-Z]*[sc]", template)
        case s.Index(base=s.Name(name="num2str" | "int2str")) | s.Text():
            return True
    return False


def _formatted_from_tex(text: ast.JoinedStr) -> ast.JoinedStr:
    """Convert an f-string as a whole, since a value in it may be a subscript."""
    fields = [piece for piece in text.values if not isinstance(piece, ast.Constant)]
    whole = "".join(_STAND_IN if x in fields else Code(x).value for x in text.values)
    first, *rest = _from_tex(ast.Constant(whole), "tex").value.split(_STAND_IN)
    if len(rest) != len(fields):
        return text
    pieces: list[ast.expr] = [ast.Constant(first)]
    for value, words in zip(fields, rest, strict=True):
        pieces += [value, ast.Constant(words)]
    return ast.JoinedStr(pieces)


def _from_tex(piece: Any, interpreter: str) -> Any:
    if not (isinstance(piece, ast.Constant) and re.search(r"[\\_^{}$]", str(piece.value))):
        return piece
    from matclust.mscript.graphics.render.tex import convert

    text, style = convert([str(piece.value)], interpreter)
    if style["parse_math"]:
        return ast.Constant(re.sub(r"\\mathdefault\{([^{}]*)\}", r"\1", text))
    return ast.Constant(text.replace("$", r"\$"))
