"""One-way analysis of variance."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.library._args import (
    choice,
    column,
    flat,
    is_empty,
    is_vector,
    matrix,
    options,
)
from matclust.mscript.library.bridge import call
from matclust.mscript.library.sorting import tiedrank
from matclust.mscript.session import Session
from matclust.mscript.values import EMPTY, Value, cell, normal, numel, shape_of, to_float


def _samples(x: Value, groups: Value) -> tuple[list[np.ndarray], Value]:
    """The values of each group, or of each column, without NaN; and the groups' names."""
    if is_empty(groups) or not is_vector(x):
        parts, names = list(matrix(x).T), column(range(1, shape_of(x)[1] + 1))
    else:
        codes, names = call("grp2idx", [groups], 2)
        parts = [flat(x)[flat(codes) == k + 1] for k in range(numel(names))]
    return [part[part == part] for part in parts], names


def _one_way(
    ranked: bool, x: Value, groups: Value = None, display: Value = "on", *, session: Session
) -> tuple[Value, ...]:
    """Analysis of variance, of the values or (Kruskal and Wallis) of their ranks."""
    from scipy.special import chdtrc, fdtrc

    if choice(display, "on", "off") == "on":
        session.notice(
            "The table and box plot of an analysis of variance are not drawn.",
            "未绘制方差分析表和箱线图。",
        )
    parts, names = _samples(x, groups)
    counts, values = np.array([len(part) for part in parts]), np.concatenate(parts)
    values = tiedrank(values[:, None])[0].ravel() if ranked else values
    means = np.array([part.mean() for part in np.split(values, counts.cumsum()[:-1])])
    total, between = ((values - values.mean()) ** 2).sum(), counts @ (means - values.mean()) ** 2
    n, k = len(values), len(parts)
    error = (total - between) / (n - k)
    statistic = between / (total / (n - 1) if ranked else (k - 1) * error)
    p = chdtrc(k - 1, statistic) if ranked else fdtrc(k - 1, n - k, statistic)
    title = "Chi-sq" if ranked else "F"
    rows = [
        ["Source", "SS", "df", "MS", title, f"Prob>{title}"],
        [
            "Columns" if is_empty(groups) else "Groups",
            between,
            k - 1,
            between / (k - 1),
            statistic,
            p,
        ],
        ["Error", total - between, n - k, error, EMPTY, EMPTY],
        ["Total", total, n - 1, EMPTY, EMPTY, EMPTY],
    ]
    stats = {
        "gnames": names,
        "n": normal(counts * 1.0),
        "source": "kruskalwallis" if ranked else "anova1",
        "meanranks" if ranked else "means": normal(means),
    }
    if ranked:
        stats["sumt"] = float(n**3 - n - 12 * total)  # The sum of t^3 - t over the ties.
    else:
        stats |= {"df": float(n - k), "s": float(np.sqrt(error))}
    return (
        p,
        cell((entry for entries in zip(*rows, strict=True) for entry in entries), (4, 6)),
        stats,
    )


def multcompare(stats: Value, *args: Value, session: Session) -> tuple[Value, ...]:
    """Compare each pair of the groups of `anova1` or `kruskalwallis`."""
    from scipy.stats import studentized_range, t

    given = options(args, Alpha=0.05, CType="tukey-kramer", CriticalValueType=None, Display="on")
    if choice(given["Display"], "on", "off") == "on":
        session.notice("The figure of multcompare is not drawn.", "未绘制 multcompare 的图形。")
    counts, alpha = flat(stats["n"]), to_float(given["Alpha"])
    if "means" in stats:
        means, variance, dof = flat(stats["means"]), stats["s"] ** 2, stats["df"]
    else:
        n, means, dof = counts.sum(), flat(stats["meanranks"]), np.inf
        variance = (n**3 - n - stats["sumt"]) / (12 * (n - 1))
    i, j = np.triu_indices(len(means), 1)
    gaps, errors = means[i] - means[j], np.sqrt(variance / counts[i] + variance / counts[j])
    kind = choice(
        given["CriticalValueType"] or given["CType"], "tukey-kramer", "hsd", "bonferroni", "lsd"
    )
    if kind in ("bonferroni", "lsd"):
        tails = 2 * len(gaps) if kind == "bonferroni" else 2
        critical, p = t.isf(alpha / tails, dof), tails * t.sf(abs(gaps / errors), dof)
    else:
        law = studentized_range(len(means), dof, scale=np.sqrt(0.5))
        critical, p = law.isf(alpha), law.sf(abs(gaps / errors))
    margins = critical * errors
    pairs = np.column_stack([i + 1, j + 1, gaps - margins, gaps, gaps + margins, p.clip(0, 1)])
    return pairs, np.column_stack([means, np.sqrt(variance / counts)]), EMPTY, stats["gnames"]


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "anova1": partial(_one_way, False),
    "kruskalwallis": partial(_one_way, True),
}
