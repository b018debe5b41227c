"""Polynomials."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.library._args import flat, floats, is_vector, matrix, mismatch, oriented
from matclust.mscript.values import Value, normal, numel, to_float, to_int


def polyfit(x: Value, y: Value, degree: Value, *, nargout: int) -> tuple[Value, ...]:
    if numel(x) != numel(y):
        raise mismatch(x, y)
    points = flat(x)
    scaling = np.array([points.mean(), points.std(ddof=1)] if nargout > 2 else [0, 1.0])
    basis = np.vander((points - scaling[0]) / scaling[1], to_int(degree) + 1)
    q, r = np.linalg.qr(basis)
    solve = np.linalg.solve if len(r) == r.shape[1] else lambda a, b: np.linalg.lstsq(a, b)[0]
    p = solve(r, q.T @ flat(y))
    fit = {
        "R": normal(r),
        "df": float(max(len(points) - len(p), 0)),
        "normr": float(np.linalg.norm(flat(y) - basis @ p)),
    }
    return p, fit, scaling[:, None]


def polyval(p: Value, x: Value, fit: Value = None, scaling: Value = None) -> Value:
    points = floats(x) if scaling is None else (floats(x) - flat(scaling)[0]) / flat(scaling)[1]
    values = np.polyval(flat(p), points)
    if type(fit) is not dict:
        return values
    spread = np.linalg.solve(matrix(fit["R"]).T, np.vander(points.ravel(), numel(p)).T)
    error = np.sqrt(1 + (spread**2).sum(axis=0)) * fit["normr"] / np.sqrt(fit["df"])
    return values, error.reshape(points.shape)


def deconv(u: Value, v: Value) -> tuple[Value, Value]:
    quotient = np.polydiv(flat(u), flat(v))[0]
    return oriented(quotient, u), oriented(flat(u) - np.convolve(flat(v), quotient), u)


def polyder(p: Value, other: Value = 1.0) -> Value:
    product = np.convolve(flat(p), flat(other))
    return np.polyder(product) if len(product) > 1 else 0.0


def polyint(p: Value, constant: Value = 0.0) -> Value:
    return np.polyint(flat(p), k=to_float(constant))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "roots": lambda p: np.roots(flat(p))[:, None],
    "poly": lambda x: np.poly(flat(x) if is_vector(x) else matrix(x)),
}
