"""randsample and datasample."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas, vector
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, shown, switch, whole_number
from matclust._runtime.resources import require_memory
from matclust.errors import InputError
from matclust.sampling import _draws as draws
from matclust.sampling import _stream as stream

OPTIONS = Options("datasample", "Replace", "Weights")


def _sample_size(function: str, k: Any, n: int, replace: bool) -> int:
    k = whole_number(k, "k", f"stats:{function}:InvalidK", least=0)
    if k > n and not (replace and n):
        raise InputError(
            f"stats:{function}:SampleTooLarge",
            f"k is {k:,}, but there are only {n:,} items to draw from"
            + (" without replacement." if n else "."),
        )
    require_memory(24 * k, f"A sample of {k:,}", "Draw fewer at a time.")
    return k


def _weights(function: str, value: Any, n: int) -> np.ndarray:
    weights = vector(value, "The weights")
    if len(weights) != n:
        raise InputError(
            f"stats:{function}:InputSizeMismatch",
            f"There must be a weight for each of the {n} items; there are {len(weights)}.",
        )
    if not (np.isfinite(weights).all() and weights.any() and weights.min() >= 0):
        raise InputError(
            f"stats:{function}:InvalidWeights",
            "The weights must be finite and not negative, and at least one must be above 0.",
        )
    return weights


def _as_array(items: Any) -> Any:
    """An array or a pandas object. Numbers in a list stay numbers beside text."""
    if is_pandas(items, "DataFrame") or is_pandas(items, "Series"):
        return items
    if isinstance(items, str):
        return np.array(list(items))
    try:
        array = np.asanyarray(items)
    except ValueError:  # Lists of unequal lengths stand for a cell array.
        return np.fromiter(items, object)
    listed_text = array.dtype.kind == "U" and not isinstance(items, np.ndarray)
    return np.array(items, object) if listed_text else array


def randsample(
    population: Any, k: Any, replacement: Any = False, w: Any = None, *, nargout: int | None = None
) -> Any:
    """A random sample of the numbers 1 to n, or of a vector's values.

    ::

        y = randsample(n, k)
        y = randsample(population, k)
        y = randsample(..., replacement)
        y = randsample(..., True, w)

    Parameters
    ----------
    population : int or array_like
        A number n, which stands for 1 to n, or a vector of values of any kind.
    k : int
        How many to draw.
    replacement : bool, default False
        Whether a value can be drawn again.
    w : array_like, optional
        A weight for each value. It needs replacement.

    Returns
    -------
    y : ndarray
        k values, 1-D. Pick rows with ``X[randsample(n, k) - 1]``.

    See Also
    --------
    datasample, randperm

    Examples
    --------
    >>> from matclust import rng
    >>> rng(1)
    >>> sorted(randsample(150, 5).tolist())
    [1, 23, 46, 63, 109]
    """
    wanted = outputs("randsample", 1, nargout)
    values = np.asanyarray(_as_array(population))
    if values.size not in (1, *values.shape):
        raise InputError(
            "stats:randsample:BadPopulation",
            f"The population must be a vector; it is {shown(values)}. datasample draws rows.",
        )
    is_count = values.size == 1 and values.dtype.kind in "iuf"
    n = whole_number(values, "n", "stats:randsample:BadN", least=0) if is_count else values.size
    replace = not is_default(replacement) and switch(replacement, "replacement")
    k = _sample_size("randsample", k, n, replace)
    if is_default(w):
        chosen = stream.integers(n, k) if replace else draws.without_replacement(n, k)
    elif replace:
        chosen = draws.by_weight(_weights("randsample", w, n), k)
    else:
        raise InputError(
            "stats:randsample:NoWeighting",
            "randsample takes weights only with replacement. Without, write "
            "datasample(population, k, 'Replace', False, 'Weights', w).",
        )
    if isinstance(population, str):
        return wanted.give("".join(values[chosen]))
    return wanted.give(chosen + 1 if is_count else values.ravel()[chosen])


def datasample(data: Any, k: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """A random sample of rows, or of slices along another dimension.

    ::

        y = datasample(data, k)
        y = datasample(data, k, dim)
        [y, idx] = datasample(..., Name, Value)

    Parameters
    ----------
    data : array_like or DataFrame
        Values of any kind.
    k : int
        How many to draw.
    dim : int, optional
        The dimension to draw along, from 1. By default, the first that is longer than 1.
    Replace : bool, default True
        Whether a row can be drawn again.
    Weights : array_like, optional
        A weight for each row.

    Returns
    -------
    y : ndarray or DataFrame
        The sample.
    idx : ndarray of int
        The rows that were drawn, from 1.

    See Also
    --------
    randsample, randperm

    Examples
    --------
    >>> from matclust import rng
    >>> rng('default')
    >>> [y, idx] = datasample([[1, 10], [2, 20], [3, 30]], 2)
    >>> y.tolist(), idx.tolist()
    ([[3, 30], [3, 30]], [3, 3])
    """
    wanted = outputs("datasample", 2, nargout)
    items = _as_array(data)
    dim = None
    if not items.ndim:
        items = items.reshape(1)
    if args and not isinstance(args[0], str):
        dim, args = args[0], args[1:]
    given = OPTIONS.parse(args, options)
    if not is_default(dim):
        axis = whole_number(dim, "dim", "stats:datasample:InvalidDim") - 1
    elif isinstance(items, np.ndarray):
        axis = next((axis for axis, length in enumerate(items.shape) if length != 1), 0)
    else:
        axis = 0
    if axis >= items.ndim:
        raise InputError(
            "stats:datasample:InvalidDim",
            f"dim is {axis + 1}, but data is {items.ndim}-dimensional.",
        )
    n = items.shape[axis]
    replace = switch(given.get("Replace", True), "Replace")
    k = _sample_size("datasample", k, n, replace)
    if "Weights" not in given:
        chosen = stream.integers(n, k) if replace else stream.sample(n, k)
    else:
        weights = _weights("datasample", given["Weights"], n)
        if not replace and k > (positive := np.count_nonzero(weights)):
            raise InputError(
                "stats:datasample:TooFewPosWeights",
                f"k is {k}, but only {positive} weights are above 0, and Replace is off.",
            )
        chosen = (draws.by_weight if replace else draws.by_weight_without_replacement)(weights, k)
    sample = items.take(chosen, axis=axis)
    return wanted.give("".join(sample) if isinstance(data, str) else sample, chosen + 1)
