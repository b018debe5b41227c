"""ROC curves."""

from __future__ import annotations

import numpy as np

from matclust.mscript.library._args import column, flat, invalid, mismatch, options
from matclust.mscript.values import Value, numel, to_float, to_texts


def perfcurve(labels: Value, scores: Value, positive: Value, *args: Value) -> tuple[Value, ...]:
    """The rates of false and true positives at each threshold, and the area under them."""
    options(args)
    if numel(labels) != numel(scores):
        raise mismatch(labels, scores)
    if type(labels) in (np.ndarray, float, bool):
        kept, is_positive = ~np.isnan(flat(labels)), flat(labels) == to_float(positive)
    else:
        names = np.array(to_texts(labels))
        kept, is_positive = ~np.isin(names, ["", "<undefined>"]), names == to_texts(positive)[0]
    kept &= ~np.isnan(flat(scores))
    is_positive = is_positive[kept]
    if is_positive.all() or not is_positive.any():
        raise invalid("The labels must hold the class, and another.", "标签中须有正类和其他类。")
    levels, places = np.unique(-flat(scores)[kept], return_inverse=True)
    x, y = (
        np.append(0, np.bincount(places, chosen).cumsum() / chosen.sum())
        for chosen in (~is_positive, is_positive)
    )
    return column(x), column(y), column(-np.append(levels[0], levels)), np.trapezoid(y, x)
