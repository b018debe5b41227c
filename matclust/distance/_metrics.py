"""The one table of metrics. Every function and command that takes a distance reads it.

To add a metric, add its record here and, if no existing one will do, its term in `_terms` or its
transform in `_transforms`. docs/development.md has an example.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from matclust.distance._domains import Domain, Tables
from matclust.distance._mahalanobis import fit_bnorm, fit_mahalanobis
from matclust.distance._minkowski import (
    CHEBYCHEV,
    CITYBLOCK,
    SQUARED_EUCLIDEAN,
    fit_fast,
    fit_fast_seuclidean,
    fit_minkowski,
    fit_seuclidean,
)
from matclust.distance._pairwise import EUCLIDEAN, Metric
from matclust.distance._terms import JACCARD_UNIT, Finish, Term
from matclust.distance._transforms import log_loss, unit_ranks, with_negentropy
from matclust.distance._unit_rows import UnitRows
from matclust.errors import InputError

# From the function's name, its tables, DistParameter and Weights to a metric.
Fit = Callable[[str, Tables, Any, Any], Metric]


class MetricSpec(NamedTuple):
    """All that the package knows of a named distance."""

    metric: Metric | Fit  # A function, if it depends on the data or on a parameter.
    domain: Domain = Domain.ANY
    takes_parameter: bool = False
    options: tuple[str, ...] = ()  # Which of Weights, Labels and Categorical it takes.
    symmetric: bool = True
    discrete: bool = False  # It only asks whether values are equal, so they may be codes.
    scales_columns: bool = False  # It divides by their spread, so none may be constant.
    needs_raw_values: bool = False  # It means nothing on z-scores, so the commands make none.
    on_command_line: bool = True  # False if it needs more than its name, or loses digits.
    matlab_handle: str = ""  # If MATLAB lacks it: MATLAB code for it, from a row a to the rows B.

    def fit(self, call: str, tables: Tables, parameter: Any, weights: Any) -> Metric:
        """The metric for these tables."""
        if isinstance(self.metric, Metric):
            return self.metric
        return self.metric(call, tables, parameter, weights)


COSINE = Metric(Term.PRODUCT, Finish.ONE_MINUS, transform=UnitRows(centre=False))
CORRELATION = COSINE._replace(transform=UnitRows(centre=True))
ABSOLUTE_CORRELATION = CORRELATION._replace(finish=Finish.ONE_MINUS_ABSOLUTE)
HAMMING = Metric(Term.UNEQUAL, Finish.MEAN)
JACCARD = Metric(Term.JACCARD, Finish.JACCARD)


def _fit_jaccard(call: str, tables: Tables, *_: Any) -> Metric:
    most = int(JACCARD_UNIT) // 2 - 1  # One double holds both counts exactly up to here.
    if tables["X"].shape[1] > most:
        raise InputError("matclust:TooManyColumns", f"jaccard takes at most {most:,} columns.")
    return JACCARD


MATLAB_METRICS = {
    "euclidean": MetricSpec(EUCLIDEAN),
    "squaredeuclidean": MetricSpec(SQUARED_EUCLIDEAN),
    "seuclidean": MetricSpec(fit_seuclidean, takes_parameter=True, scales_columns=True),
    "mahalanobis": MetricSpec(fit_mahalanobis, takes_parameter=True, scales_columns=True),
    "cityblock": MetricSpec(CITYBLOCK),
    "minkowski": MetricSpec(fit_minkowski, takes_parameter=True, options=("Weights",)),
    "chebychev": MetricSpec(CHEBYCHEV),
    "cosine": MetricSpec(COSINE, Domain.NONZERO),
    "correlation": MetricSpec(CORRELATION, Domain.VARYING),
    "spearman": MetricSpec(COSINE._replace(transform=unit_ranks), Domain.VARYING_RANKS),
    "hamming": MetricSpec(HAMMING, discrete=True, needs_raw_values=True),
    "jaccard": MetricSpec(_fit_jaccard, Domain.NONZERO_PAIRS, discrete=True, needs_raw_values=True),
    "fasteuclidean": MetricSpec(partial(fit_fast, EUCLIDEAN), on_command_line=False),
    "fastsquaredeuclidean": MetricSpec(partial(fit_fast, SQUARED_EUCLIDEAN), on_command_line=False),
    "fastseuclidean": MetricSpec(
        fit_fast_seuclidean, takes_parameter=True, scales_columns=True, on_command_line=False
    ),
}

# These match only in full, so that they never make one of MATLAB's prefixes ambiguous.
EXTRA_METRICS = {
    "bnorm": MetricSpec(fit_bnorm, takes_parameter=True, on_command_line=False),
    "lance": MetricSpec(
        Metric(Term.CANBERRA, Finish.MEAN),
        Domain.NONNEGATIVE,
        needs_raw_values=True,
        matlab_handle="@(a, B) mean(abs(a - B) ./ max(a + B, realmin), 2)",
    ),
    # `_minkovdm` first replaces each unordered column by its class proportions.
    "minkovdm": MetricSpec(
        fit_minkowski,
        takes_parameter=True,
        options=("Weights", "Labels", "Categorical"),
        on_command_line=False,
    ),
    "abscorrelation": MetricSpec(
        ABSOLUTE_CORRELATION,
        Domain.VARYING,
        matlab_handle="@(a, B) max(1 - abs(corr(B', a')), 0)",
    ),
    "kl": MetricSpec(
        Metric(
            Term.NONZERO_PRODUCT,
            Finish.NONNEGATIVE,
            transform=with_negentropy,
            transform_targets=log_loss,
        ),
        Domain.DISTRIBUTION,
        symmetric=False,
        needs_raw_values=True,
        on_command_line=False,
    ),
}

METRICS = MATLAB_METRICS | EXTRA_METRICS

# Names from kmeans and SciPy.
OTHER_SPELLINGS = {
    "sqeuclidean": "squaredeuclidean",
    "manhattan": "cityblock",
    "chebyshev": "chebychev",
}


def is_discrete(name: object) -> bool:
    """Whether `name` is that of a metric which only asks whether values are equal."""
    return isinstance(name, str) and name in METRICS and METRICS[name].discrete
