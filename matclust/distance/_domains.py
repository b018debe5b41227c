"""The rows that a metric is defined on, and what pdist says of the others."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto

import numpy as np

from matclust._compat.arrays import place
from matclust.distance._unit_rows import zero_norm_rows
from matclust.errors import InputError, listed, warn

Tables = Mapping[str, np.ndarray]  # By argument name; X comes first.


class Domain(Enum):
    """What a metric asks of each row."""

    ANY = auto()
    NONZERO = auto()  # Not all zeros, so that it has a direction.
    VARYING = auto()  # Not constant, so that it has a correlation.
    VARYING_RANKS = auto()  # The same, under another of MATLAB's identifiers.
    NONZERO_PAIRS = auto()  # One row may be all zeros, but not both of a pair.
    NONNEGATIVE = auto()
    DISTRIBUTION = auto()  # Non-negative, and able to be scaled to sum to 1.

    def outside(self, X: np.ndarray) -> np.ndarray:
        """Which rows of the contiguous table X are outside the domain."""
        match self:
            case Domain.ANY:
                return np.zeros(len(X), bool)
            case Domain.NONZERO:
                return zero_norm_rows(X, centre=False)
            case Domain.VARYING | Domain.VARYING_RANKS:
                return zero_norm_rows(X, centre=True)
            case Domain.NONZERO_PAIRS:
                empty = ~X.any(axis=1)
                return empty & (empty.sum() > 1)
            case Domain.NONNEGATIVE:
                return np.asarray((X < 0).any(axis=1))
            case Domain.DISTRIBUTION:
                return ((X < 0) | np.isinf(X)).any(axis=1) | ~X.any(axis=1)

    @property
    def is_enforced(self) -> bool:
        """Whether a row outside the domain is an error. Otherwise its distances are NaN."""
        return self in (Domain.NONNEGATIVE, Domain.DISTRIBUTION)

    @property
    def fault(self) -> str:
        """What is wrong with a row outside the domain, as in "row 3 ..."."""
        return _FAULTS[self]


_FAULTS = {
    Domain.NONZERO: "is all zeros",
    Domain.VARYING: "has the same value throughout",
    Domain.VARYING_RANKS: "has the same value throughout",
    Domain.NONZERO_PAIRS: "is all zeros, and so is another",
    Domain.NONNEGATIVE: "has a negative value",
    Domain.DISTRIBUTION: "cannot be scaled to sum to 1",
}
_NO_CORRELATION = "is constant along {rows}. Such a row has no correlation"
_NAN_WARNINGS = {
    Domain.NONZERO: ("ZeroPoints", "is all zeros in {rows}. Such a row has no direction"),
    Domain.VARYING: ("ConstantPoints", _NO_CORRELATION),
    Domain.VARYING_RANKS: ("TiedPoints", _NO_CORRELATION),
}


def check_domain(call: str, metric: str, domain: Domain, tables: Tables) -> None:
    """Warn of rows whose distances are NaN, as MATLAB does; refuse those that have no meaning."""
    if domain in _NAN_WARNINGS:
        identifier, fault = _NAN_WARNINGS[domain]
        for name, X in tables.items():
            if (outside := domain.outside(X)).any():
                cause = fault.format(rows=listed("row", np.flatnonzero(outside)))
                warn(
                    f"stats:{call}:{identifier}",
                    f"{name} {cause}, so its {metric} distances are NaN.",
                )
    elif domain is Domain.NONZERO_PAIRS:
        _warn_of_zero_pairs(metric, tables)
    elif domain is Domain.NONNEGATIVE:
        _require_nonnegative(f"The {metric} distance", tables)
    elif domain is Domain.DISTRIBUTION:
        require_distributions(f"The {metric} distance", tables)


def _warn_of_zero_pairs(metric: str, tables: Tables) -> None:
    empty = [np.flatnonzero(~X.any(axis=1)) for X in tables.values()]
    needed = 2 if len(tables) == 1 else 1
    if all(len(rows) >= needed for rows in empty):
        warn(
            "matclust:ZeroPoints",
            f"X is all zeros in {listed('row', empty[0])}. The {metric} distance between two "
            "such rows is NaN.",
        )


def _require_nonnegative(what: str, tables: Tables) -> None:
    for name, X in tables.items():
        if (negative := X < 0).any():
            at = int(negative.argmax())
            raise InputError(
                "matclust:NegativeData",
                f"{what} is for data of 0 or more, but {name} is negative at "
                f"{place(X.shape, at)}: {X.flat[at]:g}.",
            )


def require_distributions(what: str, tables: Tables) -> None:
    """Refuse rows that cannot be scaled to probabilities."""
    _require_nonnegative(what, tables)
    for name, X in tables.items():
        if (outside := Domain.DISTRIBUTION.outside(X)).any():
            raise InputError(
                "matclust:NotADistribution",
                f"{what} scales each row to sum to 1, but {name} sums to 0 or Inf in "
                f"{listed('row', np.flatnonzero(outside))}.",
            )
