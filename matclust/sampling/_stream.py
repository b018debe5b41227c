"""MATLAB's global random stream, which every draw shares.

It is one Mersenne Twister, until an old seeding form gives `rand` and `randn` a generator each.
A lock is held while drawing, so that a call takes one unbroken stretch of the stream.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from copy import deepcopy
from functools import cache
from typing import Any

import numpy as np

from matclust.sampling._selection import sequential_sample
from matclust.sampling._twister import Twister

_DEFAULT_SEED = 5489  # What MATLAB's seed 0 stands for.
_CHUNK = 1 << 15  # Draws worked on at once: they stay in the cache, and Ctrl-C is heard.

_lock = threading.Lock()
_seed = 0
_legacy: dict[str, Any] = {}  # In legacy mode, the generators of "rand" and "randn".


@cache
def _twister() -> Twister:
    return Twister(_DEFAULT_SEED)


def _generator(function: str) -> Any:
    return _legacy[function] if _legacy else _twister()


def seed(number: int) -> None:
    """Restart the twister from a seed below 2^32, and leave legacy mode."""
    global _seed
    with _lock:
        _twister().seed(number or _DEFAULT_SEED)
        _seed = number
        _legacy.clear()


def get_state() -> tuple[int, Any]:
    """The seed and the twister's state; in legacy mode, copies of the generators for a state."""
    with _lock:
        return _seed, deepcopy(_legacy) or _twister().get_state()


def set_state(number: int, state: Any) -> None:
    """Go back to what `get_state` gave. Raises ValueError for anything else."""
    global _seed
    with _lock:
        if isinstance(state, dict):
            _legacy.update(deepcopy(state))
        else:
            _twister().set_state(state)
            _legacy.clear()
        _seed = number


def current_generator(function: str) -> Any:
    """The generator behind "rand" or "randn"."""
    with _lock:
        return _generator(function)


def set_legacy_generator(function: str, generator: Any) -> None:
    """Enter legacy mode, with this generator for "rand" or "randn"."""
    from matclust.sampling._legacy import SubstituteNormals

    with _lock:
        if not _legacy:
            _legacy.update(rand=_twister(), randn=SubstituteNormals(0))
        _legacy[function] = generator


def _fill(count: int, draw: Callable[[int], np.ndarray]) -> np.ndarray:
    """`count` values from `draw`, which gives as many as it is asked for, or fewer."""
    first = draw(min(count, _CHUNK))
    if len(first) == count:
        return first
    values = np.empty(count)
    filled = len(first)
    values[:filled] = first
    while filled < count:
        chunk = draw(min(count - filled, _CHUNK))
        values[filled : filled + len(chunk)] = chunk
        filled += len(chunk)
    return values


def uniforms(count: int) -> np.ndarray:
    """The next `count` numbers in (0, 1)."""
    with _lock:
        return _fill(count, _generator("rand").uniforms)


def normals(count: int) -> np.ndarray:
    """The next `count` standard normal values."""
    with _lock:
        return _fill(count, _generator("randn").normals)


def uniform() -> float:
    """The next number in (0, 1)."""
    with _lock:
        return _generator("rand").uniforms(1).item()


def normal() -> float:
    """The next standard normal value."""
    return normals(1).item()


def integers(n: int, count: int) -> np.ndarray:
    """`count` whole numbers below `n`, with replacement."""
    values = uniforms(count)
    values *= n
    return values.astype(np.int64)


def permutation(n: int) -> np.ndarray:
    """The numbers below `n` in random order: the positions that sort n uniforms."""
    draws = uniforms(n)
    if n < 500:
        return np.argsort(draws, kind="stable")
    # Sorting is far quicker than argsort, so each draw's position goes into its lowest bits.
    bits = n.bit_length()
    keys = (draws * 2.0 ** (63 - bits)).astype(np.int64)
    keys <<= bits
    keys |= np.arange(n)
    keys.sort()
    order = keys & ((1 << bits) - 1)
    # Draws that differ only in the bits that were given up are sorted again in full.
    keys >>= bits
    tied = np.flatnonzero(keys[1:] == keys[:-1])
    tied = np.union1d(tied, tied + 1)
    order[tied] = order[tied[np.argsort(draws[order[tied]], kind="stable")]]
    return order


def sample(n: int, k: int) -> np.ndarray:
    """`k` different numbers below `n`, as `randperm(n, k)` draws them. It takes 2k uniforms."""
    chosen = np.zeros(k, np.int64)
    visited = 0
    with _lock:
        for start in range(0, k, _CHUNK):
            draws = _generator("rand").uniforms(2 * min(_CHUNK, k - start))
            visited = sequential_sample(draws, n, visited, start, chosen)
    return chosen


def _reset_lock() -> None:
    global _lock
    _lock = threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_reset_lock)
