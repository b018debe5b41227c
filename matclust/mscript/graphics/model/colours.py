"""Colours and line specifications, as a script writes them."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.values import Value, is_numeric, is_text, to_text
from matclust.plot.styles import COLOUR_LETTERS, COLOUR_NAMES, MARKER_NAMES, MARKERS, from_hex

LINE_STYLES = ("--", "-.", "-", ":")

_MODES = ("none", "auto", "flat", "interp", "texturemap")
_WORDS: dict[str, tuple[str, Any]] = {
    **{name: ("Color", colour) for name, colour in (COLOUR_LETTERS | COLOUR_NAMES).items()},
    **{code: ("Marker", code) for code in MARKERS},
    **{name: ("Marker", code) for name, code in MARKER_NAMES.items()},
}


def named_colour(text: str) -> tuple[float, ...] | None:
    """The colour of a letter, a name or the start of one, or ``#RRGGBB``."""
    text = text.strip().lower()
    if re.fullmatch(r"#([0-9a-f]{3}){1,2}", text):
        return from_hex(text)
    names = [name for name in COLOUR_NAMES if text and name.startswith(text)]
    colour = COLOUR_LETTERS.get(text) or (COLOUR_NAMES[names[0]] if len(names) == 1 else None)
    return colour and tuple(map(float, colour))


def read_colour(value: Value) -> tuple[float, ...] | str:
    """Red, green, blue and perhaps opacity; or a word such as 'none' or 'flat'."""
    if is_text(value):
        text = to_text(value).lower()
        found = named_colour(text) or next((m for m in _MODES if text and m.startswith(text)), None)
        if found:
            return found
    elif (is_numeric(value) or np.asarray(value).dtype == bool) and np.size(value) in (3, 4):
        levels = np.ravel(value) / (255 if value.dtype == np.uint8 else 1)
        if ((levels >= 0) & (levels <= 1)).all():
            return tuple(levels.tolist())
    raise ScriptError(
        "MATLAB:datatypes:RGBAColor:ValueMustBe3or4ElementVector",
        "A colour must be a name such as 'red' or 'r', '#RRGGBB', or three numbers from 0 to 1.",
        "颜色必须是名称（如 'red' 或 'r'）、'#RRGGBB'，或三个 0 到 1 之间的数。",
    )


def _shared_start(word: str, text: str) -> int:
    return next(length for length in range(len(word), -1, -1) if text.startswith(word[:length]))


@cache
def line_spec(text: str) -> dict[str, Any] | None:
    """The Color, LineStyle and Marker in a code such as 'r--o', or None if it is not one."""
    text = text.lower().replace(" ", "")
    found: dict[str, Any] = {}
    while text:
        if style := next((style for style in LINE_STYLES if text.startswith(style)), None):
            length, name, value = len(style), "LineStyle", style
        else:
            length, word = max((_shared_start(word, text), word) for word in _WORDS)
            name, value = _WORDS.get(text[:length], _WORDS[word])
        if not length or name in found:
            return None
        found[name], text = value, text[length:]
    if "Color" in found:
        found["Color"] = tuple(map(float, found["Color"]))
    return {"LineStyle": "none"} | found if "Marker" in found else found
