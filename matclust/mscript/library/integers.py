"""Whole numbers: counting, primes and bits."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.library._args import flat, floats, positions
from matclust.mscript.library.elementwise import Ufunc, with_expansion
from matclust.mscript.memory import check_size
from matclust.mscript.values import Value, elements, numel, to_int, to_numeric


def _on_integers(function: Ufunc) -> Ufunc:
    def whole(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        for array in (x, y):
            for fraction in array[array != np.floor(array)][:1]:
                to_int(float(fraction))
        return function(x.astype(np.int64), y.astype(np.int64)).astype(x.dtype)

    return partial(with_expansion, whole)


_FACTORIALS = np.array([*map(math.factorial, range(171)), math.inf], float)


def factorial(x: Value) -> Value:
    return _FACTORIALS[positions(np.minimum(floats(x), 171) + 1)]


def nchoosek(items: Value, size: Value) -> Value:
    k = to_int(size)
    if numel(items) == 1:
        return float(math.comb(to_int(items), k))
    shape = (math.comb(numel(items), k), k)
    check_size(shape)
    places = np.array(list(itertools.combinations(range(numel(items)), k)), np.intp)
    return elements(items).ravel()[places.reshape(shape)]


def perms(items: Value) -> Value:
    n = numel(items)
    check_size((math.factorial(n), n))
    return elements(items).ravel()[np.array(list(itertools.permutations(range(n)[::-1])), np.intp)]


def factor(x: Value) -> Value:
    n, divisor, factors = to_int(x), 2, []
    while divisor * divisor <= n:
        if n % divisor:
            divisor += 1
        else:
            n //= divisor
            factors.append(divisor)
    return np.array([*factors, n], float)


def isprime(x: Value) -> Value:
    numbers = floats(x)
    result = numbers > 1
    for divisor in primes(math.sqrt(numbers.max(initial=0))):
        result &= (numbers % divisor != 0) | (numbers == divisor)
    return result


def primes(limit: Value) -> Value:
    n = max(int(flat(limit).item()), 1)
    check_size((1, n), 1)
    sieve = np.ones(n + 1, bool)
    sieve[:2] = False
    for k in range(2, math.isqrt(n) + 1):
        sieve[k * k :: k] = False
    return np.flatnonzero(sieve).astype(float)


def bitshift(x: Value, count: Value) -> Value:
    """Bits that leave an integer class are lost: they do not saturate it."""
    values, steps = np.broadcast_arrays(to_numeric(x), floats(count).astype(int))
    bits = values if values.dtype.kind in "iu" else values.astype(np.uint64)
    distances = abs(steps).astype(bits.dtype)
    return np.where(steps > 0, bits << distances, bits >> distances).astype(values.dtype)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "gcd": _on_integers(np.gcd),
    "lcm": _on_integers(np.lcm),
    "bitand": _on_integers(np.bitwise_and),
    "bitor": _on_integers(np.bitwise_or),
    "bitxor": _on_integers(np.bitwise_xor),
    "bitget": _on_integers(lambda x, bit: x >> (bit - 1) & 1),
    "combntns": nchoosek,
}
