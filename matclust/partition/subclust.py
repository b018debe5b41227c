"""subclust: cluster centres by subtractive clustering."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from matclust._compat.arrays import real_array, vector
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import shown
from matclust.errors import InputError
from matclust.partition._data import finite_rows
from matclust.partition._subclust import SubclustOptions, find_centres

OPTIONS = Options("subclust", "DataScale", "Options")


def subclust(data: Any, radius: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Find cluster centres, and so their number, where the rows are densest.

    ::

        centers = subclust(data, radius)
        [centers, sigma] = subclust(data, radius, Name, Value)
        [centers, sigma] = subclust(data, radius, DataScale, Options)

    Parameters
    ----------
    data : array_like
        n-by-p, without NaN or Inf.
    radius : float or array_like
        How far a centre's influence reaches, as a share of each column's range: one number, or
        one for each column. Smaller radii give more centres; 0.2 to 0.5 is usual.
    DataScale : 'auto' or array_like, default 'auto'
        2-by-p: each column's lower bound, above its upper one. By default, those of the data.
    Options : array_like, default [1.25, 0.5, 0.15, 0]
        The squash factor, which stretches the radius within which a centre lowers the potential
        of others; the share of the first centre's potential above which a row is accepted; the
        share below which it is rejected; and whether to print each centre found.

    Returns
    -------
    centers : ndarray
        Rows of data, in the order found.
    sigma : ndarray
        For each column, the width of a centre's influence: radius times range, over sqrt(8).

    See Also
    --------
    fcm, dbscan

    References
    ----------
    S. Chiu, "Fuzzy model identification based on cluster estimation", Journal of Intelligent and
    Fuzzy Systems 2(3), 1994.

    Examples
    --------
    >>> subclust([0, 1, 2, 10, 11, 12, 11.5], 0.5).ravel()
    array([11.,  1.])
    """
    wanted = outputs("subclust", 2, nargout)
    if args and not OPTIONS.is_name(args[0]) and len(args) < 3:
        args = tuple(part for pair in zip(OPTIONS.names, args, strict=False) for part in pair)
    given = OPTIONS.parse(args, options)
    X = finite_rows(data, "data", "subclust")
    radii = _read_radii(radius, X.shape[1])
    low, high = _read_bounds(given.get("DataScale", "auto"), X).astype(np.float64)
    ranges = high - low
    scaled = np.clip((X - low) / np.where(ranges > 0, ranges, np.inf), 0, 1) / radii
    centres = find_centres(scaled, _read_options(given.get("Options", ())))
    return wanted.give(X[centres], (radii * ranges / math.sqrt(8)).astype(X.dtype))


def _read_radii(radius: Any, columns: int) -> np.ndarray:
    radii = vector(radius, "radius").astype(np.float64)
    if len(radii) not in (1, columns) or not ((radii > 1e-100) & (radii < np.inf)).all():
        raise InputError(
            "matclust:subclust:BadRadius",
            f"radius must be one positive number, or one for each of the {columns} columns; it is "
            f"{shown(radius)}.",
        )
    return radii


def _read_bounds(scale: Any, X: np.ndarray) -> np.ndarray:
    if isinstance(scale, str) and scale.lower() == "auto":
        return np.array([X.min(axis=0), X.max(axis=0)])
    bounds = real_array(scale, "DataScale")
    if bounds.shape == (2,):
        bounds = bounds[:, None]
    fits = bounds.shape == (2, X.shape[1])
    if not (fits and np.isfinite(bounds).all() and (bounds[0] <= bounds[1]).all()):
        raise InputError(
            "matclust:subclust:BadDataScale",
            f"DataScale must be 2-by-{X.shape[1]} and finite, with the lower bounds in its first "
            f"row; it is {shown(scale)}.",
        )
    return bounds


def _read_options(value: Any) -> SubclustOptions:
    named = zip(SubclustOptions._fields, vector(value, "Options").tolist(), strict=False)
    options = SubclustOptions(**{name: each for name, each in named if not math.isnan(each)})
    if not (
        options.squash > 1e-100 and 0 <= options.reject <= options.accept <= 1 > options.reject
    ):
        raise InputError(
            "matclust:subclust:BadOptions",
            "Options is [squash, accept, reject, verbose], with squash above 0, and "
            f"0 <= reject < accept <= 1; it is {shown(value)}.",
        )
    return options
