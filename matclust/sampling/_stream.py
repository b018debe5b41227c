"""MATLAB's global random stream: one Mersenne Twister that every draw shares.

Each function holds a lock, so a call takes one unbroken stretch of the stream.
"""

from __future__ import annotations

import math
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from matclust.sampling import _selection as sampling

_DEFAULT_SEED = 5489  # What MATLAB's seed 0 stands for.
_PIECE = 1 << 15  # Draws worked on at once: they stay in the cache, and Ctrl-C is heard.
_LAYERS = 256
_TAIL = 3.6541528853610088  # Where the ziggurat's lowest layer ends.

_lock = threading.Lock()
_seed = 0


@cache
def _twister() -> tuple[Any, Any]:
    """NumPy's generator, and the source of its raw 32-bit words."""
    words = np.random.MT19937(0)
    generator = np.random.RandomState(words)
    generator.seed(_DEFAULT_SEED)
    return generator, words


def start(seed: int) -> None:
    """Begin the stream that `seed`, below 2^32, names."""
    global _seed
    with _lock:
        _twister()[0].seed(seed or _DEFAULT_SEED)
        _seed = seed


def saved() -> tuple[int, np.ndarray]:
    """The seed, and the state: 624 words, then the place reached among them."""
    with _lock:
        state = _twister()[1].state["state"]
        return _seed, np.append(state["key"], np.uint32(state["pos"]))


def restore(seed: int, state: np.ndarray) -> None:
    """Go back to what `saved` gave."""
    global _seed
    with _lock:
        _twister()[0].set_state(("MT19937", state[:-1], int(state[-1])))
        _seed = seed


def uniform() -> float:
    """The next number in (0, 1)."""
    with _lock:
        return _twister()[0].random_sample()


def uniforms(count: int) -> np.ndarray:
    """The next `count` numbers in (0, 1)."""
    with _lock:
        draw = _twister()[0].random_sample
        if count <= _PIECE:
            return draw(count)
        values = np.empty(count)
        for first in range(0, count, _PIECE):
            values[first : first + _PIECE] = draw(min(_PIECE, count - first))
        return values


def permutation(n: int) -> np.ndarray:
    """The numbers below `n` in random order."""
    draws = uniforms(n)
    if n < 500:
        return np.argsort(draws, kind="stable")
    # Sorting is far quicker than argsort, so each draw's place goes into its lowest bits.
    bits = n.bit_length()
    keys = (draws * 2.0 ** (63 - bits)).astype(np.int64)
    keys <<= bits
    keys |= np.arange(n)
    keys.sort()
    order = keys & ((1 << bits) - 1)
    keys >>= bits
    alike = np.flatnonzero(keys[1:] == keys[:-1])
    alike = np.union1d(alike, alike + 1)
    order[alike] = order[alike[np.argsort(draws[order[alike]], kind="stable")]]
    return order


def sample(n: int, k: int) -> np.ndarray:
    """`k` different numbers below `n`, in random order. It takes 2k uniforms."""
    chosen = np.zeros(k, np.int64)
    choose = sampling.choose
    passed = 0
    with _lock:
        for first in range(0, k, _PIECE):
            draws = _twister()[0].random_sample(2 * min(_PIECE, k - first))
            passed = choose(draws, n, passed, first, chosen)
    return chosen


def _density(x: float) -> float:
    return math.exp(-0.5 * x * x)


@cache
def _edges() -> list[float]:
    """The half-widths of the ziggurat's layers, from the peak down."""
    area = _TAIL * _density(_TAIL) + math.sqrt(math.pi / 2) * math.erfc(_TAIL / math.sqrt(2))
    edges = [area / _density(_TAIL), _TAIL]
    while len(edges) < _LAYERS:
        edges.append(math.sqrt(-2 * math.log(area / edges[-1] + _density(edges[-1]))))
    return [0.0, *reversed(edges)]


def _attempt(a: Any, b: Any, edges: Any) -> tuple[Any, Any, Any]:
    """From two words, or arrays of them: a point, its layer, and whether it is surely kept."""
    layer = (b >> 24) + 1
    z = (((a >> 3) << 24 | b & 0xFFFFFF) * 2.0**-52 - 1) * edges[layer]
    return z, layer, abs(z) <= edges[layer - 1]


def _settle(z: float, layer: int, draw: Callable[[], float]) -> float:
    """The value of an attempt that fell near the curve or in the tail; NaN if it is rejected."""
    if layer < _LAYERS:
        low, high = _density(_edges()[layer]), _density(_edges()[layer - 1])
        return z if low + draw() * (high - low) < _density(z) else math.nan
    while True:
        beyond = -math.log(draw()) / _TAIL
        if -2 * math.log(draw()) > beyond * beyond:
            return math.copysign(_TAIL + beyond, z)


def _next_normal() -> float:
    generator, words = _twister()
    while True:
        z, layer, kept = _attempt(words.random_raw(), words.random_raw(), _edges())
        if kept or not math.isnan(z := _settle(z, layer, generator.random_sample)):
            return z


def _some_normals(most: int) -> np.ndarray:
    """Up to `most` values. Each takes a pair of words or more, so no word is drawn too soon."""
    generator, source = _twister()
    words = source.random_raw(2 * most).view(np.int64)
    z, layer, kept = _attempt(words[0::2], words[1::2], np.array(_edges()))
    used = 0

    def draw() -> float:
        nonlocal used
        if used == most:
            return generator.random_sample()
        z[used] = math.nan  # This pair makes a uniform, not an attempt.
        used += 1
        return ((words.item(2 * used - 2) >> 5) * 2**26 + (words.item(2 * used - 1) >> 6)) / 2**53

    for place in np.flatnonzero(~kept).tolist():
        if place >= used:
            used = place + 1
            z[place] = _settle(z.item(place), layer.item(place), draw)
    return z[z == z]


def normal() -> float:
    """The next standard normal value."""
    with _lock:
        return _next_normal()


def normals(count: int) -> np.ndarray:
    """The next `count` standard normal values."""
    values, made = np.empty(count), 0
    with _lock:
        while count - made > 16:
            some = _some_normals(min(count - made, _PIECE))
            values[made : made + len(some)] = some
            made += len(some)
        values[made:] = [_next_normal() for _ in range(count - made)]
    return values


def _unlock() -> None:
    global _lock
    _lock = threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_unlock)
