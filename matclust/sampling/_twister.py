"""MATLAB's default generator: the Mersenne Twister, with a ziggurat for normal values.

The ziggurat is that of Marsaglia and Tsang (2000), with 256 layers.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

_LAYERS = 256
_TAIL_START = 3.6541528853610088
_SMALLEST_BATCH = 16  # Fewer normal values than this are quicker to draw one by one.


def _density(x: float) -> float:
    return math.exp(-0.5 * x * x)


@cache
def _layer_widths() -> list[float]:
    """The half-widths of the ziggurat's layers, from the peak down."""
    tail_area = math.sqrt(math.pi / 2) * math.erfc(_TAIL_START / math.sqrt(2))
    area = _TAIL_START * _density(_TAIL_START) + tail_area
    widths = [area / _density(_TAIL_START), _TAIL_START]
    while len(widths) < _LAYERS:
        widths.append(math.sqrt(-2 * math.log(area / widths[-1] + _density(widths[-1]))))
    return [0.0, *reversed(widths)]


def _propose(a: Any, b: Any, widths: Any) -> tuple[Any, Any, Any]:
    """From two words, or arrays of them: a candidate, its layer, and whether it is accepted."""
    layer = (b >> 24) + 1
    z = (((a >> 3) << 24 | b & 0xFFFFFF) * 2.0**-52 - 1) * widths[layer]
    return z, layer, abs(z) <= widths[layer - 1]


def _wedge_or_tail(z: float, layer: int, uniform: Callable[[], float]) -> float:
    """The value of a candidate that fell near the curve or in the tail; NaN if it is rejected."""
    if layer < _LAYERS:
        low, high = _density(_layer_widths()[layer]), _density(_layer_widths()[layer - 1])
        return z if low + uniform() * (high - low) < _density(z) else math.nan
    while True:
        excess = -math.log(uniform()) / _TAIL_START
        if -2 * math.log(uniform()) > excess * excess:
            return math.copysign(_TAIL_START + excess, z)


class Twister:
    """MT19937. Its state is 624 words, followed by the position reached among them."""

    STATE_LENGTH = 625

    def __init__(self, seed: int) -> None:
        self._words = np.random.MT19937(0)
        self._doubles = np.random.RandomState(self._words)
        self.seed(seed)

    def seed(self, seed: int) -> None:
        self._doubles.seed(seed)

    def get_state(self) -> np.ndarray:
        state = self._words.state["state"]
        return np.append(state["key"], np.uint32(state["pos"]))

    def set_state(self, state: np.ndarray) -> None:
        """Raises ValueError for what `get_state` cannot have given."""
        # Of the first word only the top bit is used, and a state of zeros stays zero for ever.
        in_range = ((state >= 0) & (state < 1 << 32) & (state == np.floor(state))).all()
        if len(state) != self.STATE_LENGTH or not in_range or state[-1] > 624:
            raise ValueError
        if not state[1:-1].any():
            raise ValueError
        self._doubles.set_state(("MT19937", state[:-1].astype(np.uint32), int(state[-1])))

    def uniforms(self, count: int) -> np.ndarray:
        return self._doubles.random_sample(count)

    def normals(self, most: int) -> np.ndarray:
        """Up to `most` values. Each takes a pair of words or more, so none is drawn too soon."""
        if most <= _SMALLEST_BATCH:
            return np.array([self._normal() for _ in range(most)])
        words = self._words.random_raw(2 * most).view(np.int64)
        z, layer, accepted = _propose(words[0::2], words[1::2], np.array(_layer_widths()))
        used = 0

        def uniform() -> float:
            nonlocal used
            if used == most:
                return self._doubles.random_sample()
            z[used] = math.nan  # This pair of words makes a uniform, not a candidate.
            high, low = words.item(2 * used) >> 5, words.item(2 * used + 1) >> 6
            used += 1
            return (high * 2**26 + low) / 2**53

        for index in np.flatnonzero(~accepted).tolist():
            if index >= used:
                used = index + 1
                z[index] = _wedge_or_tail(z.item(index), layer.item(index), uniform)
        return z[~np.isnan(z)]

    def _normal(self) -> float:
        word = self._words.random_raw
        while True:
            z, layer, accepted = _propose(word(), word(), _layer_widths())
            if not accepted:
                z = _wedge_or_tail(z, layer, self._doubles.random_sample)
            if not math.isnan(z):
                return z
