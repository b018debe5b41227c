"""normrnd, unifrnd and mvnrnd."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from matclust._compat.arrays import real_array
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, shown, whole_number
from matclust._compat.sizes import size_and_class
from matclust._runtime.resources import require_memory
from matclust.errors import InputError
from matclust.sampling import _stream as stream
from matclust.sampling._gaussian import correlated_normals, covariance_factor


def _standard_draws(
    function: str, draw: Callable[[int], np.ndarray], size: tuple, **parameters: Any
) -> list[np.ndarray]:
    """Draws in the size asked for, or else in the parameters'; then the parameters, as arrays."""
    arrays = [real_array(value, name) for name, value in parameters.items()]
    shapes = [array.shape for array in arrays if array.size != 1]
    shape = size_and_class(function, size, None, {})[0] if size else (*shapes, ())[0]
    for name, array in zip(parameters, arrays, strict=True):
        vectors = array.ndim == 1 and array.size == prod(shape) and array.size in shape
        if array.size != 1 and array.shape != shape and not vectors:
            raise InputError(
                f"stats:{function}:InputSizeMismatch",
                f"{name} must be one number or have the result's size, {shape}; its size is "
                f"{array.shape}.",
            )
    dtype = np.float32 if any(array.itemsize == 4 for array in arrays) else np.float64
    values = draw(prod(shape)).reshape(shape, order="F")
    arrays = [array.reshape(() if array.size == 1 else shape) for array in arrays]
    return [array.astype(dtype, copy=False) for array in (values, *arrays)]


def _are_numbers(a: Any, b: Any) -> bool:
    """Whether a call needs no array, which in a loop would be most of its time."""
    return isinstance(a, (int, float)) and isinstance(b, (int, float)) and abs(a) + abs(b) < 1 << 53


def _scalar_or_array(values: np.ndarray) -> Any:
    return values.item() if values.ndim == 0 and values.itemsize == 8 else values[()]


def normrnd(mu: Any, sigma: Any, *size: Any, nargout: int | None = None) -> Any:
    """Normal random numbers with a given mean and standard deviation.

    ::

        r = normrnd(mu, sigma)    normrnd(mu, sigma, m, n, ...)    normrnd(mu, sigma, [m, n, ...])

    Parameters
    ----------
    mu, sigma : float or array_like
        The mean and the standard deviation. A negative sigma gives NaN.
    *size : int or sequence of int
        As for `randn`. By default, the size of mu and sigma.

    Returns
    -------
    r : ndarray or float
        ``mu + sigma * randn(size)``.

    See Also
    --------
    randn, mvnrnd, unifrnd

    Examples
    --------
    >>> from matclust import rng
    >>> rng('default')
    >>> normrnd(3, 10, [1, 3]).round(4)
    array([[  8.3767,  21.3389, -19.5885]])
    """
    wanted = outputs("normrnd", 1, nargout)
    if not size and _are_numbers(mu, sigma) and sigma >= 0:
        return wanted.give(float(stream.normal() * sigma + mu))
    r, mu, sigma = _standard_draws("normrnd", stream.normals, size, mu=mu, sigma=sigma)
    with np.errstate(invalid="ignore"):
        r *= np.where(sigma < 0, np.nan, sigma)
        r += mu
    return wanted.give(_scalar_or_array(r))


def unifrnd(a: Any, b: Any, *size: Any, nargout: int | None = None) -> Any:
    """Uniform random numbers between given ends.

    ::

        r = unifrnd(a, b)    unifrnd(a, b, m, n, ...)    unifrnd(a, b, [m, n, ...])

    Parameters
    ----------
    a, b : float or array_like
        The lower and the upper end. Where a is above b, the result is NaN.
    *size : int or sequence of int
        As for `rand`. By default, the size of a and b.

    Returns
    -------
    r : ndarray or float
        ``a + (b - a) * rand(size)``.

    See Also
    --------
    rand, normrnd

    Examples
    --------
    >>> from matclust import rng
    >>> rng('default')
    >>> unifrnd(0, [10, 100]).round(3)
    array([ 8.147, 90.579])
    """
    wanted = outputs("unifrnd", 1, nargout)
    if not size and _are_numbers(a, b) and a <= b:
        return wanted.give(float((stream.uniform() * (b / 2 - a / 2) + a / 2) * 2))
    r, a, b = _standard_draws("unifrnd", stream.uniforms, size, a=a, b=b)
    with np.errstate(invalid="ignore"):
        # In halves, since b - a can overflow.
        r *= np.where(a > b, np.nan, b / 2 - a / 2)
        r += a / 2
        r *= 2
    return wanted.give(_scalar_or_array(r))


def mvnrnd(mu: Any, Sigma: Any, n: Any = None, *, nargout: int | None = None) -> Any:
    """Random rows from a multivariate normal distribution.

    ::

        R = mvnrnd(mu, Sigma, n)
        R = mvnrnd(mu, Sigma)
        [R, T] = mvnrnd(...)

    Parameters
    ----------
    mu : array_like
        The mean, of d values; or n-by-d, with a mean for each row.
    Sigma : array_like
        The covariance: d-by-d, symmetric and positive semi-definite, or d variances. With a third
        dimension of n, as d-by-d-by-n or 1-by-d-by-n, each row has its own.
    n : int, optional
        The number of rows. By default, the number of means or covariances.

    Returns
    -------
    R : ndarray
        n-by-d. It is ``randn(n, d) @ T + mu``.
    T : ndarray
        The upper Cholesky factor of Sigma, or another factor if Sigma is singular.

    See Also
    --------
    normrnd, gmdistribution

    Examples
    --------
    >>> from matclust import rng
    >>> rng('default')
    >>> mvnrnd([1, 2], [[4, 0], [0, 1]], 2).round(4)
    array([[ 2.0753, -0.2588],
           [ 4.6678,  2.8622]])
    """
    wanted = outputs("mvnrnd", 2, nargout)
    means, Sigma = np.atleast_2d(real_array(mu, "mu"), real_array(Sigma, "Sigma"))
    d = Sigma.shape[1]
    if means.shape == (d, 1) or (d == 1 and np.ndim(mu) == 1):
        means = means.T
    if means.ndim > 2 or Sigma.ndim > 3 or means.shape[1] != d or len(Sigma) not in (1, d):
        raise InputError(
            "stats:mvnrnd:InputSizeMismatch",
            f"For a mu of {means.shape[1]} columns, Sigma must be square, or a row of variances, "
            f"with as many columns; its size is {Sigma.shape}.",
        )
    pages = np.moveaxis(np.atleast_3d(Sigma), 2, 0)
    counts = {len(means), len(pages)} - {1}
    if not is_default(n):
        counts.add(whole_number(n, "n", least=0))
    if len(counts) > 1:
        raise InputError(
            "stats:mvnrnd:InputSizeMismatch",
            f"The rows of mu ({len(means)}), the pages of Sigma ({len(pages)}) and n "
            f"({shown(n)}) must agree, where there are several.",
        )
    rows = counts.pop() if counts else 1
    require_memory(16 * rows * d, f"mvnrnd of {rows:,} rows", "Draw fewer rows at a time.")
    if len(pages) == 1:
        T = covariance_factor(pages[0], "Sigma")
        R = correlated_normals(rows, T)
    else:
        R = np.empty((rows, d))
        T = np.zeros((d, d, rows))
        for row, page in enumerate(pages):
            factor = covariance_factor(page, f"Page {row + 1} of Sigma")
            R[row] = correlated_normals(1, factor)
            T[: len(factor), :, row] = factor
    R += means
    return wanted.give(R.astype(min(means.dtype, Sigma.dtype), copy=False), T)
