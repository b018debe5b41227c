"""Tests of means and of distributions."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from matclust.mscript.library._args import (
    along,
    at_most,
    choice,
    column,
    flat,
    floats,
    invalid,
    is_empty,
    is_vector,
    split_options,
)
from matclust.mscript.library.fitting import Distribution
from matclust.mscript.library.reductions import mean
from matclust.mscript.library.sorting import tiedrank
from matclust.mscript.library.statistics import central_moments
from matclust.mscript.session import Session
from matclust.mscript.values import (
    EMPTY,
    Value,
    is_numeric,
    is_text,
    normal,
    to_float,
    to_int,
    wrong_class,
)

_TAILS = ("both", "right", "left")


class Test(NamedTuple):
    """A test's level, and the side of its alternative."""

    alpha: float
    tail: str

    def p(self, below: Any, above: Any) -> Any:
        """The p-value, from the chances of a statistic as low, and as high."""
        both = np.minimum(2 * np.minimum(below, above), 1)
        return {"both": both, "right": above, "left": below}[self.tail]

    def limits(self) -> np.ndarray:
        """The probabilities at the two ends of a confidence interval."""
        a = self.alpha
        return np.array(
            {"both": [a / 2, 1 - a / 2], "right": [a, 1], "left": [0, 1 - a]}[self.tail]
        )


def _settings(args: Sequence[Value], **others: Value) -> tuple[Test, dict[str, Value]]:
    """Options by name or, in the older way, by place: alpha, tail and then `others`."""
    rest, given = split_options(args, Alpha=0.05, Tail="both", **others)
    pairs = zip(list(given), at_most(rest, len(given)), strict=True)
    given |= {name: value for name, value in pairs if not is_empty(value)}
    tail = _TAILS[to_int(given["Tail"])] if is_numeric(given["Tail"]) else given["Tail"]
    return Test(to_float(given["Alpha"]), choice(tail, *_TAILS)), given


def _sample(x: Value) -> np.ndarray:
    if not is_vector(x):
        raise wrong_class(x, "a vector", "向量")
    values = flat(x)[~np.isnan(flat(x))]
    if not len(values):
        raise invalid("The sample has no values.", "样本中没有数值。")
    return values


def _t_test(
    estimate: Any, null: Any, error: Any, dof: Any, sd: Any, test: Test, axis: int
) -> Value:
    from scipy.special import stdtr, stdtrit

    t = (estimate - null) / error
    p, ends = test.p(stdtr(dof, t), stdtr(dof, -t)), test.limits()
    low = estimate + error * (stdtrit(dof, ends[0]) if ends[0] else -np.inf)
    high = estimate + error * (stdtrit(dof, ends[1]) if ends[1] < 1 else np.inf)
    stats = {"tstat": normal(t), "df": normal(dof * 1.0), "sd": normal(sd)}
    return np.where(p == p, p <= test.alpha, np.nan), p, np.concatenate([low, high], axis), stats


def _summary(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The count, mean and variance."""
    n, second = central_moments(x, (), 2)
    return n, mean(x, "omitnan"), second * n / (n - 1)


def ttest(x: Value, *args: Value) -> Value:
    other, rest = _second(args)
    null = other if other.size == 1 else 0
    data, axis = along(floats(x) - (other - null))
    n, centre, variance = _summary(data)
    error, test = np.sqrt(variance / n), _settings(rest)[0]
    return _t_test(centre, null, error, n - 1, np.sqrt(variance), test, axis)


def ttest2(x: Value, y: Value, *args: Value) -> Value:
    test, given = _settings(args, Vartype="equal")
    (m, a, u), (n, b, v) = _summary(floats(x)), _summary(floats(y))
    axis = along(floats(x))[1]
    if choice(given["Vartype"], "equal", "unequal") == "equal":
        dof = m + n - 2
        sd = np.sqrt(((m - 1) * u + (n - 1) * v) / dof)
        return _t_test(a - b, 0, sd * np.sqrt(1 / m + 1 / n), dof, sd, test, axis)
    dof = (u / m + v / n) ** 2 / ((u / m) ** 2 / (m - 1) + (v / n) ** 2 / (n - 1))
    sd = np.sqrt(np.concatenate([u, v], axis))
    return _t_test(a - b, 0, np.sqrt(u / m + v / n), dof, sd, test, axis)


def _level(args: Sequence[Value]) -> float:
    """The level of a test that has only two sides."""
    test = _settings(args)[0]
    choice(test.tail, "both")
    return test.alpha


def _gap(shares: np.ndarray) -> np.ndarray:
    """Kolmogorov's distance, from a distribution function at sorted values in the last axis."""
    n = shares.shape[-1]
    return abs(shares - (np.arange(n) + 0.5) / n).max(axis=-1) + 0.5 / n


def kstest(x: Value, *args: Value) -> tuple[Value, ...]:
    """Against the standard normal law, a distribution object, or a table of x and F(x)."""
    from scipy import special, stats

    rest, given = split_options(args, CDF=EMPTY, Alpha=0.05)
    law, values = rest[0] if rest else given["CDF"], np.sort(_sample(x))
    if isinstance(law, Distribution):
        shares = law.law().cdf(values)
    else:
        shares = special.ndtr(values) if is_empty(law) else np.interp(values, *np.sort(law, 0).T)
    alpha, gap, gaps = _level(rest[1:] or [given["Alpha"]]), _gap(shares), stats.kstwo(len(values))
    return gaps.sf(gap) < alpha, gaps.sf(gap), gap, gaps.isf(alpha)


def _jarque_bera(z: np.ndarray) -> np.ndarray:
    squares = z * z
    second, third, fourth = (x.mean(axis=-1) for x in (squares, squares * z, squares * squares))
    return (third**2 / second**3 + (fourth / second**2 - 3) ** 2 / 4) * z.shape[-1] / 6


def _lilliefors(z: np.ndarray) -> np.ndarray:
    from scipy.special import ndtr

    return _gap(ndtr(np.sort(z)))


def _normality(name: str, x: Value, *args: Value, session: Session) -> tuple[Value, ...]:
    """By simulation, with a generator of its own. As in MATLAB, p is kept from 0.001 to 0.5."""
    session.notice(
        f"{name} simulates its p-value and critical value, so they agree with MATLAB's to about "
        "two digits.",
        f"{name} 的 p 值和临界值由模拟得到，与 MATLAB 约有两位数字一致。",
    )
    is_jb = name == "jbtest"

    def statistic(samples: np.ndarray) -> np.ndarray:
        centred = samples - samples.mean(axis=-1, keepdims=True)
        z = centred / centred.std(axis=-1, ddof=1, keepdims=True)
        return _jarque_bera(z) if is_jb else _lilliefors(z)

    values, alpha, generator = (
        _sample(x),
        _level(args[: 1 if is_jb else None]),
        np.random.default_rng(0),
    )
    # The laws settle as n grows: Lilliefors' once it is scaled by Stephens' (1974) factor.
    n = min(len(values), 2000 if is_jb else 300)
    null = np.concatenate([statistic(generator.normal(size=(1000, n))) for _ in range(20)])
    scales = [math.sqrt(size) - 0.01 + 0.85 / math.sqrt(size) for size in (n, len(values))]
    null *= 1 if is_jb else scales[0] / scales[1]
    observed, critical = statistic(values), np.quantile(null, 1 - alpha)
    p = (null >= observed).mean()
    is_clipped = not (is_jb and args[1:])  # jbtest's third argument asks for a simulation.
    return float(observed > critical), p.clip(0.001, 0.5) if is_clipped else p, observed, critical


def ranksum(x: Value, y: Value, *args: Value) -> tuple[Value, ...]:
    """Exact for fewer than 20 values in all and 10 in one sample; else normal, with corrections."""
    from scipy.special import ndtr

    test, a, b = _settings(args)[0], _sample(x), _sample(y)
    ranks = tiedrank(column(np.append(a, b)))[0].ravel()
    w, n = ranks[: len(a)].sum(), len(ranks)
    if min(len(a), len(b)) < 10 and n < 20:
        sums = np.array(list(map(sum, itertools.combinations(ranks.tolist(), len(a)))))
        stats, below, above = {}, (sums <= w).mean(), (sums >= w).mean()
    else:
        excess = w - len(a) * (n + 1) / 2
        shift = {"both": np.sign(excess), "right": 1, "left": -1}[test.tail] / 2
        z = (excess - shift) / np.sqrt(len(a) * len(b) * ranks.var(ddof=1) / n)
        stats, below, above = {"zval": normal(z)}, ndtr(z), ndtr(-z)
    p = test.p(below, above)
    return p, p <= test.alpha, stats | {"ranksum": float(w)}


def _second(args: Sequence[Value]) -> tuple[np.ndarray, Sequence[Value]]:
    """What a sample is compared with, which is 0 if it is left out; and the other arguments."""
    if not args or is_text(args[0]):
        return floats(0.0), args
    return floats(0.0 if is_empty(args[0]) else args[0]), args[1:]


def kstest2(x: Value, y: Value, *args: Value) -> tuple[Value, ...]:
    """The p-value is asymptotic, with Stephens' correction."""
    from scipy.special import kolmogorov

    a, b = np.sort(_sample(x)), np.sort(_sample(y))
    both = np.append(a, b)
    gap = abs(a.searchsorted(both, "right") / len(a) - b.searchsorted(both, "right") / len(b)).max()
    root = np.sqrt(len(a) * len(b) / len(both))
    p = kolmogorov((root + 0.12 + 0.11 / root) * gap)
    return p <= _level(args), p, gap


def signrank(x: Value, *args: Value) -> tuple[Value, ...]:
    """Exact for up to 15 differences that are not zero, and otherwise normal."""
    from scipy.special import ndtr

    y, rest = _second(args)
    test = _settings(rest)[0]
    _sample(x)
    differences, slack = flat(x) - flat(y), np.spacing(abs(flat(x))) + np.spacing(abs(flat(y)))
    kept = abs(differences) > slack
    differences, slack = differences[kept], slack[kept]
    # Differences that are equal but for rounding are tied.
    order = abs(differences).argsort()
    levels = np.cumsum(np.diff(abs(differences[order]), prepend=0) > 2 * slack[order])
    ranks, n = tiedrank(column(levels))[0].ravel(), len(levels)
    w = ranks[differences[order] > 0].sum()
    if n <= 15:
        sums = (np.arange(2**n)[:, None] >> np.arange(n) & 1) @ ranks
        stats, below, above = {}, (sums <= w).mean(), (sums >= w).mean()
    else:
        shift = {"both": 0, "right": 0.5, "left": -0.5}[test.tail]
        z = (w - ranks.sum() / 2 - shift) / np.sqrt(ranks @ ranks / 4)
        stats, below, above = {"zval": normal(z)}, ndtr(z), ndtr(-z)
    p = test.p(below, above)
    return p, p <= test.alpha, stats | {"signedrank": float(w)}


FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: partial(_normality, name) for name in ("jbtest", "lillietest")
}
