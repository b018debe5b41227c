"""Converts between a script's values and the forms in which properties are stored.

Colours are tuples, switches are bools, vectors are 1-D, and lines of text are lists.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.graphics.model.colours import LINE_STYLES, read_colour
from matclust.mscript.printf import number_text
from matclust.mscript.values import (
    Categorical,
    Cell,
    Strings,
    Value,
    cell,
    char_matrix,
    is_char,
    is_text,
    normal,
    numel,
    to_float,
    to_numeric,
    to_text,
    to_texts,
)
from matclust.plot.styles import MARKER_NAMES, MARKERS

_COMPASS = {"n": "north", "s": "south", "e": "east", "w": "west", "o": "outside", "b": "best"}
_PLACES = [place + out for out in ("", "o") for place in "n s e w ne nw se sw b".split()]
LOCATIONS = {short: "".join(map(_COMPASS.__getitem__, short)) for short in _PLACES}

_SIDES = ("left", "center", "right")
_STYLES = (*LINE_STYLES, "none")
_CHOICES: dict[str, tuple[str, ...]] = {
    **{f"{axis}Dir": ("normal", "reverse") for axis in "XYZ"},
    **{f"{axis}Scale": ("linear", "log") for axis in ("X", "Y", "Z", "Color")},
    **{f"{axis}LimitMethod": ("tickaligned", "tight", "padded") for axis in "XYZ"},
    **dict.fromkeys(("LineStyle", "GridLineStyle", "WhiskerLineStyle"), _STYLES),
    **dict.fromkeys(("Interpreter", "TickLabelInterpreter"), ("tex", "latex", "none")),
    **{f"{part}HorizontalAlignment": _SIDES for part in ("", "Label", "Title")},
    **dict.fromkeys(("Marker", "MarkerStyle"), (*MARKERS, *MARKER_NAMES, "none")),
    **dict.fromkeys(("TileSpacing", "Padding"), ("loose", "normal", "compact", "tight", "none")),
    "RowSummary": ("off", "absolute", "row-normalized", "total-normalized"),
    "ColumnSummary": ("off", "absolute", "column-normalized", "total-normalized"),
    "Normalization": (
        *("count", "probability", "percentage", "countdensity", "pdf", "cumcount", "cdf"),
        *("absolute", "row-normalized", "column-normalized", "total-normalized"),
    ),
    "BarLayout": ("grouped", "stacked"),
    "CDataMapping": ("scaled", "direct"),
    "ColorScaling": ("scaled", "scaledcolumns", "scaledrows", "log"),
    "Direction": ("normal", "reverse"),
    "DisplayStyle": ("bar", "stairs"),
    "FontAngle": ("normal", "italic", "oblique"),
    "FontWeight": ("normal", "bold", "light", "demi"),
    "HandleVisibility": ("on", "off", "callback"),
    "LabelOrientation": ("aligned", "horizontal"),
    "LabelVerticalAlignment": ("top", "middle", "bottom"),
    "Layer": ("bottom", "top"),
    "Location": (*LOCATIONS.values(), "none"),
    "NextPlot": ("add", "replace", "replacechildren", "replaceall", "new"),
    "Orientation": ("vertical", "horizontal"),
    "ThetaDir": ("counterclockwise", "clockwise"),
    "ThetaZeroLocation": ("right", "top", "left", "bottom"),
    "TickDir": ("in", "out", "both", "none"),
    "TileIndexing": ("rowmajor", "columnmajor"),
    "Units": ("pixels", "normalized", "inches", "centimeters", "points", "data"),
    "VerticalAlignment": ("middle", "top", "bottom", "baseline", "cap"),
    "XAxisLocation": ("bottom", "top", "origin"),
    "YAxisLocation": ("left", "right", "origin"),
}
_PLAIN_COLOURS = "Color XColor YColor ZColor GridColor TextColor BackgroundColor".split()
_TEXTS = ("String", "Label", "Labels", "Categories")
_SCALARS = ("Rotation", "FontSize", "NumColumns", "NumBins", "BinWidth", "LevelStep")
_LENGTHS = {"Lim": (2,), "Limits": (2,), "Position": (2, 3, 4), "Ratio": (3,), "View": (2,)}


class CharRows(list[str]):
    """Tick labels that a script reads back as a char matrix, and not as a cell array."""


def bad_argument(message: str, chinese: str) -> ScriptError:
    """The error for a drawing call that MATLAB would refuse too."""
    return ScriptError("MATLAB:graphics:InvalidArgument", message, chinese)


def matching(text: str, names: Iterable[str]) -> list[str]:
    """The name that `text` spells in any case, or else those that it could be short for."""
    text = text.lower()
    found = sorted((name for name in names if text and name.lower().startswith(text)), key=len)
    if all(name.startswith(found[0]) for name in found) or found[0].lower() == text:
        return found[:1]
    return found


def choice(value: Value, words: Iterable[str], what: str) -> str:
    """The one of `words` that a text spells or begins."""
    found = matching(to_text(value).strip(), words)
    if len(found) != 1:
        listed = ", ".join(f"'{word}'" for word in words)
        raise bad_argument(
            f"{what} must be one of {listed}, not '{to_text(value)}'.",
            f"{what} 必须是 {listed} 之一，而不是 '{to_text(value)}'。",
        )
    return found[0]


def switch(value: Value, what: str) -> bool:
    """'on' or 'off', or a logical."""
    return choice(value, ("on", "off"), what) == "on" if is_text(value) else bool(to_float(value))


def numbers(value: Value) -> np.ndarray:
    """A value as real doubles, in its own shape."""
    return to_numeric(value).real.astype(float, copy=False)


def vector(value: Value) -> np.ndarray:
    """A value's numbers, column by column."""
    return numbers(value).ravel("F")


def lines_of_text(value: Value) -> list[str]:
    """The texts in a char, string, cell or categorical array, or numbers as text."""
    if type(value) is Cell:
        return [line for item in value.items() for line in lines_of_text(item) or [""]]
    if is_char(value) or type(value) in (Strings, Categorical):
        return to_texts(value) if numel(value) else []
    return [number_text(number) for number in vector(value).tolist()]


def read_colormap(value: Value) -> np.ndarray:
    """Rows of red, green and blue, from such a matrix or from the names of colours."""
    if is_char(value) or type(value) in (Cell, Strings):
        items = value.items() if type(value) is Cell else to_texts(value)
        return np.array([read_colour(item) for item in items], float)
    table = numbers(value) / (255 if np.asarray(value).dtype == np.uint8 else 1)
    if table.shape[1:] != (3,) or not table.size or not abs(table - 0.5).max() <= 0.5:
        raise bad_argument(
            "A colormap must have three columns, of numbers from 0 to 1.",
            "颜色图必须有三列，且数值在 0 到 1 之间。",
        )
    return table


def read_property(name: str, value: Value, default: Any) -> Any:
    """Check a value that a script gives a property, and put it in its stored form."""
    if name in _CHOICES:
        text = LOCATIONS.get(to_text(value).lower(), value) if name == "Location" else value
        word = choice(text, _CHOICES[name], name)
        return MARKER_NAMES.get(word, word)
    if name == "UserData":
        return value
    if name.endswith("Color"):
        colour = read_colour(value)
        if name in _PLAIN_COLOURS and isinstance(colour, str) and colour not in ("none", default):
            raise bad_argument(f"{name} cannot be '{colour}'.", f"{name} 不能是 '{colour}'。")
        return colour
    if name in ("Colormap", "ColorOrder"):
        return read_colormap(value)
    if name.endswith(_TEXTS):
        lines = lines_of_text(value)
        if "Tick" not in name or type(value) in (Cell, Strings, Categorical):
            return lines
        return CharRows(lines[0].split("|") if type(value) is str and lines else lines)
    if isinstance(default, bool):
        return switch(value, name)
    if isinstance(default, str) or name == "BinMethod":
        return " ".join(lines_of_text(value))
    if isinstance(default, float) or name.endswith(_SCALARS):
        return _read_number(name, value)
    if name == "CData" and np.asarray(value).dtype in (np.uint8, np.uint16):
        return value
    array = numbers(value)
    if name in ("CData", "AlphaData", "ColorData") or min(array.shape) > 1:
        return array if "Data" in name else _read_vector(name, array.ravel("F"))
    return _read_vector(name, array.ravel())


def _read_number(name: str, value: Value) -> float:
    number = to_float(value)
    if name.endswith("Alpha") and not 0 <= number <= 1:
        raise bad_argument(f"{name} must be from 0 to 1.", f"{name} 必须在 0 到 1 之间。")
    if name in ("LineWidth", "MarkerSize", "FontSize", "BarWidth") and not 0 < number < np.inf:
        raise bad_argument(f"{name} must be finite and above 0.", f"{name} 必须是有限的正数。")
    return number


def _read_vector(name: str, values: np.ndarray) -> np.ndarray:
    lengths = next((each for ending, each in _LENGTHS.items() if name.endswith(ending)), None)
    if lengths and len(values) not in lengths:
        raise bad_argument(
            f"{name} must have {lengths[-1]} elements, not {len(values)}.",
            f"{name} 必须有 {lengths[-1]} 个元素，而不是 {len(values)} 个。",
        )
    if name.endswith("Ratio") and not ((values > 0) & (values < np.inf)).all():
        raise bad_argument(f"{name} must be finite and above 0.", f"{name} 必须是有限的正数。")
    if name.endswith(("Lim", "Limits", "Tick", "Ticks")) and not (np.diff(values) > 0).all():
        raise bad_argument(f"The values of {name} must increase.", f"{name} 的值必须递增。")
    return values


def script_value(name: str, stored: Any) -> Value:
    """A stored property, as a script reads it."""
    if name == "UserData":
        return stored
    if isinstance(stored, bool):
        return "on" if stored else "off"
    if isinstance(stored, CharRows):
        return char_matrix(stored)
    if isinstance(stored, list):
        one_line = name in ("String", "Label") and len(stored) < 2
        return "".join(stored) if one_line else cell(stored, (-1, 1))
    if isinstance(stored, np.ndarray) and not stored.size:
        return np.zeros((0, 0))
    return normal(np.array(stored, float) if isinstance(stored, tuple) else stored)
