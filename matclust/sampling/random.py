"""rand, randn, randi and randperm."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import shown, whole_number
from matclust._compat.sizes import FLOAT_CLASSES, REAL_CLASSES, size_and_class
from matclust._runtime.resources import require_memory
from matclust.errors import InputError, InputTypeError
from matclust.sampling import _stream as stream
from matclust.sampling.seeding import LEGACY_NAMES, legacy_form

OPTIONS = Options("rand, randn or randi", "like")

_EXACT = 1 << 53  # Every whole number below this is a double.


def _layout(function: str, size: tuple, keywords: dict, classes: dict) -> tuple[tuple, Any]:
    return size_and_class(function, size, OPTIONS.parse((), keywords).get("like"), classes)


def _is_legacy_form(size: tuple) -> bool:
    return bool(size) and isinstance(size[0], str) and size[0].lower() in LEGACY_NAMES


def _column_major(values: np.ndarray, shape: tuple[int, ...], kind: Any) -> Any:
    """`values` filled in column by column."""
    if kind is not None:
        values = values.astype(kind, copy=False)
    if shape:
        return values.reshape(shape, order="F")
    return values.item() if kind is None else values[0]


def rand(*size: Any, nargout: int | None = None, **options: Any) -> Any:
    """Uniform random numbers between 0 and 1, the same as MATLAB's for the same seed.

    ::

        rand()    rand(n)    rand(m, n, ...)    rand([m, n, ...])
        rand(..., 'single')    rand(..., 'like', A)
        rand('seed', s)    rand('state', s)    rand('twister', s)    s = rand('state')

    The last line holds MATLAB's old seeding forms. Each selects and seeds a generator for `rand`,
    `randi` and `randperm`, but not for `randn`, until `rng` is given a seed.

    Parameters
    ----------
    *size : int or sequence of int
        ``rand()`` and ``rand(1)`` give a number, and ``rand(n)`` is n-by-n. A class may follow:
        'double' or 'single'.
    like : array, optional
        An array whose class the result takes.

    Returns
    -------
    R : ndarray or float
        Unlike other functions' vectors, ``rand(n, 1)`` stays n-by-1 and ``rand(1, n)`` 1-by-n.

    See Also
    --------
    rng, randn, randi, unifrnd

    Examples
    --------
    >>> from matclust import rng
    >>> rng('default')
    >>> rand(2, 2).round(4)
    array([[0.8147, 0.127 ],
           [0.9058, 0.9134]])
    """
    wanted = outputs("rand", 1, nargout)
    if not size and not options:
        return wanted.give(stream.uniform())
    if _is_legacy_form(size):
        return wanted.give(legacy_form("rand", *size))
    shape, kind = _layout("rand", size, options, FLOAT_CLASSES)
    values = stream.uniforms(prod(shape))
    if kind == np.float32:
        np.minimum(values, 1 - 2.0**-24, out=values)  # Rounding must not reach 1.
    return wanted.give(_column_major(values, shape, kind))


def randn(*size: Any, nargout: int | None = None, **options: Any) -> Any:
    """Standard normal random numbers, the same as MATLAB's for the same seed.

    ::

        randn()    randn(n)    randn(m, n, ...)    randn([m, n, ...])
        randn(..., 'single')    randn(..., 'like', A)
        randn('seed', s)    randn('state', s)

    The last line holds MATLAB's old seeding forms. After ``randn('state', s)``, or an old form of
    `rand` alone, the numbers repeat but are not MATLAB's, and a warning says so.

    Parameters
    ----------
    *size : int or sequence of int
        The size, and perhaps a class, as for `rand`.
    like : array, optional
        An array whose class the result takes.

    Returns
    -------
    R : ndarray or float

    See Also
    --------
    rng, rand, normrnd, mvnrnd

    Examples
    --------
    >>> from matclust import rng
    >>> rng('default')
    >>> randn(1, 3).round(4)
    array([[ 0.5377,  1.8339, -2.2588]])
    """
    wanted = outputs("randn", 1, nargout)
    if not size and not options:
        return wanted.give(stream.normal())
    if _is_legacy_form(size):
        return wanted.give(legacy_form("randn", *size))
    shape, kind = _layout("randn", size, options, FLOAT_CLASSES)
    return wanted.give(_column_major(stream.normals(prod(shape)), shape, kind))


def randi(imax: Any, *size: Any, nargout: int | None = None, **options: Any) -> Any:
    """Random whole numbers, the same as MATLAB's for the same seed.

    ::

        randi(imax)    randi(imax, n)    randi(imax, m, n, ...)    randi(imax, [m, n, ...])
        randi([imin, imax], ...)    randi(..., 'uint8')    randi(..., 'like', A)

    Parameters
    ----------
    imax : int or pair of int
        Values run from 1, or imin, to imax, both ends included.
    *size : int or sequence of int
        As for `rand`. A class may follow: 'double', 'single', 'logical', or 'int8' to 'uint64'.
    like : array, optional
        An array whose class the result takes.

    Returns
    -------
    R : ndarray or int
        int64 unless a class is named, so that values can index. MATLAB's default is double.

    See Also
    --------
    rng, rand, randperm, randsample

    Examples
    --------
    >>> from matclust import rng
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
    whole = stream.integers(high - low + 1, prod(shape))
    whole += low
    return wanted.give(_column_major(whole, shape, kind))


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

    ::

        p = randperm(n)
        p = randperm(n, k)

    Parameters
    ----------
    n : int
        The largest number.
    k : int, optional
        How many to draw. As in MATLAB, ``randperm(n, k)`` is not the start of ``randperm(n)``.

    Returns
    -------
    p : ndarray of int
        1-D and 1-based: pick rows with ``X[randperm(n, k) - 1]``.

    See Also
    --------
    rng, randi, randsample, datasample

    Examples
    --------
    >>> from matclust import rng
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
