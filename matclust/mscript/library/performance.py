"""How well answers agree with the truth."""

from __future__ import annotations

import numpy as np

from matclust.mscript.indexing import index
from matclust.mscript.library._args import column, flat, invalid, mismatch, options, positions
from matclust.mscript.library._objects import Record
from matclust.mscript.library.sets import ismember, unique
from matclust.mscript.values import Value, normal, numel, to_float, to_texts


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


class Performance(Record):
    """What `classperf` gives. The first class is the positive one."""

    class_name = "classperformance"

    def __init__(self, truth: Value) -> None:
        self.classes, _, codes = unique(truth)
        self.codes = positions(codes).ravel()
        self.counts = np.zeros((numel(self.classes) + 1, numel(self.classes)))

    def properties(self) -> dict[str, Value]:
        decided = self.counts[:-1]  # By answer and truth. The last row has answers of no class.
        correct = decided.trace() / decided.sum()
        return {
            "CorrectRate": float(correct),
            "ErrorRate": float(1 - correct),
            "Sensitivity": float(decided[0, 0] / self.counts[:, 0].sum()),
            "Specificity": float(decided[1:, 1:].sum() / self.counts[:, 1:].sum()),
            "CountingMatrix": self.counts.copy(),
        }


def classperf(truth: Value, answers: Value = None, tested: Value = ":") -> Performance:
    result = truth if isinstance(truth, Performance) else Performance(truth)
    if answers is not None:
        codes = index(normal(column(result.codes)), [tested])
        if numel(codes) != numel(answers):
            raise mismatch(codes, answers)
        found = ismember(answers, result.classes, nargout=2)[1]
        np.add.at(result.counts, (flat(found).astype(int) - 1, flat(codes).astype(int)), 1)
    return result
