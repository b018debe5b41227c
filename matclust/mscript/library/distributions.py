"""Probability distributions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import matclust
from matclust.mscript.library._args import (
    choice,
    flat,
    floats,
    is_empty,
    matrix,
    sizes,
    split_flags,
    with_axes,
)
from matclust.mscript.session import Session
from matclust.mscript.values import Value, class_of, normal


class Family(NamedTuple):
    """A family of distributions, and SciPy's form of it."""

    title: str
    scipy: str
    parameters: Callable[..., tuple[Any, ...]]  # From MATLAB's parameters to SciPy's.
    parameter_count: int


FAMILIES = {
    "norm": Family("Normal", "norm", lambda mu=0, sigma=1: (mu, sigma), 2),
    "unif": Family("Uniform", "uniform", lambda a=0, b=1: (a, b - a), 2),
    "exp": Family("Exponential", "expon", lambda mu=1: (0, mu), 1),
    "chi2": Family("Chisquare", "chi2", lambda dof: (dof,), 1),
    "t": Family("T", "t", lambda dof: (dof,), 1),
    "f": Family("F", "f", lambda m, n: (m, n), 2),
    "gam": Family("Gamma", "gamma", lambda a, b=1: (a, 0, b), 2),
    "beta": Family("Beta", "beta", lambda a, b: (a, b), 2),
    "logn": Family("Lognormal", "lognorm", lambda mu=0, sigma=1: (sigma, 0, np.exp(mu)), 2),
    "wbl": Family("Weibull", "weibull_min", lambda a=1, b=1: (b, 0, a), 2),
    "rayl": Family("Rayleigh", "rayleigh", lambda b=1: (0, b), 1),
    "bino": Family("Binomial", "binom", lambda n, p: (n, p), 2),
    "poiss": Family("Poisson", "poisson", lambda rate: (rate,), 1),
    "geo": Family("Geometric", "geom", lambda p: (p, -1), 1),
    "hyge": Family("Hypergeometric", "hypergeom", lambda m, k, n: (m, k, n), 3),
    "unid": Family("Discrete Uniform", "randint", lambda n: (1, n + 1), 1),
}


def _positive(x: np.ndarray | float) -> np.ndarray:
    return np.where(x > 0, x, np.nan)


# The commonest, by scipy.special. It loads, and answers, far sooner than scipy.stats.
_QUICK: dict[tuple[str, str], Callable[..., Any]] = {
    ("norm", "cdf"): lambda s, x, mu=0, sigma=1: s.ndtr((x - mu) / _positive(sigma)),
    ("norm", "ppf"): lambda s, p, mu=0, sigma=1: mu + _positive(sigma) * s.ndtri(p),
    ("t", "cdf"): lambda s, x, dof: s.stdtr(dof, x),
    ("chi2", "cdf"): lambda s, x, dof: s.chdtr(_positive(dof), np.maximum(x, 0)),
    ("chi2", "ppf"): lambda s, p, dof: 2 * s.gammaincinv(dof / 2, p),
    ("f", "cdf"): lambda s, x, m, n: s.fdtr(m, n, np.maximum(x, 0)),
    ("f", "ppf"): lambda s, p, m, n: s.fdtri(m, n, p),
}


def _evaluate(prefix: str, method: str, x: Value, *args: Value) -> Value:
    rest, flags = split_flags(args, "upper") if method == "cdf" else split_flags(args)
    if (prefix, method) in _QUICK and not flags:
        from scipy import special

        return _QUICK[prefix, method](special, floats(x), *map(floats, rest))
    from scipy import stats

    family = FAMILIES[prefix]
    law, parameters = getattr(stats, family.scipy), family.parameters(*map(floats, rest))
    if method == "pdf" and hasattr(law, "pmf"):
        method = "pmf"
    result = getattr(law, "sf" if flags else method)(floats(x), *parameters)
    return np.maximum(result, law.support(*parameters)[0]) if method == "ppf" else result


def normpdf(x: Value, mu: Value = 0.0, sigma: Value = 1.0) -> Value:
    """Written out, since SciPy takes long to load."""
    scale = _positive(floats(sigma))
    return np.exp(-0.5 * ((floats(x) - floats(mu)) / scale) ** 2) / (np.sqrt(2 * np.pi) * scale)


def mvnpdf(x: Value, mu: Value = None, sigma: Value = None) -> Value:
    from matclust.mscript.library.decompositions import chol

    points = matrix(x)
    centre = np.zeros((1, 1)) if is_empty(mu) else matrix(mu)
    if points.shape[1] == 1 and len(points) == centre.size > 1 and type(sigma) is not float:
        points, centre = points.T, centre.reshape(1, -1)
    d = points.shape[1]
    centre = centre.T if centre.shape == (d, 1) else centre
    covariance = np.eye(d) if is_empty(sigma) else matrix(sigma)
    if len(covariance) == 1:
        covariance = np.diag(covariance[0])
    factor = chol(covariance, "lower", nargout=1)[0]
    squares = (np.linalg.solve(factor, (points - centre).T) ** 2).sum(axis=0)
    return np.exp(-squares / 2 - np.log(np.diag(factor)).sum() - d * np.log(2 * np.pi) / 2)[:, None]


def _uniforms(parameters: Sequence[Value], size: Sequence[Value]) -> np.ndarray:
    shape = sizes(size) if size else np.broadcast_shapes(*(floats(p).shape for p in parameters))
    return floats(normal(matclust.rand(*shape, nargout=1)))


def _draw(prefix: str, *args: Value, session: Session | None = None) -> Value:
    """By inversion of the distribution function."""
    count = FAMILIES[prefix].parameter_count
    if session:
        session.notice(
            f"{prefix}rnd draws from the right distribution, but not MATLAB's own numbers.",
            f"{prefix}rnd 的分布正确，但抽到的数与 MATLAB 不同。",
        )
    return _evaluate(prefix, "ppf", _uniforms(args[:count], args[count:]), *args[:count])


def _prefix(name: Value) -> str:
    prefixes = {family.title: prefix for prefix, family in FAMILIES.items()}
    found = choice(name, *prefixes, *(FAMILIES.keys() - {"t", "f", "beta"}))
    return prefixes.get(found, found)


def random(name: Value, *args: Value, session: Session) -> Value:
    return session.call(_prefix(name) + "rnd", *args)[0]


def cdf(law: Value, *args: Value) -> Value:
    """Of a named distribution, or of a Gaussian mixture."""
    if class_of(law) != "gmdistribution":
        return _evaluate(_prefix(law), "cdf", *args)
    from scipy.stats import multivariate_normal

    means, shares = matrix(normal(law.get("mu"))), flat(law.get("ComponentProportion"))
    covariances = np.moveaxis(with_axes(floats(law.get("Sigma")), 3), 2, 0)
    total = np.zeros(len(matrix(*args)))
    for k, (mean, share) in enumerate(zip(means, shares, strict=True)):
        sigma = covariances[k % len(covariances)]  # It may be shared, or hold only a diagonal.
        component = multivariate_normal(mean, sigma[0] if len(sigma) == 1 else sigma, seed=0)
        total += share * component.cdf(matrix(*args))
    return total[:, None]


_METHODS = {"pdf": "pdf", "cdf": "cdf", "inv": "ppf"}
_DRAWN_BY_INVERSION = ("chi2", "t", "f", "gam", "beta", "wbl", "rayl", "bino", "poiss", "geo")

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        prefix + suffix: partial(_evaluate, prefix, method)
        for prefix in FAMILIES
        for suffix, method in _METHODS.items()
    },
    **{prefix + "rnd": partial(_draw, prefix) for prefix in _DRAWN_BY_INVERSION},
    "normpdf": normpdf,
    "randg": lambda a=1.0, *size, session: _draw("gam", a, 1.0, *size, session=session),
    "exprnd": lambda mu, *size: -floats(mu) * np.log(_uniforms([mu], size)),
    "unidrnd": lambda n, *size: np.ceil(floats(n) * _uniforms([n], size)),
    "lognrnd": lambda *args: np.exp(matclust.normrnd(*args, nargout=1)),
    "pdf": lambda name, *args: _evaluate(_prefix(name), "pdf", *args),
    "icdf": lambda name, *args: _evaluate(_prefix(name), "ppf", *args),
}
