"""Classifiers, with which scripts check their clusters or assign new rows to them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from matclust.mscript import tables
from matclust.mscript.errors import unsupported
from matclust.mscript.library import _learners, _trees
from matclust.mscript.library._args import (
    choice,
    column,
    flat,
    is_empty,
    matrix,
    method_only,
    mismatch,
    options,
    positions,
    take_rows,
)
from matclust.mscript.library._learners import Fit, Sample
from matclust.mscript.library._objects import Record
from matclust.mscript.library.bridge import call
from matclust.mscript.library.cells import struct_array
from matclust.mscript.library.cleaning import rmmissing
from matclust.mscript.library.partitions import cvpartition
from matclust.mscript.library.sets import ismember, unique
from matclust.mscript.library.sorting import as_column, text_as_cell
from matclust.mscript.library.tables import select
from matclust.mscript.library.text import cellstr, char
from matclust.mscript.session import Session
from matclust.mscript.tables import contents
from matclust.mscript.text import to_strings
from matclust.mscript.values import (
    EMPTY,
    Cell,
    Strings,
    Table,
    Value,
    cell,
    is_char,
    is_numeric,
    is_text,
    normal,
    numel,
    shape_of,
    to_float,
    to_int,
    to_text,
    to_texts,
    wrong_class,
)


class Kind(NamedTuple):
    """A class of model, its learner, and that learner's options with their defaults."""

    class_name: str
    learn: _learners.Learner
    defaults: dict[str, Value]


def _ensemble(sample: Sample, given: dict[str, Value]) -> Fit:
    kind = _KINDS[{"tree": "fitctree", "discriminant": "fitcdiscr"}[given["Learners"]]]
    stumps = kind.defaults | {"MaxNumSplits": 1.0, "MinParentSize": 2.0, "MergeLeaves": "off"}
    return _learners.boosted(sample, kind.learn, stumps, to_int(given["NumLearningCycles"]))


_KNN = {"NumNeighbors": 1.0, "Distance": "euclidean", "DistanceWeight": "equal"}
_SVM = {"KernelFunction": "linear", "KernelScale": 1.0, "PolynomialOrder": 3.0}
_SVM |= {"BoxConstraint": 1.0, "Standardize": False}
_TREE: dict[str, Value] = {"MaxNumSplits": np.inf, "MinLeafSize": 1.0, "MinParentSize": 10.0}
_TREE |= {"SplitCriterion": "gdi", "MergeLeaves": "on", "Prune": "on"}  # Prune alters no node.
_KINDS = {
    # NSMethod changes only how the neighbours are found.
    "fitcknn": Kind("KNN", _learners.neighbours, _KNN | {"Standardize": False, "NSMethod": ""}),
    "fitcdiscr": Kind("Discriminant", _learners.discriminant, {"DiscrimType": "linear"}),
    "fitcnb": Kind("NaiveBayes", _learners.naive_bayes, {"DistributionNames": "normal"}),
    "fitctree": Kind("Tree", _trees.tree, _TREE),
    "fitcsvm": Kind("SVM", _learners.support_vectors, _SVM),
}
_ENSEMBLE = Kind("Ensemble", _ensemble, {"Learners": "", "NumLearningCycles": 100.0})
_SPLITS = dict.fromkeys(["KFold", "Holdout", "Leaveout", "CVPartition"])
_COMMON = {"ClassNames": None, "Prior": "empirical", "PredictorNames": None, "ResponseName": "Y"}


def _labels(y: Value) -> Value:
    """Labels as a column."""
    return text_as_cell(y) if is_char(y) else normal(as_column(y))


def _priors(prior: Value, counts: np.ndarray) -> np.ndarray:
    if is_text(prior):
        shares = counts ** (choice(prior, "empirical", "uniform") == "empirical")
    elif len(shares := flat(prior)) != len(counts):
        raise wrong_class(prior, "a prior for each class", "每个类的先验概率")
    return shares / shares.sum()


class Classifier(Record):
    """A fitted model. Rows whose label is missing, or is not among ClassNames, are left out."""

    def __init__(self, kind: Kind, x: Value, y: Value, given: dict[str, Value]) -> None:
        self.class_name, self.kind = f"Classification{kind.class_name}", kind
        self.x, self.y, self.given, labels = x, y, given, _labels(y)
        numbered = [f"x{k + 1}" for k in range(shape_of(x)[1])]
        self.predictors = to_texts(given["PredictorNames"] or cell(numbered))
        self.names = _labels(unique(rmmissing(labels)[0])[0])
        if given["ClassNames"] is not None:
            self.names = take_rows(self.names, self.codes(given["ClassNames"], known=True))
        rows, codes = self.rows(x), self.codes(y)
        if len(codes) != len(rows):
            raise mismatch(x, y)
        rows, codes = rows[codes >= 0], codes[codes >= 0]
        if np.isnan(rows).any():
            raise unsupported("training data with NaN", "含 NaN 的训练数据")
        priors = _priors(given["Prior"], np.bincount(codes))
        self.sample = Sample(rows, codes, np.full(len(rows), 1 / len(rows)), priors)
        self.fit = kind.learn(self.sample, given)

    def rows(self, x: Value) -> np.ndarray:
        """The predictors in a matrix or a table."""
        if type(x) is not Table:
            if shape_of(x)[1] != (count := len(self.predictors)):
                raise wrong_class(x, f"{count} columns", f" {count} 列")
            return matrix(x).astype(float)
        chosen = select(x, self.predictors)
        if not all(map(is_numeric, chosen.columns.values())):
            raise unsupported("categorical predictors", "分类预测变量")
        return matrix(contents(chosen)).astype(float)

    def codes(self, labels: Value, known: bool = False) -> np.ndarray:
        """The place of each label among the classes, or -1."""
        codes = ismember(_labels(labels), self.names, nargout=2)[1].ravel().astype(int) - 1
        return codes[codes >= 0] if known else codes

    def labels(self, codes: np.ndarray) -> Value:
        """Classes, in the form in which the labels were given."""
        found = take_rows(self.names, codes)
        return (
            char(found) if is_char(self.y) else cellstr(found) if type(found) is Strings else found
        )

    def properties(self) -> dict[str, Value]:
        return {
            "ResponseName": self.given["ResponseName"],
            "CategoricalPredictors": EMPTY,
            "ClassNames": self.labels(np.arange(numel(self.names))),
            "ScoreTransform": "none",
            "NumObservations": float(len(self.sample.x)),
        }

    def get(self, name: str) -> Value:
        known = self.given | self.fit.properties | self.properties()
        known |= {"X": self.x, "Y": self.y, "Prior": self.sample.priors}
        known["PredictorNames"] = cell(self.predictors)
        return known[name] if name in known and name[0].isupper() else super().get(name)

    def set(self, name: str, value: Value) -> Value:
        choice(name, "Prior", "DiscrimType", *_KNN)
        return Classifier(self.kind, self.x, self.y, self.given | {name: value})

    def method(self, name: str) -> Callable[..., Any] | None:
        return _METHODS.get(name)

    def predict(self, x: Value) -> tuple[Value, Value]:
        """Each row's best class, and the scores."""
        return self.labels(self.fit.winners(self.rows(x))), self.fit.scores(self.rows(x))

    def error(self, truth: np.ndarray, found: np.ndarray) -> float:
        """The share of rows classed wrongly, with each class weighted by its prior."""
        found, truth = found[truth >= 0], truth[truth >= 0]
        weights = self.sample.priors[truth] / np.bincount(truth)[truth]
        return float(np.average(found != truth, weights=weights))

    def loss(self, x: Value, y: Value = None) -> float:
        """For a table, `y` may be the response's name, or be left out."""
        if type(x) is Table and (y is None or is_text(y)):
            y = tables.get(x, to_text(y or self.given["ResponseName"]))
        return self.error(self.codes(y), self.fit.winners(self.rows(x)))


class CrossValidated(Record):
    """Each row's class and scores, from a model that was fitted without the row's fold."""

    class_name = "ClassificationPartitionedModel"

    def __init__(self, model: Classifier, *args: Value, session: Session) -> None:
        given, sample = options(args, **_SPLITS), model.sample
        way = next(([name, value] for name, value in given.items() if value is not None), [])
        self.model, self.partition = model, given["CVPartition"]
        if self.partition is None:
            self.partition = cvpartition(column(sample.codes), *way or ["KFold"], session=session)
        self.folds = self.partition.folds.ravel()
        self.trained: list[Classifier] = []
        self.found = np.zeros(len(sample.x), int)
        self.scores = np.full((len(sample.x), len(sample.priors)), np.nan)
        for tested in self.folds == np.arange(1, self.folds.max() + 1)[:, None]:
            trained = copy(model)
            trained.sample = sample.part(~tested)
            trained.fit = fit = model.kind.learn(trained.sample, model.given)
            self.trained.append(trained)
            self.found[tested] = fit.winners(sample.x[tested])
            self.scores[tested] = fit.scores(sample.x[tested])

    def properties(self) -> dict[str, Value]:
        split = {"KFold": float(self.folds.max()), "Partition": self.partition}
        return self.model.properties() | split | {"Trained": cell(self.trained, (-1, 1))}

    def method(self, name: str) -> Callable[..., Any] | None:
        return _FOLD_METHODS.get(name)


def _fitted(kind: Kind, x: Value, y: Value, *args: Value, session: Session) -> Value:
    """For a table, `y` may be the response's name, or a formula that is a sum of variables."""
    given = options(args, **kind.defaults, **_COMMON, **_SPLITS, CrossVal="off")
    if type(x) is Table:
        response, predictors = "", to_texts(given["PredictorNames"] or cell(x.columns))
        if is_text(y):
            response, *named = re.split(r"\s*[~+]\s*", to_text(y).strip())
            y, given["ResponseName"], predictors = (
                tables.get(x, response),
                response,
                named or predictors,
            )
        given["PredictorNames"] = cell(name for name in predictors if name != response)
    model = Classifier(kind, x, y, given)
    way = [part for name in _SPLITS if given[name] is not None for part in (name, given[name])]
    if way or choice(given["CrossVal"], "on", "off") == "on":
        return CrossValidated(model, *way, session=session)
    return model


def fitensemble(
    x: Value, y: Value, method: Value, rounds: Value, learner: Value, *args: Value, session: Session
) -> Value:
    choice(method, "AdaBoostM1")
    own = "Learners", choice(learner, "tree", "discriminant"), "NumLearningCycles", rounds
    return _fitted(_ENSEMBLE, x, y, *own, *args, session=session)


def _in_order_of_appearance(labels: Value) -> Value:
    """The older functions order text labels so, and others by value."""
    is_words = is_char(labels) or type(labels) in (Cell, Strings)
    return unique(_labels(labels), "stable")[0] if is_words else None


def classify(
    x: Value, training: Value, labels: Value, kind: Value = None, prior: Value = None
) -> tuple[Value, ...]:
    """Unlike `fitcdiscr`, this takes the classes to be equally likely."""
    given = {"DiscrimType": "linear" if is_empty(kind) else kind}
    given |= {"Prior": "uniform" if is_empty(prior) else prior}
    given |= {"ClassNames": _in_order_of_appearance(labels)}
    model = Classifier(_KINDS["fitcdiscr"], training, labels, _COMMON | given)
    (found, posterior), error = model.predict(x), model.loss(training, labels)
    logs = np.logaddexp.reduce(model.fit.properties["log_densities"](matrix(x)), axis=1)
    logs = column(logs - shape_of(x)[1] * np.log(2 * np.pi) / 2)
    terms = [{k.lower(): v for k, v in record.items()} for record in model.get("Coeffs").items()]
    if "mahalanobis".startswith(to_text(given["DiscrimType"]).lower()):
        posterior = logs = EMPTY
    return found, error, posterior, logs, struct_array(terms, (numel(model.names), -1), terms[0])


def svmtrain(x: Value, labels: Value, *args: Value) -> Classifier:
    """The older form standardizes, and gives the two classes equal weight."""
    old = options(args, kernel_function="linear", rbf_sigma=1.0, boxconstraint=1.0, autoscale=True)
    is_radial = choice(old["kernel_function"], "linear", "rbf") == "rbf"
    given = {
        "KernelFunction": old["kernel_function"],
        "KernelScale": to_float(old["rbf_sigma"]) * math.sqrt(2) if is_radial else 1.0,
        "BoxConstraint": old["boxconstraint"],
        "Standardize": old["autoscale"],
        "Prior": "uniform",
    }
    model = Classifier(_KINDS["fitcsvm"], x, labels, _COMMON | _SVM | given)
    # Its multipliers are signed, and it is the first class that is positive.
    found = model.fit.properties
    sign = (
        1 if is_empty(order := _in_order_of_appearance(labels)) or not model.codes(order)[0] else -1
    )
    found["Alpha"] = -sign * found["Alpha"] * found["SupportVectorLabels"]
    found["Bias"] *= -sign
    found["SupportVectorIndices"] = column(np.flatnonzero(found["IsSupportVector"]) + 1)
    centre, scale = _learners.scaling(model.sample.x, old["autoscale"])
    found["ScaleData"] = {"shift": normal(-centre), "scaleFactor": normal(1 / scale)}
    return model


def _nodes(model: Classifier) -> list[_trees.Node]:
    if "nodes" not in model.fit.properties:
        raise wrong_class(model, "a tree", "决策树")
    return model.fit.properties["nodes"]


def _view(model: Classifier, *args: Value, session: Session) -> None:
    if choice(options(args, Mode="text")["Mode"], "text", "graph") == "graph":
        session.notice("view draws no diagram of a tree.", "view 不绘制决策树的图形。")
        return
    rules = _trees.rules(_nodes(model), model.predictors, to_texts(to_strings(model.names)))
    session.write(f"Decision tree for classification\n{rules}")


_METHODS: dict[str, Callable[..., Any]] = {
    "predict": Classifier.predict,
    "svmclassify": lambda model, x: model.predict(x)[0],
    "posterior": lambda model, x: model.predict(x)[1],
    "loss": Classifier.loss,
    "resubPredict": lambda model: model.predict(model.x),
    "resubLoss": lambda model: model.loss(model.x, model.y),
    "crossval": CrossValidated,
    "view": _view,
}
_FOLD_METHODS: dict[str, Callable[..., Any]] = {
    "kfoldPredict": lambda cv: (cv.model.labels(cv.found), cv.scores),
    "kfoldLoss": lambda cv: cv.model.error(np.where(cv.folds, cv.model.sample.codes, -1), cv.found),
}


def knnclassify(
    x: Value, training: Value, labels: Value, k: Value = 1.0, distance: Value = "euclidean"
) -> Value:
    """A tied vote goes to the class of the nearest row."""
    nearest = call("knnsearch", [training, x, "K", k, "Distance", distance], 1)[0]
    rows = positions(nearest).reshape(shape_of(x)[0], -1)
    codes = unique(_labels(labels))[2].ravel()[rows]
    votes = (codes[:, :, None] == codes[:, None]).sum(axis=2)
    return take_rows(
        labels if is_char(labels) else _labels(labels), rows[range(len(rows)), votes.argmax(axis=1)]
    )


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **method_only("classifier", [*_METHODS, *_FOLD_METHODS]),
    **{name: partial(_fitted, kind) for name, kind in _KINDS.items()},
    **{f"Classification{kind.class_name}.fit": partial(_fitted, kind) for kind in _KINDS.values()},
    **dict.fromkeys(["fitNaiveBayes", "NaiveBayes.fit"], partial(_fitted, _KINDS["fitcnb"])),
}
