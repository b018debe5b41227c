"""`matclust gmm`: a Gaussian mixture, whose size and form of covariance are chosen by BIC."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from matclust import cluster, fitgmdist, statset
from matclust.errors import InputError, MatclustWarning
from matclust.report.choice import sample
from matclust.report.clustering import Line, Method
from matclust.report.methods.partition import Fit, Search, variances
from matclust.report.recipe import arguments

# CovarianceType and SharedCovariance.
COVARIANCES = {
    "full": ("full", False),
    "diagonal": ("diagonal", False),
    "shared": ("full", True),
    "shared-diagonal": ("diagonal", True),
}
_MOST_ITERATIONS = 1000


@dataclass(frozen=True)
class Mixture(Search):
    """The best of several runs of `fitgmdist`."""

    command = "gmm"
    hint = "--covariance, --replicates, --seed"
    sample = 2000
    criterion = "bic"

    replicates: int = 5
    covariance: str | None = None

    def options(self, X: np.ndarray, covariance: str) -> dict[str, Any]:
        """The options of `fitgmdist`. The ridge stops a component collapsing on repeated values."""
        spread = variances(X)
        form, shared = COVARIANCES[covariance]
        return {
            "CovarianceType": form,
            "SharedCovariance": shared,
            "RegularizationValue": float(f"{0.01 * spread[spread > 0].min():.0e}"),
            "Replicates": self.replicates,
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
            limit = statset("MaxIter", _MOST_ITERATIONS)
            gm = fitgmdist(X, k, Options=limit, **self.options(X, self.covariance))
        [idx, _, P] = cluster(gm, X)
        outputs = {"mu": gm.mu, "Sigma": gm.Sigma, "proportions": gm.ComponentProportion, "P": P}
        measures = {"bic": gm.BIC, "aic": gm.AIC, "log_likelihood": -gm.NegativeLogLikelihood}
        return Fit(idx, gm.mu, outputs, measures, {"covariance": self.covariance}, degrees=P)

    def _best_form(self, X: np.ndarray, k: int) -> Fit:
        some = X if len(X) < 2 * self.sample else X[sample(len(X), self.sample)]
        fits = [replace(self, covariance=form).fit(some, k) for form in COVARIANCES]
        best = min(fits, key=lambda fit: (not fit.smallest, fit.measures["bic"]))
        return best if some is X else replace(self, **best.settings).fit(X, k)

    def lines(self, X: np.ndarray, fit: Fit) -> list[Line]:
        options = self.options(X, fit.settings["covariance"])
        pairs = ", ".join(arguments(*pair) for pair in options.items())
        call = f"gm = fitgmdist(X, {len(fit.centres)}, {pairs}, 'Options', options)"
        return [
            Line(f"options = statset('MaxIter', {_MOST_ITERATIONS})"),
            Line(call.replace("True", "true").replace("False", "false"), call),
            Line("[idx, nlogL, P] = cluster(gm, X)"),
        ]


METHOD = Method(Mixture.run, ("k", "covariance", "replicates", "seed"), ["sqeuclidean"])
