"""The mathematics of the classifiers. Each learner takes a `Sample` and its options."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

import matclust
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import choice, column, flat, invalid
from matclust.mscript.library.bridge import to_python
from matclust.mscript.library.cells import struct_array
from matclust.mscript.library.competition import softmax
from matclust.mscript.memory import check_size
from matclust.mscript.values import (
    EMPTY,
    Value,
    cell,
    is_text,
    is_true,
    normal,
    to_float,
    to_int,
    to_text,
    to_texts,
)


class Sample(NamedTuple):
    """Training data. `codes` holds each row's class from 0; `weights` and `priors` add up to 1."""

    x: np.ndarray
    codes: np.ndarray
    weights: np.ndarray
    priors: np.ndarray

    def part(self, rows: np.ndarray) -> Sample:
        """Some of the rows, under the same priors."""
        weights = self.weights[rows]
        return Sample(self.x[rows], self.codes[rows], weights / weights.sum(), self.priors)

    def class_weights(self) -> np.ndarray:
        """By row and class: each row's weight, scaled so that a class has its prior in all."""
        members = (self.codes[:, None] == np.arange(len(self.priors))) * self.weights[:, None]
        return np.nan_to_num(members * (self.priors / members.sum(axis=0)))


class Fit(NamedTuple):
    """What was learnt: a function from rows to a score for each class, and properties."""

    scores: Callable[[np.ndarray], np.ndarray]
    properties: dict[str, Any]

    def winners(self, rows: np.ndarray) -> np.ndarray:
        """Each row's best class. A tie, to within rounding, goes to the first."""
        scores = self.scores(rows)
        return (scores >= scores.max(axis=1, keepdims=True) - 1e-13).argmax(axis=1)


Learner = Callable[[Sample, dict[str, Value]], Fit]


def scaling(x: np.ndarray, wanted: Value) -> tuple[np.ndarray, np.ndarray]:
    """The centres and scales that 'Standardize' asks for."""
    if not (to_text(wanted) == "on" if is_text(wanted) else is_true(wanted)):
        return np.zeros(x.shape[1]), np.ones(x.shape[1])
    spread = x.std(axis=0, ddof=1)
    return x.mean(axis=0), np.where(spread > 0, spread, 1)


def neighbours(sample: Sample, given: dict[str, Value]) -> Fit:
    centre, scale = scaling(sample.x, given["Standardize"])
    known, k = (sample.x - centre) / scale, min(to_int(given["NumNeighbors"]), len(sample.x))
    powers = ["equal", "inverse", "squaredinverse"]
    power, weights = powers.index(choice(given["DistanceWeight"], *powers)), sample.class_weights()
    metric = to_python(given["Distance"])

    def scores(rows: np.ndarray) -> np.ndarray:
        found = matclust.knnsearch(known, (rows - centre) / scale, K=k, Distance=metric, nargout=2)
        nearest, distances = (part.reshape(len(rows), k) for part in found)
        closeness = np.maximum(distances, 1e-100) ** -power
        votes = np.einsum("ik,ikc->ic", closeness, weights[nearest - 1])
        return votes / votes.sum(axis=1, keepdims=True)

    return Fit(scores, {})


def _whitening(covariance: np.ndarray, pseudo: bool) -> tuple[np.ndarray, float]:
    """The matrix that makes deviations uncorrelated with variance 1, and the log determinant."""
    spread = np.sqrt(np.diag(covariance))
    spread[spread == 0] = 1
    values, vectors = np.linalg.eigh(covariance / np.outer(spread, spread))
    kept = values > len(values) * np.spacing(values.max())
    if not (pseudo or kept.all()):
        raise invalid("A class's covariance matrix is singular.", "某个类的协方差矩阵是奇异的。")
    matrix = vectors[:, kept] / np.sqrt(values[kept]) / spread[:, None]
    return matrix, np.log(values[kept]).sum() + 2 * np.log(spread).sum()


_SHAPES = [f"{a}{b}" for a in ("", "diag", "pseudo") for b in ("linear", "quadratic")]


def discriminant(sample: Sample, given: dict[str, Value]) -> Fit:
    """One normal law for each class. 'mahalanobis' goes by distance alone."""
    kind = choice(given["DiscrimType"], *_SHAPES, "mahalanobis")
    weights = (sample.codes == np.arange(len(sample.priors))[:, None]) * sample.weights
    totals = weights.sum(axis=1)
    means = weights @ sample.x / totals[:, None]
    gaps = sample.x - means[sample.codes]
    scatters = np.array([gaps.T * row @ gaps for row in weights])
    freedom = totals - (weights**2).sum(axis=1) / totals  # With equal weights, (n - 1) / N.
    is_pooled = kind.endswith("linear")
    if is_pooled:
        scatters, freedom = scatters.sum(axis=0, keepdims=True), freedom.sum(keepdims=True)
    covariances = scatters / freedom[:, None, None]
    covariances *= np.eye(means.shape[1]) if kind.startswith("diag") else 1
    laws = [_whitening(covariance, kind.startswith("pseudo")) for covariance in covariances]
    matrices, determinants = zip(*laws * (len(means) if is_pooled else 1), strict=True)
    offsets = (np.log(sample.priors) - np.array(determinants) / 2) * (kind != "mahalanobis")

    def logs(rows: np.ndarray) -> np.ndarray:
        pairs = zip(means, matrices, strict=True)
        return (
            offsets - np.column_stack([(((rows - m) @ w) ** 2).sum(axis=1) for m, w in pairs]) / 2
        )

    def scores(rows: np.ndarray) -> np.ndarray:
        return softmax(logs(rows).T).T

    def boundary(i: int, j: int) -> dict[str, Value]:
        (a, p), (b, q) = ((means[k], matrices[k] @ matrices[k].T) for k in (i, j))
        terms = {"Const": offsets[i] - offsets[j] - (a @ p @ a - b @ q @ b) / 2}
        terms |= {"Linear": column(p @ a - q @ b)} | (
            {} if is_pooled else {"Quadratic": (q - p) / 2}
        )
        return {name: normal(term) if i != j else EMPTY for name, term in terms.items()}

    boundaries = [boundary(i, j) for j, i in np.ndindex(len(means), len(means))]
    sigma = np.diagonal(covariances, 0, 1, 2)[:, None] if kind.startswith("diag") else covariances
    properties = {"Mu": means, "Sigma": np.moveaxis(sigma, 0, 2), "log_densities": logs}
    return Fit(
        scores, properties | {"Coeffs": struct_array(boundaries, (len(means), -1), boundaries[0])}
    )


def naive_bayes(sample: Sample, given: dict[str, Value]) -> Fit:
    for name in to_texts(given["DistributionNames"]):
        choice(name, "normal")
    fit = discriminant(sample, {"DiscrimType": "diagquadratic"})
    means, spreads = fit.properties["Mu"], np.sqrt(fit.properties["Sigma"][0].T)
    pairs = map(column, zip(flat(means), flat(spreads), strict=True))
    return Fit(fit.scores, {"DistributionParameters": cell(pairs, means.shape)})


def _dual_solution(gram: np.ndarray, y: np.ndarray, limits: np.ndarray) -> tuple[np.ndarray, float]:
    """Each row's signed multiplier, and the bias, by SMO with Fan, Chen and Lin's (2005) pairs."""
    low, high = np.minimum(y * limits, 0), np.maximum(y * limits, 0)
    multipliers, residuals, diagonal = np.zeros(len(y)), y.copy(), np.diag(gram)
    for _ in range(1_000_000):
        i = np.where(multipliers < high, residuals, -np.inf).argmax()
        gains = np.where(multipliers > low, residuals[i] - residuals, -np.inf)
        if gains.max() < 1e-5:
            break
        curvatures = np.maximum(diagonal[i] + diagonal - 2 * gram[i], 1e-12)
        j = (gains * abs(gains) / curvatures).argmax()
        step = min(gains[j] / curvatures[j], high[i] - multipliers[i], multipliers[j] - low[j])
        multipliers[i] += step
        multipliers[j] -= step
        residuals -= step * (gram[i] - gram[j])
    else:
        raise invalid("The machine did not converge: standardize the data.", "未收敛，请先标准化。")
    free = (multipliers > low) & (multipliers < high)
    return multipliers, residuals[free].mean() if free.any() else residuals[i] - gains.max() / 2


def support_vectors(sample: Sample, given: dict[str, Value]) -> Fit:
    """The second of two classes is the positive one."""
    if len(sample.priors) != 2:
        raise unsupported("fitcsvm with other than two classes", "类别数不是 2 的 fitcsvm")
    if is_text(given["KernelScale"]):
        raise unsupported("a KernelScale of 'auto'", "'auto' 作为 KernelScale")
    centre, scale = scaling(sample.x, given["Standardize"])
    x, y, width = (
        (sample.x - centre) / scale,
        2.0 * sample.codes - 1,
        to_float(given["KernelScale"]),
    )
    kind = choice(given["KernelFunction"], "linear", "gaussian", "rbf", "polynomial")

    def gram(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        check_size((len(a), len(b)), 24)
        products = a @ b.T / width**2
        if kind in ("gaussian", "rbf"):
            return np.exp(2 * products - (np.vecdot(a, a)[:, None] + np.vecdot(b, b)) / width**2)
        return products if kind == "linear" else (1 + products) ** to_int(given["PolynomialOrder"])

    limits = to_float(given["BoxConstraint"]) * len(x) * sample.class_weights().sum(axis=1)
    multipliers, bias = _dual_solution(gram(x, x), y, limits)
    used = abs(multipliers) > 1e-12 * limits

    def scores(rows: np.ndarray) -> np.ndarray:
        return np.outer(gram((rows - centre) / scale, x[used]) @ multipliers[used] + bias, [-1, 1])

    properties = {
        "Alpha": column(abs(multipliers[used])),
        "Beta": column(multipliers @ x / width) if kind == "linear" else EMPTY,
        "Bias": bias,
        "IsSupportVector": used[:, None],
        "SupportVectors": x[used],
        "SupportVectorLabels": column(y[used]),
    }
    return Fit(scores, properties)


def boosted(sample: Sample, learn: Learner, given: dict[str, Value], rounds: int) -> Fit:
    """Freund and Schapire's AdaBoost, for two classes."""
    if len(sample.priors) != 2:
        raise invalid("AdaBoostM1 needs two classes.", "AdaBoostM1 需要两个类别。")
    weights, members = sample.class_weights().sum(axis=1), list[tuple[Fit, float]]()
    for _ in range(rounds):
        fit = learn(
            Sample(sample.x, sample.codes, weights, np.bincount(sample.codes, weights)), given
        )
        wrong = fit.winners(sample.x) != sample.codes
        error = weights[wrong].sum()
        if error > 0.5:
            break
        members.append((fit, np.log((1 - error) / max(error, np.finfo(float).eps)) / 2))
        if error == 0:
            break
        weights = weights / np.where(wrong, 2 * error, 2 * (1 - error))

    def scores(rows: np.ndarray) -> np.ndarray:
        return np.outer(sum(say * (2 * fit.winners(rows) - 1) for fit, say in members), [-1, 1])

    return Fit(scores, {"NumTrained": len(members)})
