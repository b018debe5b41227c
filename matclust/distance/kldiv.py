"""kldiv: the Kullback-Leibler divergence of one distribution from another."""

from __future__ import annotations

import math
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import number, shown
from matclust.distance import _kldiv as divergence
from matclust.distance._domains import require_distributions
from matclust.distance._transforms import proportions
from matclust.errors import InputError, InputTypeError, warn

OPTIONS = Options("kldiv", "Support")

_BAD = "matclust:NotADistribution"


def kldiv(p: Any, q: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Kullback-Leibler divergence: the sum, or the integral, of p ln(p/q).

    It is not symmetric. MATLAB has no such function. ::

        d = kldiv(p, q)
        d = kldiv(f, g, 'Support', [a, b])

    Parameters
    ----------
    p, q : array_like or callable
        Vectors of probabilities or counts, each scaled to sum to 1. Or two densities, as
        functions of one number or as continuous SciPy distributions; a function p must
        integrate to 1.
    Support : (2,) array_like, optional
        The range of the integral. By default it is the first density's own, or the whole line.

    Returns
    -------
    d : float
        A term with p = 0 is 0, and one with q = 0 < p is Inf.

    See Also
    --------
    pdist2 : With 'kl', compares many rows at once.

    Examples
    --------
    >>> round(kldiv([1, 1], [1, 3]), 4)
    0.1438
    >>> round(kldiv(lambda x: 2 * x, lambda x: 1, Support=(0, 1)), 4)
    0.1931
    """
    wanted = outputs("kldiv", 1, nargout)
    support = OPTIONS.parse(args, options).get("Support")
    if any(callable(each) or hasattr(each, "logpdf") for each in (p, q)):
        return wanted.give(_continuous(p, q, support))
    if support is not None:
        raise InputTypeError(_BAD, "Support is for two densities, and p and q are vectors.")
    rows = {"p": vector(p, "p")[None], "q": vector(q, "q")[None]}
    if rows["p"].size != rows["q"].size:
        raise InputError(
            "matclust:InputSizeMismatch",
            f"p and q differ in length: they have {rows['p'].size} and {rows['q'].size} values.",
        )
    require_distributions("The Kullback-Leibler divergence", rows)
    p, q = proportions(rows["p"]), proportions(rows["q"])
    with np.errstate(all="ignore"):
        total = np.where(p == 0, 0, p * (np.log(p) - np.log(q))).sum()
    return wanted.give(float(np.maximum(total, 0)))


def _log_density(density: Any, name: str) -> divergence.LogDensity:
    if hasattr(density, "logpdf"):
        return lambda x: float(density.logpdf(x))
    if not callable(density):
        raise InputTypeError(
            _BAD, f"{name} must be a function or a SciPy distribution; it is {shown(density)}."
        )

    @cache
    def logarithm(x: float) -> float:
        value = number(density(np.float64(x)), f"{name}({x:g})", _BAD)
        if value < 0:
            raise InputError(_BAD, f"A density cannot be negative; {name}({x:g}) is {value:g}.")
        return math.log(value) if value else -np.inf

    return logarithm


def _continuous(f: Any, g: Any, support: Any) -> float:
    log_f, log_g = _log_density(f, "f"), _log_density(g, "g")
    ends = np.array([-np.inf, np.inf]) if support is None else vector(support, "Support")
    if len(ends) != 2 or not ends[0] < ends[1]:
        raise InputError(
            "matclust:BadSupport", f"Support must be [a, b] with a < b; it is {shown(support)}."
        )
    with np.errstate(all="ignore"):
        if quantile := getattr(f, "ppf", None) or getattr(f, "icdf", None):
            marks = quantile(divergence.SHARES)
        else:
            marks = divergence.find_mass(log_f, *ends)
        edges = [each.support() for each in (f, g) if hasattr(each, "support")]
        cuts = np.unique(np.clip(np.concatenate([ends, marks, *edges]), *ends))
        if not quantile:
            _check_mass(log_f, cuts, whole_line=support is None)
        return divergence.divergence(log_f, log_g, cuts)


def _check_mass(log_f: divergence.LogDensity, cuts: np.ndarray, whole_line: bool) -> None:
    """A total other than 1 shows a peak that the search missed, or that f is no density."""
    from scipy.integrate import quad

    def density(x: float) -> float:
        return math.exp(log) if (log := log_f(x)) < np.inf else 0.0

    mass = sum(quad(density, *ends, full_output=True)[0] for ends in pairwise(cuts.tolist()))
    if abs(mass - 1) < 1e-3:
        return
    message = (
        f"f integrates to {mass:.4g} here, not 1. It is not scaled as a density, or has mass "
        "outside Support, or has a peak too narrow to find: pass a SciPy distribution for that."
    )
    if whole_line:
        raise InputError(_BAD, message)
    warn(_BAD, message)
