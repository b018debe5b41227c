"""Numbers as the cells of a report's tables."""

from __future__ import annotations

import math
from collections.abc import Iterable

from matclust.report.blocks import Number


def figures(values: Iterable[float], digits: int = 4) -> list[str]:
    """Numbers that line up, with `digits` figures in the largest. NaN and Inf are dashes.

    >>> figures([132.25, 4.5, float("nan")]), figures([-0.00001, 1]), figures([2e-9])
    (['132.2', '4.5', '–'], ['0.000', '1.000'], ['2e-09'])
    """
    values = list(values)
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0) or 1
    spec = f"z.{max(digits - 1 - math.floor(math.log10(largest)), 0)}f"
    if not 1e-4 <= largest < 1e15:
        spec = f"z.{digits}g"
    return [Number(format(v, spec), v) if math.isfinite(v) else "–" for v in values]


def fixed(value: float, places: int = 3) -> str:
    """A score of the order of 1. NaN is a dash."""
    return "–" if math.isnan(value) else Number(f"{value:z.{places}f}", value)


def count(value: int) -> str:
    """A whole number."""
    return Number(f"{value:,}", value)


def percent(share: float) -> str:
    """A share of a whole."""
    return Number(f"{share:.1%}", share)
