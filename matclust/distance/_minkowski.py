"""The Minkowski family: its exponent, weights and scales, checked and made into a `Metric`."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.scalars import positive_number
from matclust._runtime.panels import magnitudes
from matclust.distance._domains import Tables
from matclust.distance._pairwise import EUCLIDEAN, Metric
from matclust.distance._terms import Finish, Term
from matclust.distance._transforms import scale_columns, with_squared_norms
from matclust.errors import InputError, listed, warn
from matclust.stats._moments import middle_row
from matclust.stats._summaries import moments_skipping_nan

SQUARED_EUCLIDEAN = Metric(Term.SQUARE, Finish.IDENTITY)
CITYBLOCK = Metric(Term.ABSOLUTE, Finish.IDENTITY)
CHEBYCHEV = Metric(Term.MAXIMUM, Finish.IDENTITY)

_FEWEST_FAST_COLUMNS = 32  # With fewer, the exact sums are as quick as dot products.


def minkowski(power: float, weights: np.ndarray | None = None) -> Metric:
    """The `power`-th root of the weighted sum of the differences to that power."""
    if power == np.inf:
        return CHEBYCHEV._replace(weights=None if weights is None else np.sign(weights))
    if power == 1:
        return CITYBLOCK._replace(weights=weights)
    if power != 2:
        return Metric(Term.POWER, Finish.POWER_ROOT, power, weights)
    if weights is None:
        return EUCLIDEAN
    return Metric(Term.WEIGHTED_SQUARE, Finish.SQRT, weights=weights)


def fit_minkowski(call: str, tables: Tables, power: Any, weights: Any) -> Metric:
    """Minkowski's distance, from the caller's exponent and weights."""
    power = read_exponent(power, f"stats:{call}:InvalidExponent")
    if weights is not None:
        weights = read_weights(weights, tables["X"].shape[1])
    return minkowski(power, weights)


def fit_seuclidean(call: str, tables: Tables, scales: Any, _: Any) -> Metric:
    """Euclidean distance, with each difference divided by its column's scale."""
    return _standardised(_read_scales(call, tables, scales))


def fit_fast(exact: Metric, call: str, tables: Tables, *_: Any) -> Metric:
    """A plain or squared Euclidean distance by dot products, where that is quicker."""
    return _by_products(exact, tables, np.ones(tables["X"].shape[1]))


def fit_fast_seuclidean(call: str, tables: Tables, scales: Any, _: Any) -> Metric:
    """Standardised Euclidean distance by dot products, where that is quicker."""
    scales = _read_scales(call, tables, scales)
    return _by_products(_standardised(scales), tables, scales)


def _standardised(scales: np.ndarray) -> Metric:
    # Weighting the differences, and not dividing the values, keeps equal differences tied.
    mantissas, exponents = np.frexp(scales)
    with np.errstate(divide="ignore"):
        weights = 1 / (mantissas * mantissas)
    return minkowski(2, weights)._replace(transform=partial(scale_columns, exponents=-exponents))


def _by_products(exact: Metric, tables: Tables, scales: np.ndarray) -> Metric:
    """|x|^2 - 2 x.y + |y|^2, which loses the digits of distances far below the data's spread."""
    X = tables["X"]
    if X.shape[1] < _FEWEST_FAST_COLUMNS or not len(X) or not scales.all():
        return exact
    for values in (scales, *tables.values()):
        least, most = magnitudes(values)
        if not (least > 1e-60 and most < 1e60):  # The exact route copes with these, and with NaN.
            return exact
    augment = partial(with_squared_norms, origin=middle_row(X).astype(np.float64), scales=scales)
    return Metric(
        Term.PRODUCT,
        Finish.NONNEGATIVE_SQRT if exact.finish is Finish.SQRT else Finish.NONNEGATIVE,
        transform=partial(augment, factor=1),
        transform_targets=partial(augment, factor=-2),
    )


def read_exponent(power: Any, identifier: str) -> float:
    """Minkowski's exponent, which is 2 by default."""
    return 2.0 if power is None else positive_number(power, "The exponent", identifier)


def read_weights(weights: Any, n_columns: int) -> np.ndarray:
    """The option Weights: one for each column, and all 1 by default."""
    if weights is None:
        return np.ones(n_columns)
    return _per_column(weights, "Weights", "matclust:InvalidWeights", n_columns)


def _read_scales(call: str, tables: Tables, scales: Any) -> np.ndarray:
    X = tables["X"]
    if scales is None:
        scales = moments_skipping_nan(X)[1]
        identifier, cause = "ConstantColumns", "X is constant in"
    else:
        scales = _per_column(scales, "The scale S", f"stats:{call}:InvalidWeights", X.shape[1])
        identifier, cause = "ZeroInverseWeights", "The scale S is 0 for"
    has_pairs = len(X) > 1 or len(tables) > 1
    if has_pairs and not scales.all():
        warn(
            f"stats:{call}:{identifier}",
            f"{cause} {listed('column', np.flatnonzero(scales == 0))}, so standardised distances "
            "are NaN or Inf. Leave that out.",
        )
    return scales


def _per_column(value: Any, name: str, identifier: str, n_columns: int) -> np.ndarray:
    values = vector(value, name).astype(np.float64)
    if len(values) != n_columns:
        raise InputError(
            identifier,
            f"{name} needs one value for each of {n_columns} columns; it has {len(values)}.",
        )
    invalid = np.flatnonzero(~((values >= 0) & (values < np.inf)))
    if len(invalid):
        first = invalid[0]
        raise InputError(
            identifier,
            f"{name} must be finite and not negative; value {first + 1} is {values[first]:g}.",
        )
    return values
