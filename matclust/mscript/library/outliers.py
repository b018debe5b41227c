"""Outliers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matclust.mscript.library._args import (
    along,
    at_most,
    choice,
    flat,
    floats,
    number_or,
    split_options,
)
from matclust.mscript.library.cleaning import CURVES, NEIGHBOURS, fillmissing, without_marked
from matclust.mscript.library.reductions import median, std
from matclust.mscript.library.smoothing import moving, movvar
from matclust.mscript.library.statistics import mad, prctile
from matclust.mscript.library.tables import changed_variables, variable_names
from matclust.mscript.values import Table, Value, is_text, shape_of

_MAD_SCALE = 1.482602218505602  # The standard deviation of a normal law over its MAD.
_METHODS = ("median", "mean", "quartiles", "percentiles", "movmedian", "movmean")


class _Rule(NamedTuple):
    """How outliers are found. `parameter` is a pair of percentiles, or a window."""

    method: str
    parameter: Value
    dim: Value
    given: dict[str, Value]

    def limits(self, data: np.ndarray, dim: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The lower and upper thresholds, and the centre."""
        usual = {"quartiles": 1.5, "percentiles": 0}.get(self.method, 3)
        if self.method == "mean":
            spread, low = std(data, 0.0, dim, "omitnan")
            high = low
        elif self.method == "median":
            low = high = median(data, dim, "omitnan")
            spread = _MAD_SCALE * mad(data, 1.0, dim)
        elif self.method == "movmean":
            low = high = moving("mean", data, self.parameter, dim, "omitnan")
            spread = np.sqrt(movvar(data, self.parameter, 0.0, dim, "omitnan"))
        elif self.method == "movmedian":
            low = high = moving("median", data, self.parameter, dim, "omitnan")
            spread = _MAD_SCALE * moving("mad", data, self.parameter, dim, "omitnan")
        else:
            percents = flat(self.parameter) if self.method == "percentiles" else (25, 75)
            low, high = (prctile(data, float(percent), dim) for percent in percents)
            spread = high - low
        reach = number_or(self.given["ThresholdFactor"], usual) * spread
        return low - reach, high + reach, (low + high) / 2

    def find(self, x: Value) -> tuple[np.ndarray, ...]:
        """The outliers of an array or table, and its `limits`."""
        if type(x) is not Table:
            data, axis = along(floats(x), self.dim)
            low, high, centre = self.limits(data, axis + 1.0)
            return (data < low) | (data > high), low, high, centre
        names = variable_names(x, self.given["DataVariables"])
        marks = np.zeros(shape_of(x), bool)
        for place, name in enumerate(x.columns):
            if name in names:
                marks[:, place] = self._replace(dim=1.0).find(x.columns[name])[0].any(axis=1)
        return (marks,)


def _rule(args: Sequence[Value], **defaults: Value) -> _Rule:
    rest, given = split_options(args, ThresholdFactor=None, DataVariables=None, **defaults)
    method = choice(rest.pop(0), *_METHODS) if rest and is_text(rest[0]) else "median"
    parameter = rest.pop(0) if method.startswith(("percentiles", "mov")) else None
    return _Rule(method, parameter, at_most(rest, 1)[0], given)


def isoutlier(x: Value, *args: Value) -> tuple[Value, ...]:
    return _rule(args).find(x)


def rmoutliers(x: Value, *args: Value) -> tuple[Value, ...]:
    """Outliers are sought in each column. The dimension says whether rows or columns go."""
    rule = _rule(args, MinNumOutliers=1.0)
    found = rule._replace(dim=None).find(x)
    return *without_marked(x, found[0], rule.dim, rule.given["MinNumOutliers"]), *found


def filloutliers(x: Value, fill: Value, *args: Value) -> tuple[Value, ...]:
    rule = _rule(args)
    how = choice(fill, "center", "clip", *NEIGHBOURS, *CURVES) if is_text(fill) else "constant"

    def filled(items: Value) -> np.ndarray:
        data, (marks, low, high, centre) = floats(items), rule.find(items)
        if how in NEIGHBOURS + CURVES:
            dims = [] if rule.dim is None else [rule.dim]
            values = fillmissing(np.where(marks, np.nan, data), how, *dims)[0]
        else:
            values = {"center": centre, "clip": data.clip(low, high), "constant": fill}[how]
        return np.where(marks, values, data)

    if type(x) is Table:
        return changed_variables(x, rule.given["DataVariables"], filled), *rule.find(x)
    return filled(x), *rule.find(x)
