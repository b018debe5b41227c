"""Plain versions of the clusterers other than k-means. Indices are 0-based."""

import numpy as np
from scipy.stats import multivariate_normal

from matclust import rand


def blobs(n, p, k, seed=0, spread=4.0):
    random = np.random.default_rng(seed)
    return random.normal(size=(n, p)) + spread * random.normal(size=(k, p))[np.arange(n) % k]


def plus_plus(D, k):
    chosen = [int(rand() * len(D))]
    while len(chosen) < k:
        weights = D[chosen].min(axis=0)
        chosen.append(int(np.argmax(weights.cumsum() / weights.sum() > rand())))
    return chosen


def joint_densities(X, proportions, means, covariances):
    parts = zip(proportions, means, covariances, strict=True)
    return np.column_stack([p * multivariate_normal(m, S).pdf(X) for p, m, S in parts])


def mixture(X, k, diagonal, shared, regularization=0.0):
    """Proportions, means, k full covariances, the log-likelihood and the iterations."""
    (n, d), before = X.shape, -np.inf
    variances = X.var(axis=0, ddof=1) + regularization
    means = X[plus_plus(((X[:, None] - X) ** 2 / variances).sum(axis=2), k)]
    proportions, covariances = np.full(k, 1 / k), [np.diag(variances)] * k
    for iteration in range(1, 1001):
        joint = joint_densities(X, proportions, means, covariances)
        likelihood = np.log(joint.sum(axis=1)).sum()
        if -1e-11 <= likelihood - before < 1e-6 * abs(likelihood):
            return proportions, means, np.array(covariances), likelihood, iteration
        before, P = likelihood, joint / joint.sum(axis=1, keepdims=True)
        proportions, means = P.sum(axis=0) / n, P.T @ X / P.sum(axis=0)[:, None]
        covariances = np.array([np.cov(X.T, aweights=w, ddof=0).reshape(d, d) for w in P.T])
        if shared:
            covariances[:] = np.tensordot(proportions, covariances, 1)
        covariances = covariances * (np.eye(d) if diagonal else 1) + regularization * np.eye(d)
    raise AssertionError("no convergence")


def fuzzy(X, k, exponent, metric="euclidean", U=None, iterations=100):
    """Centres, memberships and the objective's history."""
    if U is None:
        U = rand(k, len(X))
        U /= U.sum(axis=0)
    history = []
    while len(history) < iterations:
        W = U**exponent
        centres = W @ X / W.sum(axis=1)[:, None]
        D = ((X - centres[:, None]) ** 2).sum(axis=2)
        for j in range(k if metric != "euclidean" else 0):
            centred, w = X - centres[j], (U if metric == "fmle" else W)[j]
            F = (centred.T * w) @ centred / w.sum()
            squares = np.einsum("ij,jk,ik->i", centred, np.linalg.inv(F), centred)
            if metric == "fmle":
                D[j] = np.sqrt(np.linalg.det(F)) / w.mean() * np.exp(squares / 2)
            else:
                D[j] = np.linalg.det(F) ** (1 / X.shape[1]) * squares
        history.append((W * D).sum())
        U = D ** (-1 / (exponent - 1))
        U /= U.sum(axis=0)
        if len(history) > 1 and abs(history[-1] - history[-2]) < 1e-5:
            break
    return centres, U, history


def subtractive(X, radii, squash=1.25, accept=0.5, reject=0.15):
    scaled = (X - X.min(axis=0)) / np.ptp(X, axis=0) / radii
    squares = ((scaled[:, None] - scaled) ** 2).sum(axis=2)
    potentials, centres = np.exp(-4 * squares).sum(axis=1), []
    first = potentials.max()
    while (ratio := potentials.max() / first) > reject:
        row = potentials.argmax()
        if ratio > accept or ratio + np.sqrt(squares[row, centres].min()) >= 1:
            centres.append(row)
            potentials -= potentials[row] * np.exp(-4 * squares[row] / squash**2)
        potentials = np.maximum(potentials, 0)
        potentials[row] = 0
    return centres


def pam(D, medoids):
    """The medoids, and the number of sweeps."""
    medoids, sweeps, moved = list(medoids), 0, True
    while moved:
        sweeps, moved = sweeps + 1, False
        for j in range(len(medoids)):
            others = D[medoids[:j] + medoids[j + 1 :]].min(axis=0, initial=np.inf)
            totals = np.minimum(D, others).sum(axis=1)
            if totals.min() < totals[medoids[j]] * (1 - 1e-12):
                medoids[j], moved = int(np.argmax(totals <= totals.min() * (1 + 1e-14))), True
    return medoids, sweeps


def dbscan(D, epsilon, minpts):
    """The original algorithm, which grows one cluster at a time in row order."""
    near = epsilon >= D
    core, labels = near.sum(axis=1) >= minpts, np.full(len(D), -1)
    for seed in np.flatnonzero(core):
        if labels[seed] < 0:
            queue = [seed]
            labels[seed] = max(labels.max(), 0) + 1
            for row in queue:
                reached = np.flatnonzero(near[row] & (labels < 0))
                labels[reached] = labels[seed]
                queue += reached[core[reached]].tolist()
    return labels, core


def knn_similarities(D, k, mutual=False, scale=1.0):
    order = np.argsort(D + np.diag(np.full(len(D), np.inf)), axis=1, kind="stable")
    listed = np.zeros(D.shape, bool)
    np.put_along_axis(listed, order[:, :k], True, axis=1)
    return (listed & listed.T if mutual else listed | listed.T) * np.exp(-((D / scale) ** 2))


def laplacian(S, normalization):
    degrees = S.sum(axis=1)
    L, safe = np.diag(degrees) - S, np.where(degrees > 0, degrees, 1)
    if normalization == "symmetric":
        return L / np.sqrt(safe) / np.sqrt(safe)[:, None]
    return L / safe[:, None] if normalization == "randomwalk" else L
