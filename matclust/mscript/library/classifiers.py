"""Simple classifiers, which scripts use to check clusters: neighbours, Bayes and discriminants."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import matclust
from matclust.mscript.library._args import (
    choice,
    invalid,
    matrix,
    method_only,
    mismatch,
    options,
    take_rows,
)
from matclust.mscript.library.bridge import to_python
from matclust.mscript.library.sets import ismember, unique
from matclust.mscript.library.sorting import as_column
from matclust.mscript.tables import contents
from matclust.mscript.values import Object, Table, Value, is_true, normal, numel, to_int

Scores = Callable[[np.ndarray], np.ndarray]  # From rows to a probability for each class.


def _rows(x: Value) -> np.ndarray:
    return matrix(contents(x) if type(x) is Table else x)


class Classifier(Object):
    """A fitted model. `codes` holds each training row's class, from 0."""

    def __init__(self, class_name: str, x: Value, labels: Value) -> None:
        self.class_name, self.x, self.labels = class_name, _rows(x), normal(as_column(labels))
        if numel(labels) != len(self.x):
            raise mismatch(x, labels)
        if np.isnan(self.x).any():
            raise invalid("The training data must not hold NaN.", "训练数据不能包含 NaN。")
        names, _, kinds = unique(self.labels)
        self.names, self.codes = normal(names), kinds.ravel().astype(int) - 1
        self.priors = np.bincount(self.codes) / len(self.codes)
        self.scores: Scores

    def properties(self) -> dict[str, Value]:
        return {
            "ClassNames": self.names,
            "NumObservations": float(len(self.x)),
            "Prior": normal(self.priors),
        }

    def get(self, name: str) -> Value:
        known = self.properties() | {"X": self.x, "Y": self.labels}
        return known[name] if name in known else super().get(name)

    def method(self, name: str) -> Callable[..., Any] | None:
        return _METHODS.get(name)

    def predict(self, x: Value) -> tuple[Value, Value]:
        """Each row's likeliest class, and the probabilities. A tie goes to the first class."""
        scores = self.scores(_rows(x))
        return take_rows(self.names, scores.argmax(axis=1)), scores

    def loss(self, x: Value, labels: Value) -> float:
        """The share of rows classed wrongly, with each class weighted by its prior."""
        truth = (
            ismember(normal(as_column(labels)), self.names, nargout=2)[1].ravel().astype(int) - 1
        )
        wrong = self.scores(_rows(x)).argmax(axis=1) != truth
        return float(np.average(wrong, weights=self.priors[truth] / np.bincount(truth)[truth]))


def fitcknn(x: Value, labels: Value, *args: Value) -> Classifier:
    given = options(args, NumNeighbors=1.0, Distance="euclidean", Standardize=False)
    model, k = Classifier("ClassificationKNN", x, labels), to_int(given["NumNeighbors"])
    centre, scale = np.zeros(1), np.ones(1)
    if is_true(given["Standardize"]):
        centre, scale = model.x.mean(axis=0), model.x.std(axis=0, ddof=1)
        scale = np.where(scale > 0, scale, 1)

    def scores(rows: np.ndarray) -> np.ndarray:
        known, queries = (model.x - centre) / scale, (rows - centre) / scale
        nearest = matclust.knnsearch(
            known, queries, K=k, Distance=to_python(given["Distance"]), nargout=1
        )
        votes = model.codes[nearest.reshape(len(rows), -1) - 1]
        return (votes[:, :, None] == np.arange(len(model.priors))).mean(axis=1)

    model.scores = scores
    return model


def _gaussian(model: Classifier, pooled: bool, diagonal: bool) -> Classifier:
    """Give a model the scores of one normal law for each class."""
    groups = [model.x[model.codes == code] for code in range(len(model.priors))]
    means = [group.mean(axis=0) for group in groups]
    scatters = [
        (group - mean).T @ (group - mean) for group, mean in zip(groups, means, strict=True)
    ]
    if pooled:
        covariances = [sum(scatters) / (len(model.x) - len(groups))] * len(groups)
    else:
        covariances = [
            scatter / (len(group) - 1) for scatter, group in zip(scatters, groups, strict=True)
        ]
    try:
        factors = [np.linalg.cholesky(np.diag(np.diag(c)) if diagonal else c) for c in covariances]
    except np.linalg.LinAlgError:
        raise invalid(
            "A class's covariance matrix is singular.", "某个类的协方差矩阵是奇异的。"
        ) from None

    def scores(rows: np.ndarray) -> np.ndarray:
        logs = np.log(model.priors) - np.column_stack(
            [
                (np.linalg.solve(factor, (rows - mean).T) ** 2).sum(axis=0) / 2
                + np.log(np.diag(factor)).sum()
                for mean, factor in zip(means, factors, strict=True)
            ]
        )
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    model.scores = scores
    return model


def fitcdiscr(x: Value, labels: Value, *args: Value) -> Classifier:
    kind = choice(
        options(args, DiscrimType="linear")["DiscrimType"],
        "linear",
        "quadratic",
        "diaglinear",
        "diagquadratic",
    )
    model = Classifier("ClassificationDiscriminant", x, labels)
    return _gaussian(model, kind.endswith("linear"), kind.startswith("diag"))


def fitcnb(x: Value, labels: Value) -> Classifier:
    return _gaussian(Classifier("ClassificationNaiveBayes", x, labels), False, True)


def classify(
    sample: Value, training: Value, labels: Value, kind: Value = "linear"
) -> tuple[Value, ...]:
    """Unlike `fitcdiscr`, this takes the classes to be equally likely."""
    model = fitcdiscr(training, labels, "DiscrimType", kind)
    model.priors = np.full_like(model.priors, 1 / len(model.priors))
    found, posterior = model.predict(sample)
    return found, model.loss(training, labels), posterior


_METHODS: dict[str, Callable[..., Any]] = {
    "predict": Classifier.predict,
    "loss": Classifier.loss,
    "resubPredict": lambda model: model.predict(model.x),
    "resubLoss": lambda model: model.loss(model.x, model.labels),
}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **method_only("classifier", _METHODS),
    "fitNaiveBayes": fitcnb,
    "NaiveBayes.fit": fitcnb,
}
