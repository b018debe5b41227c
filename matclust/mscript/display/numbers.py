"""Numbers as the Command Window shows them, under each `format`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from matclust.mscript.printf import sprintf

FORMATS = ("short", "long", "shortg", "longg", "shorte", "longe", "bank", "rat")


class Style(NamedTuple):
    """How the entries of one array are written."""

    text: Callable[[float], str]
    width: int
    exponent: int = 0  # Of the common factor, by which entries are divided.

    def entry(self, number: float) -> str:
        """One entry, without padding."""
        return self.text(number / 10.0**self.exponent if self.exponent else number)


def _pattern(template: str) -> Callable[[float], str]:
    def text(number: float) -> str:
        if not math.isfinite(number):
            return sprintf("%f", [number])
        return template % number if number else "0"

    return text


def _fraction(number: float) -> str:
    """The first convergent of a continued fraction that is within 1e-6 of a number."""
    if not math.isfinite(number):
        return "0/0" if math.isnan(number) else "1/0" if number > 0 else "-1/0"
    numerators, denominators, rest = (1, round(number)), (0, 1), number - round(number)
    while abs(numerators[1] / denominators[1] - number) > 1e-6 * abs(number) and abs(rest) > 1e-300:
        term = round(1 / rest)
        rest = 1 / rest - term
        numerators = numerators[1], numerators[1] * term + numerators[0]
        denominators = denominators[1], denominators[1] * term + denominators[0]
    sign = 1 if denominators[1] > 0 else -1
    text = f"{sign * numerators[1]}/{sign * denominators[1]}".removesuffix("/1")
    return text if len(text) < 14 else "*"


def _aligned_fraction(number: float) -> str:
    numerator, bar, denominator = _fraction(number).partition("/")
    return f"{numerator}{bar + denominator:<7}"


def style_of(array: np.ndarray, number_format: str) -> Style:
    """The style for an array of numbers or logicals that is not empty."""
    if array.dtype.kind == "b":
        return Style("{:d}".format, 4)
    if array.dtype.kind in "iu":
        return Style(str, max(len(str(array.min())), len(str(array.max()))) + 3)
    if array.dtype.kind == "c":
        return _complex_style(array, number_format)
    if number_format == "bank":
        return Style(lambda number: sprintf("%.2f", [number]), 14)
    if number_format == "rat":
        return Style(_aligned_fraction, 15)
    finite = array[np.isfinite(array)]
    largest = float(np.abs(finite).max(initial=0))
    if largest < 1e9 and (finite == np.floor(finite)).all():
        return Style(_pattern("%d"), 6 if largest < 1000 else 12)
    return _real_style(largest, number_format, array)


def _real_style(largest: float, number_format: str, array: np.ndarray) -> Style:
    is_long = number_format.startswith("long")
    decimals = 4 if not is_long else 7 if array.dtype.char in "fF" else 15
    wide = 13 if not is_long else decimals + 11
    if number_format in ("shortg", "longg"):
        return Style(_pattern(f"%.{max(decimals, 5)}g"), wide)
    in_range = (
        0.001 < largest < (100 if is_long or array.dtype.kind == "c" else 1000) or largest == 0
    )
    if number_format in ("shorte", "longe") or (array.size == 1 and not in_range):
        return Style(_pattern(f"%.{decimals}e"), wide)
    exponent = 0
    if not in_range:
        exponent = (math.floor if largest > 1 else math.ceil)(math.log10(largest))
    return Style(_pattern(f"%.{decimals}f"), decimals + (5 if is_long else 6), exponent)


def _complex_style(array: np.ndarray, number_format: str) -> Style:
    parts = np.abs([array.real, array.imag])
    largest = float(parts[np.isfinite(parts)].max(initial=0))
    real = _real_style(largest, number_format, array)
    zero = real.text(1.0).replace("1", "0")

    def text(number: complex) -> str:
        first, second = (real.text(x) if x else zero for x in (number.real, abs(number.imag)))
        return f"{first} {'-' if number.imag < 0 else '+'}{second:>{len(zero) + 1}}i"

    return Style(text, 2 * len(zero) + 7, real.exponent)


def scalar_text(number: np.ndarray, number_format: str) -> str:
    """A 1-by-1 array as it is shown alone, without padding."""
    return style_of(number, number_format).entry(number.item()).strip()
