"""rng, rand, randn, randi and randperm."""

from __future__ import annotations

import time
from collections.abc import Mapping
from math import prod
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import shown, whole_number
from matclust._compat.sizes import FLOAT_CLASSES, REAL_CLASSES, size_and_class
from matclust._runtime.resources import require_memory
from matclust.errors import InputError, InputTypeError
from matclust.sampling import _stream as stream

OPTIONS = Options("rand, randn or randi", "like")

_SEED_WORDS = Choices.of(
    "The seed of rng", "MATLAB:rng:badFirstOpt", "default", "shuffle", "twister"
)
_BAD_SEED = "MATLAB:rng:badSeed"
_EXACT = 1 << 53  # Every whole number below this is a double.


class Settings(NamedTuple):
    """What `rng` returns and takes back."""

    Type: str
    Seed: int
    State: np.ndarray

    def __repr__(self) -> str:
        return f"Settings(Type={self.Type!r}, Seed={self.Seed}, State=<625 uint32>)"


def rng(seed: Any = None, generator: Any = None, *, nargout: int | None = None) -> Any:
    """Seed, save or restore the stream that rand, randn, randi, randperm and kmeans share.

        rng(seed)    rng(seed, 'twister')    rng('default')    rng('shuffle')
        s = rng()    rng(s)                  old = rng(seed)

    seed is a whole number below 2^32; 'default', which is seed 0 and where every Python process
    starts; 'shuffle', a seed from the clock; or saved settings. generator can only be 'twister',
    MATLAB's default. The output is the settings before the call: Type, Seed and State.

    Write `s = rng()` with its brackets. NumPy's own random state is neither read nor changed.

    >>> rng(1)
    >>> s = rng()
    >>> first = rand()
    >>> rng(s)
    >>> round(first, 4), rand() == first
    (0.417, True)
    """
    wanted = outputs("rng", 1, nargout)
    if generator is not None:
        _check_generator(generator)
    before = Settings("twister", *stream.saved()) if wanted.count or seed is None else None
    if isinstance(seed, str):
        stream.start(
            time.time_ns() // 1000 % (1 << 32) if _SEED_WORDS.match(seed) == "shuffle" else 0
        )
    elif isinstance(seed, Mapping) or hasattr(seed, "State"):
        _restore(seed)
    elif seed is not None:
        stream.start(_seed_number(seed))
    return wanted.give(before)


def _check_generator(name: Any) -> None:
    if not (isinstance(name, str) and name and "twister".startswith(name.lower())):
        raise InputError(
            "matclust:rng:UnknownGenerator",
            f"The generator cannot be {shown(name)}: there is only 'twister', MATLAB's default.",
        )


def _seed_number(seed: Any) -> int:
    whole = whole_number(seed, "The seed", _BAD_SEED, least=0)
    if whole >= 1 << 32:
        raise InputError(_BAD_SEED, f"The seed must be below 2^32; it is {shown(seed)}.")
    return whole


def _restore(settings: Any) -> None:
    name, seed, words = (
        settings.get(field) if isinstance(settings, Mapping) else getattr(settings, field, None)
        for field in Settings._fields
    )
    state = vector(words, "The State of the settings")
    whole = ((state >= 0) & (state < 1 << 32) & (state == np.floor(state))).all()
    # Of the first word only the top bit is carried on, and a state of zeros stays zero for ever.
    if len(state) != 625 or not whole or state[-1] > 624 or not state[1:-1].any():
        raise InputError(
            "MATLAB:rng:badSettings",
            "The settings must be as rng returned them, with 625 whole numbers in State.",
        )
    _check_generator(name)
    stream.restore(_seed_number(seed), state.astype(np.uint32))


def _layout(function: str, size: tuple, keywords: dict, classes: dict) -> tuple[tuple, Any]:
    if size and isinstance(size[0], str) and size[0].lower() in ("seed", "state", "twister"):
        raise InputError(
            "matclust:rng:UnknownGenerator",
            f"{function}({size[0]!r}, ...) selects one of MATLAB's old generators, which matclust "
            "lacks. Write rng(seed) in both scripts to get the same numbers.",
        )
    return size_and_class(function, size, OPTIONS.parse((), keywords).get("like"), classes)


def _arranged(values: np.ndarray, shape: tuple[int, ...], kind: Any) -> Any:
    """`values` filled in column by column."""
    if kind is not None:
        values = values.astype(kind, copy=False)
    if shape:
        return values.reshape(shape, order="F")
    return values.item() if kind is None else values[0]


def rand(*size: Any, nargout: int | None = None, **options: Any) -> Any:
    """Uniform random numbers between 0 and 1, the same as MATLAB's for the same seed.

        rand()    rand(n)    rand(m, n, ...)    rand([m, n, ...])
        rand(..., 'single')    rand(..., 'like', A)

    size: `rand()` and `rand(1)` give a number, and `rand(n)` is n-by-n. Unlike other functions'
    vectors, `rand(n, 1)` stays n-by-1 and `rand(1, n)` 1-by-n. The class is 'double' or 'single',
    or that of the array given as like.

    >>> rng('default')
    >>> rand(2, 2).round(4)
    array([[0.8147, 0.127 ],
           [0.9058, 0.9134]])
    """
    wanted = outputs("rand", 1, nargout)
    if not size and not options:
        return wanted.give(stream.uniform())
    shape, kind = _layout("rand", size, options, FLOAT_CLASSES)
    values = stream.uniforms(prod(shape))
    if kind == np.float32:
        np.minimum(values, 1 - 2.0**-24, out=values)  # Rounding must not reach 1.
    return wanted.give(_arranged(values, shape, kind))


def randn(*size: Any, nargout: int | None = None, **options: Any) -> Any:
    """Standard normal random numbers, the same as MATLAB's for the same seed.

        randn()    randn(n)    randn(m, n, ...)    randn([m, n, ...])
        randn(..., 'single')    randn(..., 'like', A)

    size, the class and like are as for `rand`.

    >>> rng('default')
    >>> randn(1, 3).round(4)
    array([[ 0.5377,  1.8339, -2.2588]])
    """
    wanted = outputs("randn", 1, nargout)
    if not size and not options:
        return wanted.give(stream.normal())
    shape, kind = _layout("randn", size, options, FLOAT_CLASSES)
    return wanted.give(_arranged(stream.normals(prod(shape)), shape, kind))


def randi(imax: Any, *size: Any, nargout: int | None = None, **options: Any) -> Any:
    """Random whole numbers, the same as MATLAB's for the same seed.

        randi(imax)    randi(imax, n)    randi(imax, m, n, ...)    randi(imax, [m, n, ...])
        randi([imin, imax], ...)    randi(..., 'uint8')    randi(..., 'like', A)

    Values run from 1, or imin, to imax, both ends included. size and like are as for `rand`. The
    class is int64, so that values can index, unless one is named: 'double', 'single', 'logical',
    or 'int8' to 'uint64'. MATLAB's default is double.

    >>> rng('default')
    >>> randi(10, 1, 5)
    array([[ 9, 10,  2, 10,  7]])
    """
    wanted = outputs("randi", 1, nargout)
    low, high = _limits(imax)
    if not size and not options:
        return wanted.give(low + int(stream.uniform() * (high - low + 1)))
    shape, kind = _layout("randi", size, options, REAL_CLASSES)
    if kind is not None:
        _check_range(low, high, kind)
    values = stream.uniforms(prod(shape))
    values *= high - low + 1
    whole = values.astype(np.int64)
    whole += low
    return wanted.give(_arranged(whole, shape, kind))


def _limits(imax: Any) -> tuple[int, int]:
    if type(imax) is int and 1 <= imax < _EXACT:
        return 1, imax
    limits = vector(imax, "The range of randi").tolist()
    if len(limits) not in (1, 2) or not all(limit.is_integer() for limit in limits):
        raise InputTypeError(
            "MATLAB:randi:invalidLimits",
            f"The range of randi must be imax or [imin, imax], as integers; it is {shown(imax)}.",
        )
    low, high = map(int, [1, *limits][-2:])
    if low > high or max(-low, high, high - low) >= _EXACT:
        raise InputError(
            "MATLAB:randi:invalidRange",
            f"The range of randi must rise, and stay below 2^53; it is {low:g} to {high:g}.",
        )
    return low, high


def _check_range(low: int, high: int, kind: np.dtype) -> None:
    if kind.kind == "f":
        most = 2 << np.finfo(kind).nmant
        least = -most
    else:
        least, most = (0, 1) if kind.kind == "b" else (np.iinfo(kind).min, np.iinfo(kind).max)
    if low < least or high > most:
        raise InputError(
            "MATLAB:randi:invalidRange",
            f"The range {low} to {high} does not fit {kind}, which holds {least} to {most}.",
        )


def randperm(n: Any, k: Any = None, *, nargout: int | None = None) -> Any:
    """The numbers 1 to n in random order, or k of them, the same as MATLAB's for the same seed.

        randperm(n)    randperm(n, k)

    The result is 1-D and 1-based: pick rows with `X[randperm(n, k) - 1]`. As in MATLAB,
    `randperm(n, k)` is not the start of `randperm(n)`.

    >>> rng('default')
    >>> randperm(6)
    array([6, 3, 5, 1, 2, 4])
    """
    wanted = outputs("randperm", 1, nargout)
    n = whole_number(n, "n", "MATLAB:randperm:inputType", least=0)
    count = n if k is None else whole_number(k, "k", "MATLAB:randperm:inputType", least=0)
    if n >= _EXACT:
        raise InputError("MATLAB:randperm:inputType", "n must be below 2^53.")
    if count > n:
        raise InputError("MATLAB:randperm:inputKTooLarge", f"k is {count}, but n is only {n}.")
    require_memory(32 * count, f"randperm of {count:,} values", "Ask for fewer: randperm(n, k).")
    order = stream.permutation(n) if k is None else stream.sample(n, count)
    order += 1
    return wanted.give(order)
