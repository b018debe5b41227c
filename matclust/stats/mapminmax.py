"""mapminmax: each row mapped to a range."""

from __future__ import annotations

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from matclust._compat.arrays import real_array, vector
from matclust._compat.options import Choices
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, number
from matclust.errors import InputError, InputTypeError

_BAD = "nnet:mapminmax:Arguments"
_ACTIONS = Choices.of("mapminmax's first argument, as text,", _BAD, "apply", "reverse")


def mapminmax(X: Any, ymin: Any = None, ymax: Any = None, *, nargout: int | None = None) -> Any:
    """Map each **row** of X to the range from -1 to 1. For columns, pass ``X.T``.

    ::

        [Y, PS] = mapminmax(X)
        [Y, PS] = mapminmax(X, ymin, ymax)
        Y = mapminmax('apply', X, PS)
        X = mapminmax('reverse', Y, PS)

    Parameters
    ----------
    X : array_like
        One variable a row. A 1-D array is one variable. NaN is skipped, and stays NaN.
    ymin, ymax : float, default -1 and 1
        The range. A structure with these two fields may stand in their place.

    Returns
    -------
    Y : ndarray
        The shape of X. A constant row, or one with an infinite value, is left as it is.
    PS : SimpleNamespace
        The mapping, for 'apply' and 'reverse': xmin, xmax, ymin, ymax and more.

    See Also
    --------
    normalize, zscore

    Examples
    --------
    >>> [Y, PS] = mapminmax([1, 2, 5], 0, 1)
    >>> Y, mapminmax('reverse', [0.5], PS)
    (array([0.  , 0.25, 1.  ]), array([3.]))
    """
    wanted = outputs("mapminmax", 2, nargout)
    if isinstance(X, str):
        reverse = _ACTIONS.match(X) == "reverse"
        return wanted.give(_mapped(_matrix(ymin), ymax, reverse), ymax)
    X = _matrix(X)
    if isinstance(ymin, (Mapping, SimpleNamespace)):
        ymin, ymax = _field(ymin, "ymin"), _field(ymin, "ymax")
    low = -1.0 if is_default(ymin) else number(ymin, "ymin")
    high = 1.0 if is_default(ymax) else number(ymax, "ymax")
    if not -np.inf < low < high < np.inf:
        raise InputError(_BAD, f"ymin must be below ymax; they are {low:g} and {high:g}.")
    rows = np.atleast_2d(X)
    xmin, xmax = np.fmin.reduce(rows, 1, initial=np.nan), np.fmax.reduce(rows, 1, initial=np.nan)
    with np.errstate(invalid="ignore"):
        gain, xoffset = _gain_and_offset(xmin, xmax, low, high)
        xrange = xmax - xmin
    settings = SimpleNamespace(
        name="mapminmax",
        xrows=len(rows),
        xmax=xmax,
        xmin=xmin,
        xrange=xrange,
        yrows=len(rows),
        ymax=high,
        ymin=low,
        yrange=high - low,
        gain=gain,
        xoffset=xoffset,
        no_change=bool(((gain == 1) & (xoffset == low)).all()),
    )
    return wanted.give(_mapped(X, settings, reverse=False), settings)


def _matrix(value: Any) -> np.ndarray:
    X = real_array(value, "X")
    if X.ndim > 2:
        raise InputError(_BAD, f"X must be a matrix; it has {X.ndim} dimensions.")
    # NumPy's loops are slow along short runs, which the transpose of a table would give.
    return np.ascontiguousarray(X) if X.ndim == 2 and len(X) < X.shape[1] else X


def _field(structure: Any, name: str) -> Any:
    fields = vars(structure) if isinstance(structure, SimpleNamespace) else structure
    if not isinstance(fields, Mapping) or name not in fields:
        raise InputTypeError(_BAD, f"PS must be a structure from mapminmax, with the field {name}.")
    return fields[name]


def _gain_and_offset(
    xmin: np.ndarray, xmax: np.ndarray, ymin: float, ymax: float
) -> tuple[np.ndarray, np.ndarray]:
    with np.errstate(all="ignore"):
        spread = xmax - xmin
        usable = np.isfinite(spread) & (spread > 0)
        return np.where(usable, (ymax - ymin) / spread, 1), np.where(usable, xmin, ymin)


def _mapped(X: np.ndarray, settings: Any, reverse: bool) -> np.ndarray:
    # Scripts change PS.ymin and then apply PS, so the gain is worked out afresh.
    ymin, ymax = (number(_field(settings, name), name) for name in ("ymin", "ymax"))
    xmin, xmax = (vector(_field(settings, name), name) for name in ("xmin", "xmax"))
    rows = X.reshape(-1, 1) if X.ndim == 1 and len(xmin) == len(X) > 1 else np.atleast_2d(X)
    if len(xmin) not in (1, len(rows)):
        raise InputError(
            _BAD, f"PS maps {len(xmin)} rows, but X has {len(rows)}. The variables are the rows."
        )
    gain, offset = (each[:, None] for each in _gain_and_offset(xmin, xmax, ymin, ymax))
    if reverse:
        mapped = (rows - ymin) / gain + offset
    else:
        mapped = np.subtract(rows, offset, dtype=np.float64)
        mapped *= gain
        mapped += ymin
    unchanged = ((gain == 1) & (offset == ymin)).ravel()
    if unchanged.any():
        mapped = np.where(unchanged[:, None], rows, mapped)
    return mapped.reshape(X.shape).astype(X.dtype, copy=False)
