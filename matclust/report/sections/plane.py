"""The clusters drawn on a plane."""

from __future__ import annotations

import numpy as np

from matclust._compat.tables import printable
from matclust.projection.pca import pca
from matclust.report.blocks import Picture
from matclust.report.choice import SAMPLE, sample
from matclust.report.clustering import Clustering
from matclust.report.sections import figures as pictures
from matclust.report.words import Words, shorten

_MOST_NAMED = 50


def scatter(result: Clustering, colours: list[str], say: Words) -> Picture:
    """On the two variables if there are two, and otherwise on two principal components."""
    data, labels = result.data, result.labels
    items = sample(len(labels), SAMPLE, np.unique(labels, return_index=True)[1])
    if data.X.shape[1] == 2 and not data.by_variables:
        points = data.values[items]
        caption = say("caption.scatter_own")
        across, up = (shorten(title) for title in data.titles)
    else:
        points, shares = principal_plane(data.X[items])
        across, up = (say("axis.component", number=n + 1, share=shares[n]) for n in range(2))
        caption = say("caption.scatter", share=shares.sum())
        if not shares[1]:
            points[:, 1] = labels[items].clip(0)
            up, caption = say("axis.cluster"), say("caption.scatter_line")
    names = [printable(shorten(n, 16)) for n in data.names] if len(labels) <= _MOST_NAMED else []
    png = pictures.scatter_picture(points, labels[items] - 1, colours, (across, up), names)
    noise = say("caption.scatter_noise") if result.noise else ""
    sampled = say("caption.scatter_sampled", n=len(items)) if len(items) < len(labels) else ""
    return Picture("scatter.png", png, say.sentences(caption, noise, sampled))


def principal_plane(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows' scores on two principal components, and each one's share of the variance.

    >>> points, shares = principal_plane(np.array([[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]]))
    >>> points[:, 0].round(9) + 0.0, shares
    (array([-5.,  0.,  5.]), array([1., 0.]))
    """
    largest = np.abs(X).max()  # Squares must not overflow.
    [axes, scores, variances] = pca(X / largest, NumComponents=min(X.shape[1], 2))
    points = np.zeros((len(X), 2))
    shares = np.zeros(2)
    for number in np.flatnonzero(variances[:2] > 1e-12 * variances[0]):
        # Of the two signs, take that on which most of the variables rise.
        sign = -1 if axes[:, number].sum() < 0 else 1
        points[:, number] = sign * largest * scores[:, number]
        shares[number] = variances[number] / variances.sum()
    return points, shares
