"""spss.cluster: SPSS's CLUSTER, from the data to a tree and its coefficients."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._runtime.panels import magnitudes
from matclust.distance._arguments import Distance, all_pairs
from matclust.distance._metrics import ABSOLUTE_CORRELATION, CORRELATION, COSINE
from matclust.distance._minkowski import (
    CHEBYCHEV,
    CITYBLOCK,
    SQUARED_EUCLIDEAN,
    minkowski,
    read_exponent,
)
from matclust.distance._pairwise import EUCLIDEAN, Metric
from matclust.distance._unit_rows import UnitRows, zero_norm_rows
from matclust.errors import InputError, InputTypeError, listed, warn
from matclust.hierarchy._linkage.select import MAX_ROWS_FOR_MATRIX, link_distances
from matclust.hierarchy._linkage_arguments import link_table
from matclust.hierarchy._methods import METHODS, WITHIN_GROUPS, Method
from matclust.hierarchy._tree import Tree
from matclust.spss.cases import OPTION_NAMES, read_cases
from matclust.spss.hierarchy import Hierarchy, read_counts
from matclust.spss.output import deliver

OPTIONS = Options("spss.cluster", "Method", "Measure", "Power", "By", "Clusters", *OPTION_NAMES)

_METHODS = {
    "baverage": (METHODS["average"], "Average Linkage (Between Groups)"),
    "waverage": (WITHIN_GROUPS, "Average Linkage (Within Groups)"),
    "single": (METHODS["single"], "Single Linkage"),
    "complete": (METHODS["complete"], "Complete Linkage"),
    "centroid": (METHODS["centroid"], "Centroid Linkage"),
    "median": (METHODS["median"], "Median Linkage"),
    "ward": (METHODS["ward"], "Ward Linkage"),
}
_SYNONYMS = {
    "between": "baverage",
    "average": "baverage",
    "within": "waverage",
    "nearest": "single",
    "furthest": "complete",
}
_METHOD_NAMES = Choices(
    "Method", "matclust:UnknownMethod", _METHODS, {w: _METHODS[n] for w, n in _SYNONYMS.items()}
)
_MEASURES = {
    "seuclid": (SQUARED_EUCLIDEAN, "squared Euclidean distance"),
    "euclid": (EUCLIDEAN, "Euclidean distance"),
    "cosine": (COSINE, "cosine"),
    "correlation": (CORRELATION, "Pearson correlation"),
    "chebychev": (CHEBYCHEV, "Chebychev distance"),
    "block": (CITYBLOCK, "block distance"),
    "minkowski": (EUCLIDEAN, "Minkowski distance"),
    "abscorrelation": (ABSOLUTE_CORRELATION, "absolute Pearson correlation"),
}
_MEASURE_NAMES = Choices(
    "Measure",
    "matclust:UnknownMeasure",
    {name: name for name in _MEASURES},
    {
        "squaredeuclidean": "seuclid",
        "sqeuclidean": "seuclid",
        "euclidean": "euclid",
        "cityblock": "block",
    },
)
_BY = Choices.of("By", "matclust:UnknownObjects", "cases", "variables")


def cluster(X: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Hierarchical cluster analysis, as SPSS's CLUSTER defines it.

    ::

        spss.cluster(X)                        prints the tables
        result = spss.cluster(X, Name, Value)

    Parameters
    ----------
    X : (n, p) array_like or DataFrame
        Cases with a missing value are left out, and keep their numbers.
    Method : str, default 'baverage'
        'baverage' (between groups), 'waverage' (within groups), 'single', 'complete',
        'centroid', 'median' or 'ward'.
    Measure : str, default 'seuclid'
        The distance 'seuclid' (squared Euclidean), 'euclid', 'chebychev', 'block' or 'minkowski';
        or the similarity 'cosine', 'correlation' or 'abscorrelation', of which the largest merges
        first.
    Power : float, default 2
        For 'minkowski'.
    By : {'cases', 'variables'}, default 'cases'
        What is clustered.
    Standardize : {'none', 'z', 'sd', 'range', 'rescale', 'max', 'mean'}, default 'none'
        How each variable is scaled first.
    Clusters : int or list of int, optional
        The numbers of clusters whose memberships are printed with the result.
    Names : array_like or str, optional
        Each case's name, or the title of a DataFrame's column of them.
    VariableNames : array_like, optional
        Each variable's name.

    Returns
    -------
    result : Hierarchy
        It prints as SPSS's tables.

    Examples
    --------
    >>> result = cluster([1, 2, 6, 9])
    >>> result.coefficients, result.membership(2)
    (array([ 1. ,  9. , 38.5]), array([1, 1, 2, 2]))
    """
    wanted = outputs("spss.cluster", 1, nargout)
    given = OPTIONS.parse(args, options)
    method, title = _METHOD_NAMES.match(given.get("Method", "baverage"))
    metric, measure = _read_measure(given)
    X, kept, names, variables = read_cases(X, given)
    noun = _BY.match(given.get("By", "cases"))[:-1]
    if noun == "variable":
        X = np.ascontiguousarray(X.T)
        kept = None
        names = variables
    if len(X) < 2:
        raise InputError("matclust:TooFewCases", f"Clustering needs 2 {noun}s or more; X has 1.")
    counts = read_counts(given["Clusters"], len(X)) if "Clusters" in given else []
    numbers = np.arange(len(X)) if kept is None else np.flatnonzero(kept)
    unit = metric.transform
    if isinstance(unit, UnitRows) and len(lost := numbers[zero_norm_rows(X, unit.centre)]):
        raise InputError(
            "matclust:NoDirection",
            f"There is no {measure} with {listed(noun, lost)}, whose values are all "
            f"{'equal' if unit.centre else '0'}.",
        )
    if method.squared and metric is not SQUARED_EUCLIDEAN:
        warn("matclust:NotSquaredEuclidean", f"{title} is meant for the Measure 'seuclid'.")
    tree, coefficients = _link(X, method, metric)
    result = Hierarchy(tree, coefficients, kept, names, noun.title(), title, measure, counts)
    return deliver(result, wanted)


def _read_measure(given: Mapping[str, Any]) -> tuple[Metric, str]:
    name = given.get("Measure", "seuclid")
    if isinstance(name, str) and name.lower() == "seuclidean":
        raise InputError(
            "matclust:UnknownMeasure",
            "'seuclidean' is MATLAB's standardised distance, and SPSS's 'seuclid' is the squared "
            "one. For the first, pass Measure='euclid' and Standardize='z'.",
        )
    metric, words = _MEASURES[name := _MEASURE_NAMES.match(name)]
    if name == "minkowski":
        power = read_exponent(given.get("Power"), "matclust:InvalidExponent")
        return minkowski(power), f"{words} of power {power:g}"
    if "Power" in given:
        raise InputTypeError("matclust:UnusedParameter", "Power is only for 'minkowski'.")
    return metric, words


def _link(X: np.ndarray, method: Method, metric: Metric) -> tuple[Tree, np.ndarray]:
    """The tree, whose heights rise as clusters grow apart, and SPSS's coefficients."""
    squared, similarity = metric is SQUARED_EUCLIDEAN, metric.transform is not None
    most = magnitudes(X)[1]
    if (squared and 0 < most < 1e-130) or (not similarity and most > (1e130 if squared else 1e280)):
        raise InputError(
            "matclust:Overflow",
            f"With values of up to {most:g}, the coefficients would overflow or underflow. Change "
            "the units, or pass Standardize='z'.",
        )
    if squared and len(X) > MAX_ROWS_FOR_MATRIX and (method.squared or method.name == "single"):
        children, heights = link_table(X, method, Distance())[0]
        heights = heights**2
    else:
        y = all_pairs(metric, X, np.float64, 2)
        if similarity:
            y -= 1
        as_supplied = method._replace(squared=False)
        children, heights = link_distances(y, len(X), as_supplied, signed=similarity)
    if method.name == "ward":
        heights = np.cumsum(heights / 2)
    return Tree(children, heights), 0 - heights if similarity else heights
