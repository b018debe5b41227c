"""How far a value may lie from MATLAB's and still be the same: the one place that decides."""

from __future__ import annotations

import numpy as np

# As shares of a value, and of the typical value in its column. The second allows for a result
# near 0 that is the difference of larger ones.
_DOUBLE = 1e-10, 1e-12
_SINGLE = 4e-6, 4e-6
_MOST_TYPICAL = 1000  # So that huge values never hide a change in a small one beside them.
_BLOCK = 1 << 16


def as_table(array: np.ndarray) -> np.ndarray:
    """Doubles in two dimensions. Any vector is a column, and pages stand side by side."""
    array = np.asarray(array, np.float64).squeeze()
    if array.ndim > 2:
        return np.asfortranarray(array).reshape(
            len(array), int(np.prod(array.shape[1:])), order="F"
        )
    return array.reshape(-1, 1) if array.ndim < 2 else array


def is_whole(values: np.ndarray) -> bool:
    """Whether there are only whole numbers, and NaN."""
    return all(
        bool((((part == np.rint(part)) & ~np.isinf(part)) | np.isnan(part)).all())
        for part in (values.flat[:64], values)
    )


def is_round(values: np.ndarray) -> bool:
    """Whether no value has more than three decimals. Such values often agree by chance."""
    return bool(np.allclose(values, values.round(3), 0, 1e-7, equal_nan=True))


def is_square_form(table: np.ndarray) -> bool:
    """Whether `table` is square, with a diagonal of zeros."""
    return table.shape[0] == table.shape[1] > 1 and not table.diagonal().any()


class Reference:
    """MATLAB's values as a table. `slack` is the room that printing left around each."""

    def __init__(
        self, values: np.ndarray, slack: np.ndarray | None = None, single: bool = False
    ) -> None:
        self.single = single or values.dtype == np.float32
        self.values = as_table(values)
        self.printed = slack is not None and bool(slack.any())
        self.slack = np.broadcast_to(0.0 if slack is None else as_table(slack), self.values.shape)
        self._own, shared = _SINGLE if self.single else _DOUBLE
        sample = np.abs(self.values[:: len(self.values) // 256 + 1])
        sizes = np.sort(np.where(sample > 0, sample, np.inf), axis=0)
        middle = np.maximum(np.isfinite(sizes).sum(axis=0, keepdims=True) - 1, 0) // 2
        typical = np.take_along_axis(sizes, middle, 0) if len(sizes) else np.zeros(1)
        self._floor = shared * np.minimum(np.nan_to_num(typical, posinf=0), _MOST_TYPICAL)
        limit = 2.0 ** (24 if self.single else 53)
        self._counts = ~((sample != np.rint(sample)) | (sample > limit)).any(axis=0)

    def room(self, rows: slice | int = slice(None)) -> np.ndarray:
        """How far a value may be from each of those in `rows`."""
        sizes = np.nan_to_num(np.abs(self.values[rows]), posinf=0)
        return self.slack[rows] + self._own * sizes + self._floor

    def wrong(self, other: np.ndarray, rows: slice | int = slice(None)) -> np.ndarray:
        """Which of `other` are not the values in `rows`. Whole numbers get no room for rounding."""
        own = self.values[rows]
        with np.errstate(invalid="ignore", over="ignore"):
            room = self.room(rows)
            if self._counts.any():
                exact = self._counts & (other == np.rint(other)) & (self.slack[rows] == 0)
                room = np.where(exact, 0, room)
            near = np.abs(other - own) <= room
        return ~(near | (other == own) | (np.isnan(other) & np.isnan(own)))

    def first_wrong(self, other: np.ndarray) -> tuple[int, int] | None:
        """The first row and column at which a table of the same shape differs."""
        step = _BLOCK // max(self.values.shape[1], 1) + 1
        for start in range(0, len(other), step):
            rows = slice(start, start + step)
            if (other[rows] == self.values[rows]).all():
                continue
            if len(places := np.argwhere(self.wrong(other[rows], rows))):
                return start + int(places[0, 0]), int(places[0, 1])
        return None

    def fits(self, other: np.ndarray) -> bool:
        """Whether a table holds these values."""
        return other.shape == self.values.shape and self.first_wrong(other) is None
