"""`matclust gmm`: a Gaussian mixture, whose size and form of covariance are chosen by BIC."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from matclust import cluster, fitgmdist, kmeans, statset
from matclust.errors import InputError, MatclustWarning
from matclust.report.choice import Judge, sample
from matclust.report.clustering import Line, Method
from matclust.report.dataset.data import Data
from matclust.report.dataset.outliers import far_outliers
from matclust.report.methods.partition import Comparison, Fit, Partition, Search, variances
from matclust.report.recipe import arguments

# CovarianceType and SharedCovariance.
COVARIANCES = {
    "full": ("full", False),
    "diagonal": ("diagonal", False),
    "shared": ("full", True),
    "shared-diagonal": ("diagonal", True),
}
_MOST_ITERATIONS = 1000
_ROWS_PER_VARIABLE = 3
_RIDGE = 0.01  # As a share of the variance.
_STRETCHED = 10  # A variance with far outliers, as a multiple of that without them.
# Kaufman and Rousseeuw (1990) call a structure strong above this mean silhouette.
_STRONG = 0.7
_MANY_ROWS = 2000  # On tables this long, BIC alone recovered known classes better.


@dataclass(frozen=True)
class Mixture(Search):
    """The best of several runs of `fitgmdist`."""

    command = "gmm"
    hint = "--covariance, --replicates, --seed"
    sample = 2000
    criterion = "bic"

    replicates: int = 5
    covariance: str | None = None
    rating_step: float = 0  # The size of one point in X, if there are ratings.

    @classmethod
    def run(cls, data: Data, metric: str, **options: Any) -> Partition:
        return super().run(data, metric, rating_step=float(data.steps.max()), **options)

    def options(self, usual: np.ndarray, covariance: str) -> dict[str, Any]:
        """The options of `fitgmdist`. The ridge stops a component collapsing on repeated values."""
        spread = variances(usual)[np.ptp(usual, axis=0) > 0]  # Rounding makes a constant vary.
        # With this variance, a component at one rating gives it a probability of 1 and no more.
        for_ratings = self.rating_step**2 / (2 * np.pi)
        ridge = max(_RIDGE * spread[spread > 0].min(), for_ratings)
        form, shared = COVARIANCES[covariance]
        return {
            "CovarianceType": form,
            "SharedCovariance": shared,
            "RegularizationValue": float(f"{ridge:.0e}"),
        }

    def call(self, X: np.ndarray, k: int) -> Fit:
        if len(X) <= max(k, X.shape[1]):
            raise InputError(
                "matclust:TooFewRows",
                "A Gaussian mixture needs more rows than variables, and more than clusters. Use "
                "fewer --columns, or matclust kmeans.",
            )
        if self.covariance is None:
            return self._best_form(X, k)
        # A replicate that stops short is rarely the best, and its BIC only errs on the high side.
        with warnings.catch_warnings(action="ignore", category=MatclustWarning):
            usual = _usual_rows(X)
            options = self.options(usual, self.covariance)
            if _is_stretched(X, usual):
                options["Start"] = kmeans(X, k, Replicates=self.replicates, nargout=1)
            else:
                options["Replicates"] = self.replicates
            gm = fitgmdist(X, k, Options=statset("MaxIter", _MOST_ITERATIONS), **options)
        [idx, _, P] = cluster(gm, X)
        outputs = {"mu": gm.mu, "Sigma": gm.Sigma, "proportions": gm.ComponentProportion, "P": P}
        measures = {"bic": gm.BIC, "aic": gm.AIC, "log_likelihood": -gm.NegativeLogLikelihood}
        return Fit(idx, gm.mu, outputs, measures, {"covariance": self.covariance}, degrees=P)

    def choose(self, compared: Comparison, among: Sequence[int]) -> tuple[int, str]:
        """BIC's k if its components lie apart, and otherwise the clearest k up to that one.

        BIC looks for the best density, so it covers a skewed group with several components.
        """
        k = compared.lowest("bic", among)
        if len(compared.judge.X) >= _MANY_ROWS:
            return k, "bic"
        fewer = [each for each in among or compared.fits if each <= k]
        clearest = compared.scan.best(fewer)
        if clearest == k or np.isnan(compared.scan.trials[clearest].score):
            return k, "bic"
        if _separation(compared.judge.unrounded or compared.judge, compared.fits[k]) > _STRONG:
            return k, "bic"
        return clearest, "overlap"

    def _best_form(self, X: np.ndarray, k: int) -> Fit:
        """A run or two of each form pick the one that then gets all the replicates."""
        some = X if len(X) < 2 * self.sample else X[sample(len(X), self.sample)]
        trial = replace(self, replicates=min(self.replicates, 2, k))
        fits = [replace(trial, covariance=form).fit(some, k) for form in _forms(some, k)]
        best = min(fits, key=lambda fit: (not fit.smallest, fit.measures["bic"]))
        return replace(self, **best.settings).fit(X, k)

    def lines(self, X: np.ndarray, fit: Fit) -> list[Line]:
        usual = _usual_rows(X)
        options = self.options(usual, fit.settings["covariance"])
        pairs = ", ".join(arguments(*pair) for pair in options.items())
        k, start = len(fit.centres), arguments("Replicates", self.replicates)
        if _is_stretched(X, usual):
            start = f"'Start', kmeans(X, {k}, {start})"
        call = f"gm = fitgmdist(X, {k}, {pairs}, {start}, 'Options', options)"
        return [
            Line(f"options = statset('MaxIter', {_MOST_ITERATIONS})"),
            Line(call.replace("True", "true").replace("False", "false"), call),
            Line("[idx, nlogL, P] = cluster(gm, X)"),
        ]


def _usual_rows(X: np.ndarray) -> np.ndarray:
    """All but the far outliers, whose share of the variance would blur the groups into one."""
    usual = np.delete(X, far_outliers(X), axis=0)
    return usual if np.ptp(usual, axis=0).any() else X


def _is_stretched(X: np.ndarray, usual: np.ndarray) -> bool:
    """Whether outliers make up nearly all of a variance. `fitgmdist` would start too wide."""
    return bool((variances(X) > _STRETCHED * variances(usual)).any())


def _forms(X: np.ndarray, k: int) -> list[str]:
    """The forms worth trying. A full matrix needs several rows for each variable."""
    rows, variables = X.shape
    forms = []
    for name, (form, shared) in COVARIANCES.items():
        matrices = 1 if shared else k
        estimable = form == "diagonal" or rows >= _ROWS_PER_VARIABLE * variables * matrices
        if estimable and not (shared and k == 1):
            forms.append(name)
    return forms


def _separation(judge: Judge, fit: Fit) -> float:
    """The mean silhouette by Mahalanobis distance, so that long, parallel clusters lie apart."""
    X = judge.X[:, np.ptp(judge.X, axis=0) > 0]
    X = X / X.std(axis=0)
    means = np.array([X[fit.idx == label].mean(axis=0) for label in range(1, fit.idx.max() + 1)])
    residuals = X - means[fit.idx - 1]
    within = residuals.T @ residuals / len(X) + _RIDGE * np.eye(X.shape[1])
    whitened = np.linalg.solve(np.linalg.cholesky(within), X.T).T
    return judge._replace(X=whitened).mean_silhouette(fit.idx)


METHOD = Method(Mixture.run, ("k", "covariance", "replicates", "seed"), ["sqeuclidean"])
