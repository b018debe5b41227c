"""Regression and t-tests."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import (
    along,
    at_most,
    choice,
    flat,
    floats,
    matrix,
    mismatch,
    number_or,
    split_options,
)
from matclust.mscript.library.reductions import mean
from matclust.mscript.library.statistics import central_moments
from matclust.mscript.values import Value, normal, numel, to_float


def regress(y: Value, x: Value, alpha: Value = 0.05) -> tuple[Value, ...]:
    from scipy.special import fdtrc, stdtrit

    design, response = matrix(x), flat(y)
    if len(design) != len(response):
        raise mismatch(y, x)
    kept = ~np.isnan(design).any(axis=1) & ~np.isnan(response)
    n, p = int(kept.sum()), design.shape[1]
    if np.linalg.matrix_rank(design[kept]) < p:
        raise unsupported("regress with dependent columns", "列线性相关时的 regress")
    inverse = np.linalg.pinv(design[kept])
    b = inverse @ response[kept]
    residuals = response - design @ b
    sse, dof = (residuals[kept] ** 2).sum(), n - p
    t = stdtrit(dof, 1 - to_float(alpha) / 2)
    margin = t * np.sqrt(sse / dof * (inverse**2).sum(axis=1))
    leverage = (design @ inverse @ inverse.T * design).sum(axis=1)
    left_out = (sse - residuals**2 / (1 - leverage)) / (dof - 1)
    reach = t * np.sqrt((1 - leverage) * np.maximum(left_out, 0))
    total = ((response[kept] - response[kept].mean()) ** 2).sum()
    f = ((design[kept] @ b - response[kept].mean()) ** 2).sum() / (p - 1) / (sse / dof)
    return (
        b[:, None],
        np.column_stack([b - margin, b + margin]),
        residuals[:, None],
        np.column_stack([residuals - reach, residuals + reach]),
        np.array([1 - sse / total, f, fdtrc(p - 1, dof, f), sse / dof]),
    )


def _t_test(
    estimate: Any, null: Any, error: Any, dof: Any, sd: Any, given: dict[str, Value], axis: int
) -> tuple[Value, ...]:
    from scipy.special import stdtr, stdtrit

    alpha, tail = to_float(given["Alpha"]), choice(given["Tail"], "both", "right", "left")
    t = (estimate - null) / error
    p = {"both": 2 * stdtr(dof, -abs(t)), "right": stdtr(dof, -t), "left": stdtr(dof, t)}[tail]
    margin = stdtrit(dof, 1 - alpha / (2 if tail == "both" else 1)) * error
    low = estimate - margin * (np.inf if tail == "left" else 1)
    high = estimate + margin * (np.inf if tail == "right" else 1)
    stats = {"tstat": normal(t), "df": normal(dof * 1.0), "sd": normal(sd)}
    return (p <= alpha) * 1.0, p, np.concatenate([low, high], axis), stats


def _summary(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The count, mean and variance."""
    n, second = central_moments(x, (), 2)
    return n, mean(x, "omitnan"), second * n / (n - 1)


def ttest(x: Value, *args: Value) -> tuple[Value, ...]:
    rest, given = split_options(args, Alpha=0.05, Tail="both")
    (other,) = at_most(rest, 1)
    paired = other is not None and numel(other) > 1
    data, axis = along(floats(x) - floats(other) if paired else floats(x))
    n, centre, variance = _summary(data)
    null = 0 if paired else number_or(other, 0)
    return _t_test(centre, null, np.sqrt(variance / n), n - 1, np.sqrt(variance), given, axis)


def ttest2(x: Value, y: Value, *args: Value) -> tuple[Value, ...]:
    rest, given = split_options(args, Alpha=0.05, Tail="both", Vartype="equal")
    at_most(rest, 0)
    (m, a, u), (n, b, v) = _summary(floats(x)), _summary(floats(y))
    axis = along(floats(x))[1]
    if choice(given["Vartype"], "equal", "unequal") == "equal":
        dof = m + n - 2
        sd = np.sqrt(((m - 1) * u + (n - 1) * v) / dof)
        return _t_test(a - b, 0, sd * np.sqrt(1 / m + 1 / n), dof, sd, given, axis)
    dof = (u / m + v / n) ** 2 / ((u / m) ** 2 / (m - 1) + (v / n) ** 2 / (n - 1))
    sd = np.sqrt(np.concatenate([u, v], axis))
    return _t_test(a - b, 0, np.sqrt(u / m + v / n), dof, sd, given, axis)
