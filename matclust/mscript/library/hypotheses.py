"""Tests of a mean, of equal spreads or distributions, and by signs; and ROC curves."""

from __future__ import annotations

import numpy as np

from matclust.mscript.library._args import (
    choice,
    column,
    flat,
    invalid,
    is_vector,
    mismatch,
    options,
    split_options,
)
from matclust.mscript.values import Value, normal, numel, to_float, to_texts, wrong_class

_TAILS = {"both": "two-sided", "right": "greater", "left": "less"}


def _sample(x: Value) -> np.ndarray:
    if not is_vector(x):
        raise wrong_class(x, "a vector", "向量")
    values = flat(x)[~np.isnan(flat(x))]
    if not len(values):
        raise invalid("The sample has no values.", "样本中没有数值。")
    return values


def _p_value(below: float, above: float, tail: Value) -> float:
    return {"both": min(1, 2 * min(below, above)), "right": above, "left": below}[
        choice(tail, *_TAILS)
    ]


def _limits(tail: Value, alpha: float) -> np.ndarray:
    """The probabilities at the two ends of a confidence interval."""
    ends = {"both": [alpha / 2, 1 - alpha / 2], "right": [alpha, 1], "left": [0, 1 - alpha]}
    return np.array(ends[choice(tail, *_TAILS)])


def _interval(ends: np.ndarray, x: Value) -> np.ndarray:
    return ends if len(np.atleast_2d(x)) == 1 else ends[:, None]


def ztest(x: Value, mean: Value, sigma: Value, *args: Value) -> tuple[Value, ...]:
    from scipy.special import ndtr, ndtri

    given, values = options(args, Alpha=0.05, Tail="both"), _sample(x)
    error, alpha = to_float(sigma) / np.sqrt(len(values)), to_float(given["Alpha"])
    z = (values.mean() - to_float(mean)) / error
    p = _p_value(ndtr(z), ndtr(-z), given["Tail"])
    ends = values.mean() + error * ndtri(_limits(given["Tail"], alpha))
    return float(p <= alpha), p, _interval(ends, x), z


def vartest2(x: Value, y: Value, *args: Value) -> tuple[Value, ...]:
    from scipy.stats import f

    given, a, b = options(args, Alpha=0.05, Tail="both"), _sample(x), _sample(y)
    ratio, alpha = a.var(ddof=1) / b.var(ddof=1), to_float(given["Alpha"])
    law = f(len(a) - 1, len(b) - 1)
    p = _p_value(law.cdf(ratio), law.sf(ratio), given["Tail"])
    ends = ratio / law.isf(_limits(given["Tail"], alpha))
    stats = {"fstat": float(ratio), "df1": len(a) - 1.0, "df2": len(b) - 1.0}
    return float(p <= alpha), p, _interval(ends, x), stats


def kstest2(x: Value, y: Value, *args: Value) -> tuple[Value, ...]:
    """The p-value is asymptotic, with Stephens' correction."""
    from scipy.special import kolmogorov

    alpha = to_float(options(args, Alpha=0.05)["Alpha"])
    a, b = np.sort(_sample(x)), np.sort(_sample(y))
    both = np.append(a, b)
    gap = abs(a.searchsorted(both, "right") / len(a) - b.searchsorted(both, "right") / len(b)).max()
    root = np.sqrt(len(a) * len(b) / len(both))
    p = kolmogorov((root + 0.12 + 0.11 / root) * gap)
    return p <= alpha, p, gap


def signrank(x: Value, *args: Value) -> tuple[Value, ...]:
    """Exact for up to 15 differences that are not zero, and otherwise normal."""
    from scipy.special import ndtr
    from scipy.stats import rankdata

    rest, given = split_options(args, Alpha=0.05, Tail="both")
    (y,) = rest or [0.0]
    _sample(x)
    differences, slack = flat(x) - flat(y), np.spacing(abs(flat(x))) + np.spacing(abs(flat(y)))
    kept = abs(differences) > slack
    differences, slack = differences[kept], slack[kept]
    # Differences that are equal but for rounding are tied.
    order = abs(differences).argsort()
    levels = np.cumsum(np.diff(abs(differences[order]), prepend=0) > 2 * slack[order])
    ranks, n = rankdata(levels), len(levels)
    w = ranks[differences[order] > 0].sum()
    if n <= 15:
        sums = (np.arange(2**n)[:, None] >> np.arange(n) & 1) @ ranks
        stats, below, above = {}, (sums <= w).mean(), (sums >= w).mean()
    else:
        shift = {"both": 0, "right": 0.5, "left": -0.5}[choice(given["Tail"], *_TAILS)]
        z = (w - ranks.sum() / 2 - shift) / np.sqrt(ranks @ ranks / 4)
        stats, below, above = {"zval": normal(z)}, ndtr(z), ndtr(-z)
    p = _p_value(below, above, given["Tail"])
    return p, p <= to_float(given["Alpha"]), stats | {"signedrank": float(w)}


def signtest(x: Value, *args: Value) -> tuple[Value, Value]:
    """Exact for fewer than 100 differences that are not zero, and otherwise normal."""
    from scipy.special import bdtr, ndtr

    rest, given = split_options(args, Alpha=0.05, Tail="both")
    (y,) = rest or [0.0]
    _sample(x)
    counts = np.array([(flat(x) > flat(y)).sum(), (flat(x) < flat(y)).sum()])
    n = counts.sum()
    below, above = bdtr(counts, n, 0.5) if n < 100 else ndtr((2 * counts + 1 - n) / np.sqrt(n))
    p = _p_value(below, above, given["Tail"])
    return p, p <= to_float(given["Alpha"])


def perfcurve(labels: Value, scores: Value, positive: Value, *args: Value) -> tuple[Value, ...]:
    """The rates of false and true positives at each threshold, and the area under them."""
    options(args)
    if numel(labels) != numel(scores):
        raise mismatch(labels, scores)
    if type(labels) in (np.ndarray, float, bool):
        kept, is_positive = ~np.isnan(flat(labels)), flat(labels) == to_float(positive)
    else:
        names = np.array(to_texts(labels))
        kept, is_positive = ~np.isin(names, ["", "<undefined>"]), names == to_texts(positive)[0]
    kept &= ~np.isnan(flat(scores))
    is_positive = is_positive[kept]
    if is_positive.all() or not is_positive.any():
        raise invalid("The labels must hold the class, and another.", "标签中须有正类和其他类。")
    levels, places = np.unique(-flat(scores)[kept], return_inverse=True)
    x, y = (
        np.append(0, np.bincount(places, chosen).cumsum() / chosen.sum())
        for chosen in (~is_positive, is_positive)
    )
    return column(x), column(y), column(-np.append(levels[0], levels)), np.trapezoid(y, x)
