"""The distance arguments that pdist, pdist2, linkage and clusterdata share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import observations, real_array
from matclust._compat.options import Choices, Options
from matclust._compat.scalars import is_default, number, shown
from matclust._runtime.progress import Progress
from matclust._runtime.resources import require_memory
from matclust.distance._domains import Domain, check_domain
from matclust.distance._metrics import EXTRA_METRICS, MATLAB_METRICS, METRICS, OTHER_SPELLINGS
from matclust.distance._pairwise import Metric, Targets
from matclust.errors import InputError, InputTypeError, MatclustError, warn

# The options of the distances that MATLAB lacks.
EXTRA_OPTIONS = ("Weights", "Labels", "Categorical")

_NAMES = {
    call: Choices.of(
        "Distance", f"stats:{call}:DistanceFunctionNotFound", *MATLAB_METRICS, extra=EXTRA_METRICS
    )
    for call in ("pdist", "pdist2")
}


class Handle(NamedTuple):
    """A user's `f(ZI, ZJ)`, which measures from one 1-by-p row to each row of a block."""

    function: Callable[..., Any]
    call: str = "pdist"
    extra: Sequence[Any] = ()

    def __call__(self, X: np.ndarray, row: int, block: np.ndarray) -> np.ndarray:
        one, block = X[row : row + 1], block[:]
        one.flags.writeable = block.flags.writeable = False  # These are views of the input.
        identifier = f"stats:{self.call}:DistanceFunctionError"
        try:
            answer = self.function(one, block, *self.extra)
        except Exception as error:
            raise InputError(
                identifier, f"The distance function failed on row {row + 1}: {error}"
            ) from error
        distances = real_array(answer, "The distance function's result")
        if distances.size != len(block):
            raise InputError(
                identifier,
                f"The distance function must give one value for each of the {len(block)} rows of "
                f"its second argument; for row {row + 1} it gave {distances.size}.",
            )
        return distances.ravel()


class Distance(NamedTuple):
    """A distance as the call named it, before any data is looked at."""

    name: str | Handle = "euclidean"
    parameter: Any = None
    given: Mapping[str, Any] = {}  # Every option of the call.


def read_distance(
    call: str, options: Options, args: Sequence[Any], keywords: Mapping[str, Any]
) -> Distance:
    """Read `Distance, DistParameter, Name, Value, ...`, any of which may be missing."""
    if not args and not keywords:
        return Distance()
    names, name, parameter = _NAMES[call], None, None
    if args and not (options.is_name(args[0]) and not names.candidates(args[0])):
        name, args = args[0], args[1:]
        if args and not isinstance(args[0], str):
            parameter, args = args[0], args[1:]
    given = options.parse(args, keywords)
    name, parameter = given.get("Distance", name), given.get("DistParameter", parameter)
    if isinstance(name, (list, tuple)) and name:  # A cell, such as {'minkowski', 3}.
        rest = [item for pair in given.items() for item in pair if pair[0] != "Distance"]
        return read_distance(call, options, (*name, *rest), {})
    if "CacheSize" in given and not str(given["CacheSize"]).lower().startswith("max"):
        number(given["CacheSize"], "CacheSize")
    if is_default(parameter):
        parameter = None
    if callable(name):
        name = Handle(name, call, () if parameter is None else (parameter,))
        takes_parameter, its_options = True, tuple[str, ...]()
    else:
        name = "euclidean" if is_default(name) else _match(call, name)
        takes_parameter, its_options = METRICS[name].takes_parameter, METRICS[name].options
    if parameter is not None and not takes_parameter:
        raise InputTypeError(
            "matclust:UnusedParameter", f"{name!r} takes no parameter; it got {shown(parameter)}."
        )
    for option in EXTRA_OPTIONS:
        if option in given and option not in its_options:
            owners = " and ".join(repr(n) for n, spec in METRICS.items() if option in spec.options)
            raise InputTypeError("matclust:UnusedParameter", f"{option} is only for {owners}.")
    return Distance(name, parameter, given)


def _match(call: str, name: Any) -> str:
    try:
        return _NAMES[call].match(name)
    except MatclustError as error:
        # The nearest spelling to 'sqeuclidean' is quite another distance.
        if isinstance(name, str) and (meant := OTHER_SPELLINGS.get(name.lower())):
            raise InputError(
                error.identifier, f"In {call}, {name!r} is called {meant!r}."
            ) from None
        if not isinstance(name, str) or _NAMES[call].candidates(name):
            error.identifier = f"stats:{call}:BadDistance"
        raise


def fit(
    call: str, distance: Distance, *, check_rows: bool = True, **data: Any
) -> tuple[Any, list[np.ndarray]]:
    """The `Metric` or `Handle` for the table X, or X and Y, and those tables as numbers.

    A caller that deals with rows outside the metric's domain itself turns `check_rows` off.
    """
    weights = distance.given.get("Weights")
    if distance.name == "minkovdm":
        from matclust.distance._minkovdm import expand

        data, weights = expand(data, distance.given)
    if "Y" in data:
        tables = dict(zip("XY", _paired(data["X"], data["Y"]), strict=True))
    else:
        tables = {"X": observations(data["X"], "X")}
    if isinstance(distance.name, Handle):
        return distance.name, list(tables.values())
    spec = METRICS[distance.name]
    if not spec.symmetric and len(tables) == 1:
        raise InputError(
            "matclust:NotSymmetric",
            f"{distance.name!r} is not symmetric, so one value cannot stand for a pair. "
            f"pdist2(X, X, {distance.name!r}) gives both directions.",
        )
    if check_rows and spec.domain is not Domain.ANY:
        check_domain(call, distance.name, spec.domain, tables)
    return spec.fit(call, tables, distance.parameter, weights), list(tables.values())


def _paired(X: Any, Y: Any) -> tuple[np.ndarray, np.ndarray]:
    """pdist2's tables. A 1-D array is one row beside a table of that many columns."""
    X, Y = real_array(X, "X"), real_array(Y, "Y")
    if X.shape == Y.shape[1:] and Y.ndim == 2:
        X = X[None]
    elif Y.shape == X.shape[1:] and X.ndim == 2:
        Y = Y[None]
    elif X.shape == Y.shape == (X.size,) and X.size > 1 and X.tobytes() != Y.tobytes():
        warn(
            "matclust:TwoVectors",
            f"X and Y are 1-D, so each is taken for {len(X)} observations of one variable. For the "
            "distance between two rows, write pdist2([X], [Y]). If they are columns, pass "
            "X.reshape(-1, 1).",
        )
    X, Y = observations(X, "X"), observations(Y, "Y")
    if X.shape[1] != Y.shape[1]:
        raise InputError(
            "stats:pdist2:SizeMismatch",
            f"X and Y need the same number of columns; X has {X.shape[1]} and Y has {Y.shape[1]}.",
        )
    return X, Y


def all_pairs(metric: Metric | Handle, X: np.ndarray, dtype: Any, copies: int = 1) -> np.ndarray:
    """The condensed distances between the rows of X, if that many `copies` of them fit."""
    n = len(X)
    count = n * (n - 1) // 2
    if count > 1 << 20:
        require_memory(
            count * (np.dtype(dtype).itemsize + 8 * (copies - 1)),
            f"Working on all pairs of {n:,} rows",
            "linkage(X, 'ward') needs no distance matrix, nor do 'single', 'centroid' and "
            "'median' with Euclidean distance, kmeans, or pdist2 with 'Smallest'.",
        )
    if isinstance(metric, Metric):
        return Targets(metric, X).pairs(dtype)
    distances, done = np.empty(count, dtype), 0
    with Progress("distances", count) as progress:
        for row in range(n - 1):
            later = X[row + 1 :]
            distances[done : done + len(later)] = metric(X, row, later)
            done += len(later)
            progress.reach(done)
    return distances
