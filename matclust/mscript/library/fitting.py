"""Distributions as objects, and their fitting to data."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.library._args import choice, flat, invalid, is_vector, method_only, options
from matclust.mscript.library._objects import Record
from matclust.mscript.library.distributions import FAMILIES
from matclust.mscript.session import Session
from matclust.mscript.values import Value, cell, to_float, wrong_class

# The parameters of each family, with the values that `makedist` gives them.
_PARAMETERS = {
    "norm": {"mu": 0.0, "sigma": 1.0},
    "logn": {"mu": 0.0, "sigma": 1.0},
    "exp": {"mu": 1.0},
    "poiss": {"lambda": 1.0},
    "rayl": {"B": 1.0},
    "gam": {"a": 1.0, "b": 1.0},
    "wbl": {"A": 1.0, "B": 1.0},
}


@dataclass(eq=False)
class Distribution(Record):
    """One of `FAMILIES`, with the data to which it was fitted, if any."""

    prefix: str
    parameters: list[float]
    data: np.ndarray | None = None

    def __post_init__(self) -> None:
        self.class_name = f"prob.{FAMILIES[self.prefix].title}Distribution"

    def law(self) -> Any:
        """SciPy's form."""
        from scipy import stats

        family = FAMILIES[self.prefix]
        return getattr(stats, family.scipy)(*family.parameters(*self.parameters))

    def properties(self) -> dict[str, Value]:
        names = _PARAMETERS[self.prefix]
        return dict(zip(names, self.parameters, strict=True)) | {
            "DistributionName": FAMILIES[self.prefix].title,
            "ParameterNames": cell(names),
            "ParameterValues": np.array([self.parameters]),
        }

    def method(self, name: str) -> Callable[..., Any] | None:
        if name in _SUFFIXES:
            return partial(_evaluate, _SUFFIXES[name])
        if name in ("mean", "median", "std", "var"):
            return lambda pd: getattr(pd.law(), name)()
        return {"random": _random, "paramci": _intervals}.get(name)  # type: ignore[return-value]

    def display(self, session: Session) -> list[str]:
        title, names = FAMILIES[self.prefix].title, _PARAMETERS[self.prefix]
        name_width = max(map(len, names))
        numbers = [f"{value:g}" for value in self.parameters]
        width = max(map(len, numbers))
        rows = [
            f"    {a:>{name_width}} = {b:>{width}}" for a, b in zip(names, numbers, strict=True)
        ]
        if self.data is not None:
            ends = _intervals(self).T
            rows = [f"{row}   [{a:g}, {b:g}]" for row, (a, b) in zip(rows, ends, strict=True)]
        return [f"  {title}Distribution", "", f"  {title} distribution", *rows]


_SUFFIXES = {"pdf": "pdf", "cdf": "cdf", "icdf": "inv"}


def _evaluate(suffix: str, pd: Distribution, x: Value, *args: Value, session: Session) -> Value:
    return session.call(pd.prefix + suffix, x, *pd.parameters, *args)[0]


def _random(pd: Distribution, *size: Value, session: Session) -> Value:
    return session.call(pd.prefix + "rnd", *pd.parameters, *size)[0]


def _intervals(pd: Distribution, *args: Value) -> np.ndarray:
    """Confidence limits: exact where there are such, and otherwise Wald's on a log scale."""
    from scipy import special, stats

    if pd.data is None:
        return np.array([pd.parameters] * 2)
    alpha, n = to_float(options(args, Alpha=0.05)["Alpha"]), len(pd.data)
    tails, (a, *rest) = np.array([[alpha / 2], [1 - alpha / 2]]), pd.parameters
    if pd.prefix == "exp":
        return a * 2 * n / stats.chi2.isf(tails, 2 * n)
    if pd.prefix == "rayl":
        return a * np.sqrt(2 * n / stats.chi2.isf(tails, 2 * n))
    if pd.prefix == "poiss":
        if a * n >= 100:
            return a + stats.norm.ppf(tails) * np.sqrt(a / n)
        return np.nan_to_num(stats.chi2.ppf(tails, 2 * a * n + np.array([[0], [2]]))) / (2 * n)
    (b,) = rest
    if pd.prefix in ("norm", "logn"):
        centre = a + stats.t.ppf(tails, n - 1) * b / np.sqrt(n)
        return np.hstack([centre, b * np.sqrt((n - 1) / stats.chi2.isf(tails, n - 1))])
    if pd.prefix == "gam":
        information = n * a * np.array([[a * special.polygamma(1, a), 1], [1, 1]])
    else:
        z = b * np.log(pd.data / a)
        mixed = -b * z @ np.exp(z)
        information = np.array([[n * b**2, mixed], [mixed, n + z**2 @ np.exp(z)]])
    errors = np.sqrt(np.diag(np.linalg.inv(information)))
    return np.array(pd.parameters) * np.exp(stats.norm.ppf(tails) * errors)


def _estimates(prefix: str, x: np.ndarray) -> list[Any]:
    """By maximum likelihood, except that a normal variance is unbiased."""
    from scipy import optimize, stats

    if prefix in ("norm", "logn"):
        x = np.log(x) if prefix == "logn" else x
        return [x.mean(), x.std(ddof=1)]
    if prefix == "gam":
        return list(stats.gamma.fit(x, floc=0)[::2])
    if prefix == "wbl":
        logs = np.log(x / x.max())
        shape = optimize.brentq(
            lambda k: np.average(logs, weights=np.exp(k * logs)) - 1 / k - logs.mean(), 1e-6, 1e12
        )
        return [x.max() * np.exp(shape * logs).mean() ** (1 / shape), shape]
    return [np.sqrt((x**2).mean() / 2) if prefix == "rayl" else x.mean()]


def _prefix(name: Value) -> str:
    prefixes = {FAMILIES[prefix].title: prefix for prefix in _PARAMETERS}
    return prefixes[choice(name, *prefixes)]


def fitdist(x: Value, name: Value, *args: Value) -> Distribution:
    options(args)
    if not is_vector(x):
        raise wrong_class(x, "a column of data", "一列数据")
    prefix, data = _prefix(name), flat(x)[~np.isnan(flat(x))].astype(float)
    inside = data > 0 if prefix in ("logn", "gam", "wbl") else (data >= 0) | (prefix == "norm")
    if len(data) < 2 or not (inside & np.isfinite(data)).all():
        title = FAMILIES[prefix].title
        raise invalid(
            f"The fit needs two or more values, all of which a {title} variable can take.",
            f"拟合需要至少两个数值，且都在 {title} 分布的取值范围内。",
        )
    if prefix in ("gam", "wbl") and not np.ptp(data):
        raise invalid("The values must not all be equal.", "数值不能全部相等。")
    return Distribution(prefix, list(map(float, _estimates(prefix, data))), data)


def makedist(name: Value, *args: Value) -> Distribution:
    prefix = _prefix(name)
    return Distribution(prefix, list(map(to_float, options(args, **_PARAMETERS[prefix]).values())))


def normfit(x: Value, alpha: Value = 0.05) -> tuple[Value, ...]:
    samples = [flat(x)] if is_vector(x) else np.asarray(x, float).T
    fits = [Distribution("norm", _estimates("norm", data), data) for data in samples]
    mu, sigma = np.transpose([fit.parameters for fit in fits])
    limits = np.array([_intervals(fit, "Alpha", alpha) for fit in fits])
    return mu, sigma, limits[:, :, 0].T, limits[:, :, 1].T


FUNCTIONS = method_only("distribution", ["paramci"])
