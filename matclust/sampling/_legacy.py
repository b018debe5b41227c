"""The generators that `rand('seed', s)`, `rand('state', s)` and their like select.

'seed' is Park and Miller's (1988) minimal standard generator, with the polar method for normal
values. 'state' is a subtract-with-borrow generator (Marsaglia and Zaman 1991), masked by xorshift.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._runtime.jit import helper, kernel
from matclust.errors import warn
from matclust.sampling._twister import Twister

_MODULUS = (1 << 31) - 1
_MULTIPLIER = 16807

# The layout of the subtract-with-borrow state: 32 lagged values, then these.
_BORROW, _INDEX, _XORSHIFT = 32, 33, 34


class ParkMiller:
    """x = 16807 x mod (2^31 - 1). The state is x."""

    def __init__(self, seed: int) -> None:
        seed = min(seed, _MODULUS - 1)
        # The low 15 bits and the high 15 change places.
        self._x = ((seed & 0x7FFF) << 16 | seed & 0x8000 | seed >> 16) or 1144108930

    def get_state(self) -> int:
        """The seed that resumes the sequence here."""
        return (self._x & 0x7FFF) << 16 | self._x & 0x8000 | self._x >> 16

    def uniforms(self, count: int) -> np.ndarray:
        values = np.array([self._x * _MULTIPLIER % _MODULUS], np.int64)
        while len(values) < count:
            jump = pow(_MULTIPLIER, len(values), _MODULUS)
            values = np.append(values, values * jump % _MODULUS)
        self._x = self._x * pow(_MULTIPLIER, count, _MODULUS) % _MODULUS
        return values[:count] / _MODULUS

    def normals(self, most: int) -> np.ndarray:
        """Up to `most` values, from as many pairs of uniforms."""
        u, v = (2 * self.uniforms(2 * most) - 1).reshape(-1, 2).T
        square = u * u + v * v
        u, square = u[square <= 1], square[square <= 1]
        return u * np.sqrt(-2 * np.log(square) / square)


@helper
def _xorshift(word: int) -> int:
    word ^= (word << 13) & 0xFFFFFFFF
    word ^= word >> 17
    return word ^ (word << 5) & 0xFFFFFFFF


@kernel
def _subtract_with_borrow(state: np.ndarray, fractions: np.ndarray, masks: np.ndarray) -> None:
    """Draw 53-bit fractions, and the masks for their mantissas."""
    for draw in range(len(fractions)):
        index, word = state[_INDEX], state[_XORSHIFT]
        x = state[(index + 20) & 31] - state[(index + 5) & 31] - state[_BORROW]
        state[_BORROW] = x < 0
        fractions[draw] = state[index] = x & ((1 << 53) - 1)
        state[_INDEX], state[_XORSHIFT] = (index + 1) & 31, _xorshift(word)
        masks[draw] = (state[_XORSHIFT] & 0xFFFFF) << 32 | word


class SubtractWithBorrow:
    """The uniform generator of MATLAB 5. The state is 35 whole numbers."""

    def __init__(self, seed: int) -> None:
        word = first_word = seed or 1 << 31
        lagged = [0] * 32
        for index in range(32):
            for _ in range(53):
                word = _xorshift(word)
                lagged[index] = lagged[index] << 1 | (word >> 19) & 1
        self._state = np.array([*lagged, 0, 0, first_word], np.int64)

    def get_state(self) -> np.ndarray:
        return self._state.astype(np.float64)

    def set_state(self, state: np.ndarray) -> None:
        """Raises ValueError for what `get_state` cannot have given."""
        limits = [*[1 << 53] * 32, 2, 32, 1 << 32]
        if len(state) != len(limits) or not ((state >= 0) & (state < limits)).all():
            raise ValueError
        self._state = state.astype(np.int64)

    def uniforms(self, count: int) -> np.ndarray:
        fractions, masks = np.empty((2, count), np.int64)
        _subtract_with_borrow(self._state, fractions, masks)
        return ((fractions * 2.0**-53).view(np.int64) ^ masks).view(np.float64)


class SubstituteNormals(Twister):
    """Stands in for the normal generator of MATLAB 5, whose tables are not published."""

    _warned = False

    def normals(self, count: int) -> np.ndarray:
        if not self._warned:
            self._warned = True
            warn(
                "matclust:rng:NumbersDiffer",
                "After an old seeding form, MATLAB's randn uses its 'state' generator, which "
                "matclust lacks. These normal values repeat, but are not MATLAB's. For the same "
                "numbers in both, write rng(seed), or randn('seed', seed).",
            )
        return super().normals(count)


GENERATORS: dict[str, dict[str, Any]] = {
    "rand": {"seed": ParkMiller, "state": SubtractWithBorrow, "twister": Twister},
    "randn": {"seed": ParkMiller, "state": SubstituteNormals},
}
