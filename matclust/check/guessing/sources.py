"""The tables and distances that a variable might have come from, whether saved or not."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import n_from_condensed
from matclust.check.arrays.tolerance import is_square_form
from matclust.check.guessing.workspace import Workspace, outcome
from matclust.distance._arguments import all_pairs, fit, read_distance
from matclust.distance._condensed import condensed_offset
from matclust.distance._metrics import MATLAB_METRICS
from matclust.distance.pdist import OPTIONS, pdist
from matclust.distance.squareform import squareform
from matclust.hierarchy.linkage import linkage
from matclust.stats.normalize import normalize
from matclust.stats.zscore import zscore

METRICS = [name for name in MATLAB_METRICS if not name.startswith(("fast", "minkowski"))]
METRICS += ["abscorrelation"]  # Scripts that cluster variables write it out as 1 - abs(r).
SCALINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "zscore({})": zscore,
    "zscore({}, 1)": lambda X: zscore(X, 1),
    "normalize({}, 'range')": lambda X: normalize(X, "range"),
}

# What a script often leaves out of a table: row numbers in front, or classes at the end.
_PARTS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "{}": lambda X: X,
    "{}.T": lambda X: X.T,
    "{}[:, 1:]": lambda X: X[:, 1:],
    "{}[:, :-1]": lambda X: X[:, :-1],
}
# Tables that results make, and nobody clusters.
_NOT_DATA = (
    "order",
    "cuts",
    "moments",
    "distances",
    "tree",
    "tree statistic",
    "labels",
    "kmeans statistic",
    "silhouette",
)
_MOST_TABLES = 48  # Tried for one variable, so that time grows only as the workspace does.
_MOST_SQUARE_ROWS = 1000  # A larger matrix of distances is not tried as data.


class Table(NamedTuple):
    """Rows of data, as a Python expression and its value."""

    text: str
    inputs: tuple[str, ...]
    X: np.ndarray

    @property
    def saved(self) -> bool:
        """Whether it is a variable as it stands."""
        return self.inputs == (self.text,)


class Sources:
    """Finds tables in a workspace, and keeps those that it had to compute."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._scaled: dict[str, np.ndarray | None] = {}
        self._probes: dict[tuple[str, bytes], np.ndarray | None] = {}
        self._sized: dict[tuple[int, int], list[Table]] = {}
        data = [
            (name, X)
            for name, X in workspace.arrays.items()
            if name not in workspace.trees
            if not (len(X) > _MOST_SQUARE_ROWS and is_square_form(X))
        ]
        # Scripts mostly work on z-scores where they have them.
        data.sort(key=lambda item: not (len(item[1]) > 1 and are_scores(item[1])))
        for (form, part), (name, X) in product(_PARTS.items(), data):
            table = Table(form.format(name), (name,), part(X))
            if len(table.X) > 1 and (X.shape[1] > 2 or ":" not in form):
                for key in enumerate(table.X.shape):
                    self._sized.setdefault(key, []).append(table)

    def parts(self, target: str, size: int, axis: int = 0) -> list[Table]:
        """Other variables that may be data, and then parts of them, of that size along an axis."""

        def is_data(name: str) -> bool:
            found = self.workspace.findings.get(name)
            return name != target and (found is None or found.role not in _NOT_DATA)

        tables = (t for t in self._sized.get((axis, size), ()) if is_data(t.inputs[0]))
        return list(islice(tables, _MOST_TABLES))

    def scaled(self, table: Table, form: str) -> Table | None:
        """One of `SCALINGS` of a table, unless that changes nothing."""
        text = form.format(table.text)
        if text not in self._scaled:
            X = outcome(lambda: SCALINGS[form](table.X))
            idle = X is None or np.allclose(X, table.X, 1e-6, 1e-6, True) or np.isnan(X).all()
            self._scaled[text] = None if idle else X
        return None if (X := self._scaled[text]) is None else Table(text, table.inputs, X)

    def tables(self, target: str, n: int) -> Iterator[Table]:
        """Tables of n rows: as saved, and then scaled as a script might do in passing."""
        parts = self.parts(target, n)
        yield from parts
        saved = {finding.call for finding in self.workspace.findings.values() if finding.comparison}
        for form in SCALINGS:
            for part in parts:
                if form.format(part.text) in saved or are_scores(part.X):
                    continue
                if table := self.scaled(part, form):
                    yield table

    def measured(
        self, target: str, n: int, pairs: np.ndarray, gaps: np.ndarray
    ) -> Iterator[Measured]:
        """Each table of n rows under each metric. `gaps` are the distances of some `pairs`."""
        for table in self.tables(target, n):
            for metric in METRICS:
                if metric != "mahalanobis" or table.X.shape[1] < n:
                    yield Measured(table, (metric,) if metric != "euclidean" else ())
            if power := _exponent(table.X, pairs, gaps):
                yield Measured(table, ("minkowski", power))

    def probe(self, source: Measured, leaves: np.ndarray) -> np.ndarray | None:
        """The distances between some rows, or None if the metric does not suit the table."""
        key = source.text, leaves.tobytes()
        if key not in self._probes:
            self._probes[key] = outcome(lambda: source.among(leaves))
        return self._probes[key]

    def saved_distances(self, target: str, n: int) -> Iterator[Saved]:
        """The variables that could be the distances between n rows."""
        fitting = [item for item in self.workspace.arrays.items() if leaves_behind(item[1]) == n]
        for name, array in sorted(fitting, key=lambda item: is_square_form(item[1])):
            if name != target and not (array < 0).any():
                if is_square_form(array):
                    yield Saved(f"squareform({name})", (name,), squareform(array))
                else:
                    text = f"{name}.ravel()" if len(array) > 1 else name
                    yield Saved(text, (name,), array.ravel())


def are_scores(table: np.ndarray) -> bool:
    """Whether the columns have the mean and the spread of z-scores, with either divisor."""
    with np.errstate(all="ignore"):
        squares = np.square(table).sum(axis=0)
        spread = np.abs(squares[:, None] / [len(table), len(table) - 1] - 1).min(axis=1) < 1e-3
        return bool(spread.any() and not (np.abs(table.mean(axis=0)) > 1e-3).any())


def leaves_behind(array: np.ndarray) -> int | None:
    """The rows that `array` could hold the distances of, as a vector or as a square."""
    if array.size in array.shape:
        return n_from_condensed(array.size)
    return len(array) if is_square_form(array) else None


def distances_at(y: np.ndarray, n: int, pairs: np.ndarray) -> np.ndarray:
    """The distances between some pairs of rows, each with the lower first."""
    return np.asarray(y[condensed_offset(pairs[:, 0], n) + pairs[:, 1]])  # type: ignore[arg-type]


def pairs_among(leaves: np.ndarray) -> np.ndarray:
    """Each two of some sorted leaves, in `pdist` order."""
    return leaves[np.column_stack(np.triu_indices(len(leaves), 1))]


def _exponent(X: np.ndarray, pairs: np.ndarray, gaps: np.ndarray) -> float | None:
    """The Minkowski exponent that the last few pairs suggest, unless another metric has it."""
    steps = np.abs(X[pairs[-5:, 0]] - X[pairs[-5:, 1]]) / gaps[-5:, None]
    low, high = np.full(len(steps), 0.1), np.full(len(steps), 50.0)
    for _ in range(24):
        middle = (low + high) / 2
        above = (steps ** middle[:, None]).sum(axis=1) > 1
        low, high = np.where(above, middle, low), np.where(above, high, middle)
    powers = np.sort(low[(low > 0.1) & (high < 50)].round(3))
    power = float(powers[len(powers) // 2]) if len(powers) else 2
    return None if power in (1, 2) else int(power) if power % 1 == 0 else power


def arguments(*values: Any) -> str:
    """Further arguments of a call, as Python text."""
    return "".join(f", {value!r}" for value in values)


class Measured(NamedTuple):
    """The distances between a table's rows, computed only as far as they are asked for."""

    table: Table
    metric: tuple[Any, ...]

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.table.inputs

    @property
    def text(self) -> str:
        return f"pdist({self.table.text}{arguments(*self.metric)})"

    def among(self, leaves: np.ndarray) -> np.ndarray:
        """The distances between some of the rows."""
        distance = read_distance("pdist", OPTIONS, self.metric, {})
        metric, (X,) = fit("pdist", distance, X=self.table.X)
        return all_pairs(metric, X[leaves], X.dtype)

    def whole(self) -> np.ndarray:
        return np.asarray(pdist(self.table.X, *self.metric))

    def link(self, method: str, *options: str) -> tuple[str, Callable[[], np.ndarray]]:
        """The call of `linkage` on these distances, as text and as a function."""
        rest = (method, *([list(self.metric)] if len(self.metric) > 1 else self.metric), *options)
        return f"linkage({self.table.text}{arguments(*rest)})", lambda: linkage(self.table.X, *rest)


class Saved(NamedTuple):
    """Distances that the workspace holds. See `Measured` for the methods."""

    text: str
    inputs: tuple[str, ...]
    y: np.ndarray

    def among(self, leaves: np.ndarray) -> np.ndarray:
        return distances_at(self.y, n_from_condensed(len(self.y)) or 0, pairs_among(leaves))

    def whole(self) -> np.ndarray:
        return self.y

    def link(self, method: str) -> tuple[str, Callable[[], np.ndarray]]:
        return f"linkage({self.text}, {method!r})", lambda: linkage(self.y, method)
