"""Factors, their rotation, and canonical variables."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

import matclust
from matclust.mscript.library._args import (
    choice,
    column,
    flat,
    invalid,
    matrix,
    mismatch,
    number_or,
    options,
)
from matclust.mscript.library.bridge import call
from matclust.mscript.library.scaling import unit_length
from matclust.mscript.values import Value, is_text, is_true, normal, to_float, to_int, to_text

if TYPE_CHECKING:
    from matclust.mscript.session import Session


def _likeliest_factors(correlation: np.ndarray, m: int, least: float) -> tuple[Value, Value, float]:
    """Loadings, specific variances and discrepancy, by Jöreskog's (1967) profile likelihood."""
    from scipy.optimize import minimize

    def fit(logs: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        spread = np.exp(logs / 2)
        values, vectors = np.linalg.eigh(correlation / np.outer(spread, spread))
        values, vectors = values[::-1], vectors[:, ::-1]
        common = (np.arange(len(values)) < m) & (values > 1)
        loadings = spread[:, None] * (vectors * np.sqrt((values - 1) * common))[:, :m]
        rest = values[~common]
        return (rest - np.log(rest) - 1).sum(), vectors[:, ~common] ** 2 @ (1 - rest), loadings

    d = len(correlation)
    found = minimize(
        lambda logs: fit(logs)[:2],
        np.log((1 - m / (2 * d)) / np.diag(np.linalg.inv(correlation))),
        jac=True,
        bounds=[(np.log(least), 0)] * d,
        options={"ftol": 1e-15, "gtol": 1e-10},
    )
    return fit(found.x)[2], np.exp(found.x), found.fun


def factoran(x: Value, count: Value, *args: Value) -> tuple[Value, ...]:
    from scipy.special import chdtrc

    given = options(args, Xtype="data", Rotate="varimax", Scores="wls", Delta=0.005, Nobs=None)
    data, m, least = matrix(x), to_int(count), to_float(given["Delta"])
    is_data = choice(given["Xtype"], "data", "covariance") == "data"
    covariance = np.cov(data.T) if is_data else data
    n, d = len(data) if is_data else number_or(given["Nobs"], np.nan), len(covariance)
    dof = ((d - m) ** 2 - d - m) / 2
    if dof < 0 or not 0 < m < d:
        raise invalid(f"{d} variables cannot give {m} factors.", f"{d} 个变量无法提取 {m} 个因子。")
    spread = np.sqrt(np.diag(covariance))
    correlation = covariance / np.outer(spread, spread)
    if not np.isfinite(correlation).all() or np.linalg.eigvalsh(correlation)[0] < 1e-12:
        raise invalid("The covariance matrix must be positive definite.", "协方差矩阵必须正定。")
    loadings, specific, discrepancy = _likeliest_factors(correlation, m, least)
    loadings, rotation = loadings * np.where(loadings.sum(axis=0) < 0, -1, 1), np.eye(m)
    method = to_text(given["Rotate"]).lower()
    if method != "none" and m > 1:
        turned, rotation = rotatefactors(loadings, "Method", method)
        order = np.argsort(-(turned**2).sum(axis=0))
        rotation = (rotation * np.where(turned.sum(axis=0) < 0, -1, 1))[:, order]
        loadings = loadings @ rotation
    stats = {"loglike": -discrepancy / 2, "dfe": dof}
    if dof and n == n and specific.min() > least * 1.001:
        stats["chisq"] = (n - 1 - (2 * d + 5) / 6 - 2 * m / 3) * discrepancy
        stats["p"] = chdtrc(dof, stats["chisq"])
    results = loadings, column(specific), rotation, {k: float(v) for k, v in stats.items()}
    if not is_data:
        return results
    scoring = choice(given["Scores"], "wls", "Bartlett", "regression", "Thomson")
    weighted = loadings / specific[:, None]
    precision = loadings.T @ weighted + rotation.T @ rotation * (
        scoring in ("regression", "Thomson")
    )
    return *results, (data - data.mean(axis=0)) / spread @ weighted @ np.linalg.inv(precision)


def pcares(x: Value, count: Value) -> tuple[Value, Value]:
    """What the first principal components leave over, and what they rebuild."""
    data = matrix(x)
    centred = data - data.mean(axis=0)
    kept = np.linalg.svd(centred, full_matrices=False)[2][: max(to_int(count), 0)]
    residuals = centred - centred @ kept.T @ kept
    return residuals, data - residuals


def _orthomax(a: np.ndarray, gamma: float, limit: int, tolerance: float) -> np.ndarray:
    """Varimax if gamma is 1, and quartimax if it is 0."""
    rotation, before = np.eye(a.shape[1]), 0.0
    for _ in range(limit):
        b = a @ rotation
        u, values, vh = np.linalg.svd(a.T @ (b**3 - gamma * b * (b**2).mean(axis=0)))
        rotation = u @ vh
        if abs(values.sum() - before) < tolerance * values.sum():
            return rotation
        before = values.sum()
    raise invalid("The rotation did not converge: raise 'Maxit'.", "旋转未收敛，请增大 'Maxit'。")


def rotatefactors(x: Value, *args: Value) -> tuple[Value, Value]:
    """With Kaiser's normalization of the rows. Promax goes on from varimax, obliquely."""
    given = options(args, Method="varimax", Normalize="on", Maxit=1e5, Reltol=1.5e-8, Power=4.0)
    method = choice(given["Method"], "varimax", "orthomax", "quartimax", "promax")
    loadings = matrix(x)
    a = unit_length(x, 1) if choice(given["Normalize"], "on", "off") == "on" else loadings
    rotation = _orthomax(a, method != "quartimax", to_int(given["Maxit"]), given["Reltol"])
    if method == "promax":
        b = loadings @ rotation
        oblique = np.linalg.lstsq(b, np.sign(b) * abs(b) ** to_float(given["Power"]))[0]
        rotation = rotation @ oblique * np.sqrt(np.diag(np.linalg.inv(oblique.T @ oblique)))
    return loadings @ rotation, rotation


def procrustes(x: Value, y: Value, *args: Value) -> tuple[Value, ...]:
    """The shift, rotation and scale that bring `y` closest to `x`."""
    target, source = matrix(x), matrix(y)
    if target.shape != source.shape:
        raise mismatch(x, y)
    a, b = target - target.mean(axis=0), source - source.mean(axis=0)
    given = options(args, Scaling=True, Reflection="best")
    u, values, vh = np.linalg.svd(b.T @ a)
    if is_text(reflection := given["Reflection"]):
        choice(reflection, "best")
    elif is_true(reflection) != (np.linalg.det(u @ vh) < 0):
        vh[-1], values[-1] = -vh[-1], -values[-1]
    scale = values.sum() / (b**2).sum() if is_true(given["Scaling"]) else 1.0
    fitted = scale * b @ u @ vh + target.mean(axis=0)
    transform = {
        "T": normal(u @ vh),
        "b": float(scale),
        "c": normal(fitted - scale * source @ u @ vh),
    }
    return ((fitted - target) ** 2).sum() / (a**2).sum(), fitted, transform


def manova1(x: Value, groups: Value, alpha: Value = 0.05) -> tuple[Value, ...]:
    """The dimension of the groups' means, by Bartlett's tests of Wilks' lambda."""
    from scipy.linalg import eigh
    from scipy.special import chdtrc

    labels, names = call("grp2idx", [groups], 2)
    kept = ~np.isnan(np.column_stack([matrix(x), flat(labels)])).any(axis=1)
    data = matrix(x)[kept] - matrix(x)[kept].mean(axis=0)
    codes = np.unique(flat(labels)[kept], return_inverse=True)[1]
    (n, d), k = data.shape, codes.max() + 1
    means = np.array([data[codes == code].mean(axis=0) for code in range(k)])
    total, between = data.T @ data, means[codes].T @ means[codes]
    values, vectors = eigh(between, total - between)
    values, vectors = values[::-1], vectors[:, ::-1] * np.sqrt(n - k)
    tested = np.arange(min(d, k - 1))
    wilks = np.cumprod(1 / (1 + values[::-1]))[::-1][tested]
    chisq, dof = -(n - 1 - (k + d) / 2) * np.log(wilks), (d - tested) * (k - 1 - tested)
    p, centres = chdtrc(dof, chisq), means @ vectors
    stats = {"W": total - between, "B": between, "T": total}
    stats |= {"dfW": float(n - k), "dfB": float(k - 1), "dfT": float(n - 1)}
    stats |= {"lambda": column(wilks), "chisq": column(chisq), "chisqdf": column(dof)}
    stats |= {"eigenval": column(values), "eigenvec": vectors, "canon": data @ vectors}
    stats["mdist"] = column(((data @ vectors - centres[codes]) ** 2).sum(axis=1))
    stats |= {"gmdist": ((centres[:, None] - centres) ** 2).sum(axis=2), "gnames": names}
    dimension = float(np.cumprod(p < to_float(alpha)).sum())
    return dimension, column(p), {name: normal(value) for name, value in stats.items()}


def nnmf(x: Value, rank: Value, *args: Value, session: Session) -> tuple[Value, Value, float]:
    given = options(args, Algorithm="als", W0=None, H0=None, Replicates=1.0, Options={})
    a, k, alternating = matrix(x), to_int(rank), choice(given["Algorithm"], "als", "mult") == "als"
    if not np.isfinite(a).all() or not 0 < k <= min(a.shape):
        raise invalid(
            "nnmf needs finite values, and a rank no larger than either side.",
            "nnmf 要求数值有限，且秩不超过行数和列数。",
        )
    session.notice(
        "nnmf may start or stop elsewhere than MATLAB's, so its factors may differ.",
        "nnmf 的起点或终点可能与 MATLAB 不同，因子可能不同。",
    )
    limit = int(number_or(given["Options"].get("MaxIter"), 100))
    tolerance = number_or(given["Options"].get("TolFun"), 1e-4)
    fits = []
    for replicate in range(to_int(given["Replicates"])):
        w, h = (
            matclust.rand(*shape, nargout=1).reshape(shape)
            if replicate or given[name] is None
            else matrix(given[name])
            for name, shape in (("W0", (len(a), k)), ("H0", (k, a.shape[1])))
        )
        error = np.inf
        for _ in range(limit):
            if alternating:
                h = np.maximum(np.linalg.lstsq(w, a)[0], 0)
                w = np.maximum(np.linalg.lstsq(h.T, a.T)[0].T, 0)
            else:
                h = np.maximum(h * (w.T @ a) / (w.T @ w @ h + 1e-300), 0)
                w = np.maximum(w * (a @ h.T) / (w @ (h @ h.T) + 1e-300), 0)
            before, error = error, np.sqrt(np.mean((a - w @ h) ** 2))
            if abs(before - error) <= tolerance * max(1, error):
                break
        fits.append((error, w, h))
    error, w, h = min(fits, key=lambda fit: fit[0])
    lengths = np.linalg.norm(h, axis=1)
    w, h = w * lengths, h / np.where(lengths, lengths, 1)[:, None]
    order = np.argsort(-(w**2).sum(axis=0))
    return w[:, order], h[order], error
