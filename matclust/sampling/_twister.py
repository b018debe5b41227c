"""MATLAB's default generator: the Mersenne Twister, with a ziggurat for normal values.

The twister is Matsumoto and Nishimura's (1998). NumPy has it too, but a kernel cannot draw from
that one. The ziggurat is Marsaglia and Tsang's (2000), with 256 layers.
"""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from matclust._runtime.jit import helper, inlined, kernel

_WORDS, _LAG = 624, 397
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


@kernel
def _seed(state: np.ndarray, seed: int) -> None:
    for at in range(_WORDS):
        state[at] = seed
        seed = (1812433253 * (seed ^ seed >> 30) + at + 1) & 0xFFFFFFFF
    state[_WORDS] = _WORDS


@inlined
def _mixed(word: int, following: int, lagged: int) -> int:
    joined = word & 0x80000000 | following & 0x7FFFFFFF
    return lagged ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF


@helper
def _twist(state: np.ndarray) -> None:
    for at in range(_WORDS - _LAG):
        state[at] = _mixed(state[at], state[at + 1], state[at + _LAG])
    for at in range(_WORDS - _LAG, _WORDS - 1):
        state[at] = _mixed(state[at], state[at + 1], state[at + _LAG - _WORDS])
    state[_WORDS - 1] = _mixed(state[_WORDS - 1], state[0], state[_LAG - 1])


@inlined
def _next_word(state: np.ndarray) -> int:
    at = np.int64(state[_WORDS])
    if at == _WORDS:
        _twist(state)
        at = np.int64(0)
    state[_WORDS] = at + 1
    word = int(state[np.uint64(at)])
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


@helper
def _next_uniform(state: np.ndarray) -> float:
    high = _next_word(state) >> 5
    return (high << 26 | _next_word(state) >> 6) * 2.0**-53


@inlined
def _next_normal(state: np.ndarray, widths: np.ndarray) -> float:
    while True:
        a = _next_word(state)
        b = _next_word(state)
        layer = (b >> 24) + 1
        z = (((a >> 3) << 24 | b & 0xFFFFFF) * 2.0**-52 - 1) * widths[layer]
        if abs(z) <= widths[layer - 1]:
            return z
        while layer == _LAYERS:  # In the tail.
            excess = -math.log(_next_uniform(state)) / _TAIL_START
            if -2 * math.log(_next_uniform(state)) > excess * excess:
                return math.copysign(_TAIL_START + excess, z)
        low, high = _density(widths[layer]), _density(widths[layer - 1])
        if low + _next_uniform(state) * (high - low) < _density(z):  # In the wedge under the curve.
            return z


@kernel
def _fill_uniforms(state: np.ndarray, out: np.ndarray) -> None:
    for at in range(len(out)):
        out[at] = _next_uniform(state)


@kernel
def _fill_normals(state: np.ndarray, widths: np.ndarray, out: np.ndarray) -> None:
    for at in range(len(out)):
        out[at] = _next_normal(state, widths)


class Twister:
    """MT19937. Its state is 624 words, followed by the position reached among them."""

    def __init__(self, seed: int) -> None:
        self._state = np.empty(_WORDS + 1, np.int64)
        self.seed(seed)

    def seed(self, seed: int) -> None:
        _seed(self._state, seed)

    def get_state(self) -> np.ndarray:
        return self._state.astype(np.uint32)

    def set_state(self, state: np.ndarray) -> None:
        """Raises ValueError for what `get_state` cannot have given."""
        # Of the first word only the top bit is used, and a state of zeros stays zero for ever.
        in_range = ((state >= 0) & (state < 1 << 32) & (state == np.floor(state))).all()
        if len(state) != _WORDS + 1 or not in_range or state[-1] > _WORDS or not state[1:-1].any():
            raise ValueError
        self._state = state.astype(np.int64)

    def uniforms(self, count: int) -> np.ndarray:
        values = np.empty(count)
        _fill_uniforms(self._state, values)
        return values

    def normals(self, count: int) -> np.ndarray:
        values = np.empty(count)
        _fill_normals(self._state, _layer_widths(), values)
        return values
