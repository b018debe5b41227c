"""A column whose numbers are written in different units, such as 3720, 1.2万 and 3.5亿."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from matclust.io._cells import CURRENCIES, figure

# By each unit: what it measures, and its power of ten. A bare multiple measures ''.
_MULTIPLES = {"万": 4, "亿": 8, "万亿": 12}
# These are also sizes, seats and terms, so they count only among plain numbers.
_ABBREVIATIONS = {"k": 3, "K": 3, "千": 3, "w": 4, "W": 4, "M": 6, "百万": 6, "千万": 7, "B": 9}
_SCALES = {
    **{word: ("", power) for word, power in (_MULTIPLES | _ABBREVIATIONS).items()},
    **{
        word + base: (base, power)
        for word, power in _MULTIPLES.items()
        for base in ("元", "美元", "人", "吨")
    },
    **{unit: ("m", power) for unit, power in {"mm": -3, "cm": -2, "厘米": -2, "米": 0}.items()},
    **dict.fromkeys(("km", "公里"), ("m", 3)),
    **{unit: ("g", power) for unit, power in {"mg": -3, "克": 0, "kg": 3}.items()},
    **dict.fromkeys(("公斤", "千克"), ("g", 3)),
}
_ABBREVIATED = rf"([\d.,]+) ?({'|'.join(_ABBREVIATIONS)})"


def abbreviated(cell: Any, decimal: str) -> tuple[float, str] | None:
    """The number and the multiple in text such as 1.2k."""
    parts = isinstance(cell, str) and re.fullmatch(_ABBREVIATED, cell)
    found = parts and figure(parts[1], decimal)
    return (found.value, parts[2]) if parts and found else None


def reconcile(numbers: np.ndarray, units: Mapping[int, str], cells: np.ndarray) -> list[int]:
    """Put `numbers` in the smallest of their `units`, which go by row. Gives the rows in doubt."""
    counts = Counter(units.values())
    usual = counts.most_common(1)[0][0]
    scales = {unit: _SCALES.get(unit, (unit, 0)) for unit in counts}
    marked = np.fromiter(units, np.int64, len(units))
    bare = np.setdiff1d(np.flatnonzero(np.abs(numbers) > 0), marked).tolist()
    if usual in CURRENCIES:
        bare = []
    elif usual == "%":  # A sheet's own percentages are fractions already.
        bare = [row for row in bare if isinstance(cells[row], str) or abs(numbers[row]) > 1]
    if len(counts) == 1 and not bare:
        return []
    if len({measure for measure, _ in scales.values()} - {""}) <= 1:
        powers = np.array([scales[unit][1] for unit in units.values()])
        least = (
            _power_of_bare(numbers[bare], numbers[marked], powers, usual) if bare else powers.min()
        )
        if least is not None:
            for row, power in zip(units, (powers - least).tolist(), strict=True):
                numbers[row] = _shifted(numbers[row], power)
            return []
    if len(bare) >= counts[usual]:
        return list(units)
    return bare + [row for row, unit in units.items() if unit != usual]


def _shifted(number: float, power: int) -> float:
    """`number` times a power of ten, as if it had been typed so: 1.1万 is exactly 11000."""
    return float(Decimal(repr(float(number))).scaleb(power))


def _power_of_bare(
    bare: np.ndarray, marked: np.ndarray, powers: np.ndarray, usual: str
) -> int | None:
    """The power of ten that numbers with no unit are in, if their sizes show it."""
    bare, marked = np.abs(bare), np.abs(marked)
    measure, _ = _SCALES.get(usual, (usual, 0))
    if usual in ("%", "‰"):
        return None
    if powers.min() > 0 and measure not in ("m", "g"):
        # Beside 3万, 3720 is itself; but 2.5 may have had its 万 left out.
        marked = marked[powers == powers.min()]
        larger = bare.max() > 10 * marked.max() or np.median(bare) > 30 * np.median(marked)
        return 0 if larger else None
    # Beside 175cm, 180 is in centimetres; but 1.8 is not.
    alike = marked.min() / 10 <= bare.min() and bare.max() <= 10 * marked.max()
    return int(powers[0]) if alike and (powers == powers[0]).all() else None
