"""The kinds of data that jobs are timed on."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

Draw = np.random.Generator


def _mixture(draw: Draw, n: int, p: int, groups: int) -> np.ndarray:
    centres = draw.normal(scale=4, size=(groups, p))
    return centres[draw.integers(groups, size=n)] + draw.normal(size=(n, p))


def _duplicates(draw: Draw, n: int, p: int, groups: int) -> np.ndarray:
    half = _mixture(draw, (n + 1) // 2, p, groups)
    return draw.permutation(np.vstack([half, half])[:n])


def _chain(draw: Draw, n: int, p: int, groups: int) -> np.ndarray:
    """Points on a line whose gaps keep growing, so that only one pair is mutually nearest."""
    return draw.permutation(np.outer(np.cumsum(1 + np.arange(n) / n), draw.uniform(0.5, 1, p)))


_KINDS: dict[str, Callable[[Draw, int, int, int], np.ndarray]] = {
    "mixture": _mixture,
    "uniform": lambda draw, n, p, groups: draw.random((n, p)),
    "ratings": lambda draw, n, p, groups: draw.integers(1, 6, (n, p)).astype(float),
    "rounded": lambda draw, n, p, groups: _mixture(draw, n, p, groups).round(1),
    "duplicates": _duplicates,
    "chain": _chain,
    "scores": lambda draw, n, p, groups: draw.normal(70, 12, (n, p)).round(),
    "even line": lambda draw, n, p, groups: np.outer(np.arange(n), np.ones(p)),
    "binary": lambda draw, n, p, groups: (_mixture(draw, n, p, groups) > 0).astype(float),
}
SMOOTH = ("mixture", "uniform")


def rows(kind: str, n: int, p: int, groups: int = 10, seed: int = 0) -> np.ndarray:
    """An n-by-p table of the given kind."""
    return _KINDS[kind](np.random.default_rng(seed), n, p, groups)
