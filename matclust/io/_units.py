"""A column whose numbers are written in different units, such as 3720, 1.2万 and 3.5亿."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from matclust.io._cells import CURRENCIES, parse_number

# Powers of ten. Most of these are also sizes, seats and terms, so they count only among numbers.
_POWERS = {"k": 3, "K": 3, "w": 4, "W": 4, "M": 6, "B": 9, "千": 3, "万亿": 12, "万": 4, "亿": 8}
_MULTIPLE = "|".join(_POWERS)


def abbreviated(cell: Any, decimal: str) -> tuple[float, str] | None:
    """The number and the multiple in text such as 1.2k."""
    parts = isinstance(cell, str) and re.fullmatch(rf"([\d.,]+) ?({_MULTIPLE})", cell)
    found = parts and parse_number(parts[1], decimal)
    return (found.value, parts[2]) if parts and found else None


def reconcile(numbers: np.ndarray, units: Mapping[int, str], cells: np.ndarray) -> list[int]:
    """Put `numbers` in the smallest of their `units`, which go by row. Gives the rows in doubt."""
    counts = Counter(units.values())
    usual = counts.most_common(1)[0][0]
    scales = {unit: _scale(unit) for unit in counts}
    marked = np.fromiter(units, np.int64, len(units))
    bare = np.setdiff1d(np.flatnonzero(np.abs(numbers) > 0), marked).tolist()
    if usual in CURRENCIES:
        bare = []
    elif usual == "%":  # A sheet's own percentages are fractions already.
        bare = [row for row in bare if isinstance(cells[row], str) or abs(numbers[row]) > 1]
    if len(counts) == 1 and not bare:
        return []
    if len({base for base, _ in scales.values()} - {""}) <= 1:
        powers = np.array([scales[unit][1] for unit in units.values()])
        least = int(powers.min())
        smallest = numbers[marked[powers == least]]
        if not bare or _lack_no_factor(numbers[bare], smallest, least, usual):
            shifts = powers if bare else powers - least
            for row, power in zip(units, shifts.tolist(), strict=True):
                # As if it had been typed in full: 1.1万 is exactly 11000.
                numbers[row] = float(Decimal(str(numbers[row])).scaleb(power))
            return []
    if len(bare) >= counts[usual]:
        return list(units)
    return bare + [row for row, unit in units.items() if unit != usual]


def _scale(unit: str) -> tuple[str, int]:
    """What a unit is a multiple of, and the power of ten.

    >>> _scale("万元"), _scale("k"), _scale("kg")
    (('元', 4), ('', 3), ('kg', 0))
    """
    found = re.fullmatch(f"({_MULTIPLE})(|美?元|人|吨)", unit)
    return (found[2], _POWERS[found[1]]) if found else (unit, 0)


def _lack_no_factor(bare: np.ndarray, marked: np.ndarray, power: int, unit: str) -> bool:
    """Whether the sizes of numbers with no unit show that they lack no factor."""
    bare, marked = np.abs(bare), np.abs(marked)
    if power:  # Beside 3万, 3720 is itself; but 2.5 may have had its 万 left out.
        return bool(bare.max() > 10 * marked.max() or np.median(bare) > 30 * np.median(marked))
    # Beside 175cm, 180 is in centimetres; but 1.8 is not.
    alike = marked.min() / 10 <= bare.min() and bare.max() <= 10 * marked.max()
    return bool(alike and unit not in ("%", "‰"))
