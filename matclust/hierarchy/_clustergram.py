"""A clustergram's options, trees and order."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import observations, place, vector
from matclust._compat.groups import read_names
from matclust._compat.options import Choices
from matclust._compat.scalars import number, switch
from matclust.distance.pdist import pdist
from matclust.errors import InputError
from matclust.hierarchy.dendrogram import dendrogram
from matclust.hierarchy.linkage import linkage
from matclust.hierarchy.optimalleaforder import optimalleaforder
from matclust.stats.zscore import zscore

DEFAULTS: dict[str, Any] = {
    "Standardize": "none",
    "Cluster": "all",
    "RowPDist": "euclidean",
    "ColumnPDist": "euclidean",
    "Linkage": "average",
    "Dendrogram": 0,
    "OptimalLeafOrder": None,
    "LogTrans": False,
    "ImputeFun": None,
    "Colormap": "redgreencmap",
    "DisplayRange": 3,
    "Symmetric": True,
    "DisplayRatio": 0.2,
    "ShowDendrogram": True,
    "Annotate": False,
    "AnnotPrecision": 2,
    "AnnotColor": "w",
    "RowLabelsRotate": 0,
    "ColumnLabelsRotate": 90,
}

_BAD = "bioinfo:clustergram:InvalidInput"
_MOST_TO_ORDER = 1500


class Side(NamedTuple):
    """The rows, or the columns."""

    tree: np.ndarray | None
    order: np.ndarray  # 0-based.
    labels: list[str]  # In that order.
    threshold: Any
    ratio: float


class Arrangement(NamedTuple):
    """All that is needed to draw a clustergram."""

    values: np.ndarray  # In clustered order.
    rows: Side
    columns: Side
    colour_limits: tuple[float, float]
    options: dict[str, Any]


def _dimension(value: Any, name: str, third: str) -> str:
    words = ("column", "row", third)
    if isinstance(value, str):
        return Choices.of(name, _BAD, *words).match(value)
    if (code := number(value, name)) not in (1, 2, 3):
        raise InputError(_BAD, f"{name}, as a number, must be 1, 2 or 3; it is {code:g}.")
    return words[int(code) - 1]


def _listed(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray):
        return value.ravel().tolist()
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _prepared(data: np.ndarray, options: Mapping[str, Any]) -> np.ndarray:
    if min(data.shape) < 2:
        raise InputError(_BAD, "data needs at least two rows and two columns.")
    if switch(options["LogTrans"], "LogTrans"):
        if (data <= 0).any():
            where = place(data.shape, int((data <= 0).argmax()))
            raise InputError(_BAD, f"LogTrans needs positive data, unlike that at {where}.")
        data = np.log2(data)
    if options["ImputeFun"] is not None and np.isnan(data).any():
        impute, *extra = _listed(options["ImputeFun"])
        data = observations(impute(data.copy(), *extra), "The result of ImputeFun")
    if not np.isfinite(data).all():
        at = int(np.isfinite(data).argmin())
        raise InputError(
            "bioinfo:clustergram:MissingValue",
            f"data has {data.flat[at]} at {place(data.shape, at)}. Remove it, or give ImputeFun.",
        )
    along = _dimension(options["Standardize"], "Standardize", "none")
    return data if along == "none" else zscore(data, 0, 1 if along == "column" else 2, nargout=1)


def _side(X: np.ndarray, name: str, clustered: bool, options: Mapping[str, Any]) -> Side:
    """Cluster the rows of X, which are the data's 'Row's or 'Column's."""
    own = 0 if name == "Row" else -1  # Of an option that may have a value for each side.
    labels = read_names(options.get(f"{name}Labels"), f"{name}Labels", len(X))
    tree = None
    order = np.arange(len(X))
    if clustered:
        distances = pdist(X, *_listed(options[f"{name}PDist"]), nargout=1)
        if not np.isfinite(distances).all():
            raise InputError(_BAD, f"{name}PDist is undefined for some {name.lower()}s of data.")
        tree = linkage(distances, _listed(options["Linkage"])[own], nargout=1)
        optimal = options["OptimalLeafOrder"]
        if len(X) <= _MOST_TO_ORDER if optimal is None else switch(optimal, "OptimalLeafOrder"):
            order = optimalleaforder(tree, distances, nargout=1) - 1
        else:
            order = dendrogram(tree, 0, Draw=False, nargout=3)[2] - 1
    ratio = float(vector(options["DisplayRatio"], "DisplayRatio")[own])
    if not 0 < ratio < np.inf:
        raise InputError(_BAD, f"DisplayRatio must be above 0; it is {ratio:g}.")
    threshold = _listed(options["Dendrogram"])[own]
    return Side(tree, order, [labels[index] for index in order], threshold, ratio)


def arrange(data: np.ndarray, given: Mapping[str, Any]) -> Arrangement:
    """Check the options, and cluster."""
    options = DEFAULTS | dict(given)
    for name in ("Symmetric", "ShowDendrogram", "Annotate"):
        value = options[name]
        options[name] = value == "true" if value in ("true", "false") else switch(value, name)
    data = _prepared(data, options)
    along = _dimension(options["Cluster"], "Cluster", "all")
    rows = _side(data, "Row", along != "row", options)
    columns = _side(data.T, "Column", along != "column", options)
    reach = number(options["DisplayRange"], "DisplayRange")
    if not 0 < reach < np.inf:
        raise InputError(_BAD, f"DisplayRange must be above 0; it is {reach:g}.")
    limits = (-reach, reach) if options["Symmetric"] else (data.min(), data.max())
    return Arrangement(data[np.ix_(rows.order, columns.order)], rows, columns, limits, options)


def leaves_under(tree: np.ndarray, link: int) -> np.ndarray:
    """The 0-based leaves below a 0-based link."""
    n = len(tree) + 1
    below = np.zeros(2 * n - 1, bool)
    below[n + link] = True
    for row in range(link, -1, -1):
        below[tree[row, :2].astype(int) - 1] = below[n + row]
    return np.flatnonzero(below[:n])
