"""MATLAB's colours and markers. Importing this does not load matplotlib."""

from __future__ import annotations

from colorsys import hsv_to_rgb
from typing import Any

RGB = tuple[float, float, float]

# The default colour order of R2014b to R2024b.
COLOURS = ("#0072bd", "#d95319", "#edb120", "#7e2f8e", "#77ac30", "#4dbeee", "#a2142f")

# matplotlib has these names too, but some of them for darker colours.
COLOUR_NAMES: dict[str, RGB] = {
    "red": (1, 0, 0),
    "green": (0, 1, 0),
    "blue": (0, 0, 1),
    "cyan": (0, 1, 1),
    "magenta": (1, 0, 1),
    "yellow": (1, 1, 0),
    "black": (0, 0, 0),
    "white": (1, 1, 1),
}
COLOUR_LETTERS = dict(zip("rgbcmykw", COLOUR_NAMES.values(), strict=True))

# MATLAB's marker codes, each with matplotlib's marker of that shape.
MARKERS: dict[str, Any] = {code: code for code in ".o+x_|s^v><"} | {
    "*": (8, 2, 0),
    "d": "D",
    "p": "*",
    "h": (6, 1, 0),
}
MARKER_NAMES = {"square": "s", "diamond": "d", "pentagram": "p", "hexagram": "h"}
# A marker's size in matplotlib, over its size in MATLAB, where the two differ.
MARKER_SCALES = {".": 2 / 3, "s": 0.85, "d": 0.8, "p": 1.3, "h": 1.2}


def from_hex(text: str) -> RGB:
    """The colour that ``#RRGGBB`` or ``#RGB`` stands for."""
    digits = text[1:] if len(text) == 7 else "".join(2 * digit for digit in text[1:])
    red, green, blue = (level / 255 for level in bytes.fromhex(digits))
    return red, green, blue


def hues(count: int) -> list[RGB]:
    """MATLAB's ``hsv(count)``."""
    return [hsv_to_rgb(number / count, 1, 1) for number in range(count)]


def palette(count: int) -> list[str]:
    """A different colour for each of `count` groups, beginning with MATLAB's usual seven."""
    more = (hsv_to_rgb(0.42 + number * 0.382, 0.75, 0.65) for number in range(count - len(COLOURS)))
    return [*COLOURS[:count], *("#" + bytes(round(255 * c) for c in rgb).hex() for rgb in more)]
