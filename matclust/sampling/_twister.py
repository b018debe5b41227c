"""MATLAB's default generator: the Mersenne Twister, with a ziggurat for normal values.

The ziggurat is that of Marsaglia and Tsang (2000), with 256 layers.
"""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from matclust._runtime.jit import helper, kernel

_LAYERS = 256
_TAIL_START = 3.6541528853610088


@helper
def _density(x: float) -> float:
    return math.exp(-0.5 * x * x)


@cache
def _layer_widths() -> np.ndarray:
    """The half-widths of the ziggurat's layers, from the peak down."""
    tail_area = math.sqrt(math.pi / 2) * math.erfc(_TAIL_START / math.sqrt(2))
    area = _TAIL_START * _density(_TAIL_START) + tail_area
    widths = [area / _density(_TAIL_START), _TAIL_START]
    while len(widths) < _LAYERS:
        widths.append(math.sqrt(-2 * math.log(area / widths[-1] + _density(widths[-1]))))
    return np.array([0.0, *reversed(widths)])


@helper
def _uniform(words: np.ndarray, at: int) -> float:
    return ((words[at] >> 5) * 2**26 + (words[at + 1] >> 6)) / 2**53


@kernel
def _ziggurat(words: np.ndarray, widths: np.ndarray, out: np.ndarray) -> tuple[int, int]:
    """Turn 32-bit words into normal values. Returns how many values, and how many words used.

    An attempt that runs out of words uses none.
    """
    count = used = 0
    while used < len(words):
        a, b, at = words[used], words[used + 1], used + 2
        layer = (b >> 24) + 1
        z = (((a >> 3) << 24 | b & 0xFFFFFF) * 2.0**-52 - 1) * widths[layer]
        accepted = abs(z) <= widths[layer - 1]
        if not accepted and layer < _LAYERS:  # In the wedge under the curve, or above it.
            if at + 2 > len(words):
                break
            low, high = _density(widths[layer]), _density(widths[layer - 1])
            accepted = low + _uniform(words, at) * (high - low) < _density(z)
            at += 2
        while not accepted and layer == _LAYERS:  # In the tail.
            if at + 4 > len(words):
                return count, used
            excess = -math.log(_uniform(words, at)) / _TAIL_START
            accepted = -2 * math.log(_uniform(words, at + 2)) > excess * excess
            z = math.copysign(_TAIL_START + excess, z)
            at += 4
        out[count] = z
        count, used = count + accepted, at
    return count, used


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
        self._doubles.set_state(("MT19937", state[:-1].astype(np.uint32), int(state[-1]), 0, 0.0))

    def uniforms(self, count: int) -> np.ndarray:
        return self._doubles.random_sample(count)

    def normals(self, count: int) -> np.ndarray:
        # Each value takes two words or more, so none is drawn before it is needed.
        values = np.empty(count)
        words = self._words.random_raw(2 * count).view(np.int64)
        filled, used = _ziggurat(words, _layer_widths(), values)
        while filled < count:
            fresh = self._words.random_raw(2 * (count - filled)).view(np.int64)
            words = np.append(words[used:], fresh)
            made, used = _ziggurat(words, _layer_widths(), values[filled:])
            filled += made
        return values
