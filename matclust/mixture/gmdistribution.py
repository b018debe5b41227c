"""gmdistribution: a Gaussian mixture, with its methods."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust._compat.arrays import observations, real_array
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, whole_number
from matclust._runtime.resources import require_memory
from matclust.errors import InputError
from matclust.mixture._arguments import read_mixture
from matclust.mixture._model import IllConditioned, Mixture, posteriors, squared_distances, whiten
from matclust.sampling._draws import by_weight
from matclust.sampling._gaussian import correlated_normals, covariance_factor

if TYPE_CHECKING:
    from matclust.mixture._em import EMOptions, Fit


class gmdistribution:
    """A mixture of k Gaussian components in d dimensions.

    ::

        gm = gmdistribution(mu, sigma)
        gm = gmdistribution(mu, sigma, p)

    `fitgmdist` makes one from data. Each method is also a function: ``cluster(gm, X)`` is
    ``gm.cluster(X)``. Parameters and results are float64, whatever the data.

    Parameters
    ----------
    mu : array_like
        k-by-d means.
    sigma : array_like
        d-by-d-by-k covariances, as ``numpy.dstack`` stacks them; 1-by-d-by-k diagonals; or one
        d-by-d or 1-by-d covariance that all components share.
    p : array_like, optional
        k mixing proportions, which are scaled to sum to 1. By default they are equal.

    Attributes
    ----------
    mu, Sigma, ComponentProportion : ndarray
        The parameters, in the shapes above. They are read-only.
    NumComponents, NumVariables : int
    CovarianceType : {'full', 'diagonal'}
    SharedCovariance : bool
    DistributionName : str
    NegativeLogLikelihood, AIC, BIC : float or None
        How well a fitted model fits; lower is better.
    NumIterations, Converged, RegularizationValue, ProbabilityTolerance
        How it was fitted, or None if it was not.

    See Also
    --------
    fitgmdist, cluster, posterior, pdf, mahal, mvnrnd

    Examples
    --------
    >>> gm = gmdistribution([[0, 0], [4, 4]], [1, 1], [3, 1])
    >>> gm.posterior([[2, 2]])
    array([[0.75, 0.25]])
    """

    DistributionName = "gaussian mixture distribution"
    NegativeLogLikelihood: float | None = None
    AIC: float | None = None
    BIC: float | None = None
    NumIterations: int | None = None
    Converged: bool | None = None
    RegularizationValue: float | None = None
    ProbabilityTolerance: float | None = None

    def __init__(self, mu: Any, sigma: Any, p: Any = None, *, nargout: int | None = None) -> None:
        mixture = read_mixture(mu, sigma, p)
        shared = np.ndim(sigma) < 3 or len(mixture.covariances) < len(mixture.means)
        self._adopt(mixture, mixture.diagonal, shared)

    def _adopt(self, mixture: Mixture, diagonal: bool, shared: bool) -> None:
        for array in mixture:
            array.flags.writeable = False
        self._mixture = mixture
        self.NumComponents, self.NumVariables = mixture.means.shape
        self.CovarianceType = "diagonal" if diagonal else "full"
        self.SharedCovariance = shared

    @classmethod
    def from_fit(cls, fit: Fit, options: EMOptions, n: int) -> gmdistribution:
        """The model that EM found for n rows."""
        gm = cls.__new__(cls)
        gm._adopt(fit.mixture, options.diagonal, options.shared)
        k, d = fit.mixture.means.shape
        per_covariance = d if options.diagonal else d * (d + 1) // 2
        parameters = k * d + (k - 1) + per_covariance * len(fit.mixture.covariances)
        gm.NegativeLogLikelihood = -fit.log_likelihood
        gm.AIC = -2 * fit.log_likelihood + 2 * parameters
        gm.BIC = -2 * fit.log_likelihood + math.log(n) * parameters
        gm.NumIterations, gm.Converged = fit.iterations, fit.converged
        gm.RegularizationValue = options.regularization
        gm.ProbabilityTolerance = options.probability_tolerance
        return gm

    @staticmethod
    def fit(X: Any, k: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
        """The old form of `fitgmdist`. Its default Start is 'randSample'."""
        from matclust.mixture.fitgmdist import fit_mixture

        return outputs("fit", 1, nargout).give(fit_mixture(X, k, args, options, "randSample"))

    @property
    def mu(self) -> np.ndarray:
        return self._mixture.means

    @property
    def Sigma(self) -> np.ndarray:
        covariances = self._mixture.covariances
        return covariances[0] if self.SharedCovariance else np.moveaxis(covariances, 0, 2)

    @property
    def ComponentProportion(self) -> np.ndarray:
        return self._mixture.proportions

    # The names that MATLAB used before R2014a.
    PComponents = ComponentProportion
    NComponents = property(lambda self: self.NumComponents)
    NDimensions = property(lambda self: self.NumVariables)
    NlogL = property(lambda self: self.NegativeLogLikelihood)
    Iters = property(lambda self: self.NumIterations)
    CovType = property(lambda self: self.CovarianceType)
    SharedCov = property(lambda self: self.SharedCovariance)

    def __repr__(self) -> str:
        k, d = self.mu.shape
        lines = [f"Gaussian mixture distribution with {k} components in {d} dimensions"]
        for j, (proportion, mean) in enumerate(zip(self.ComponentProportion, self.mu, strict=True)):
            lines += [f"Component {j + 1}:", f"Mixing proportion: {proportion:f}"]
            lines += ["Mean: " + "".join(f" {value:9.4f}" for value in mean), ""]
        return "\n".join(lines[:-1])

    def _distances(self, data: Any) -> tuple[Any, np.ndarray]:
        """The whitening, and k-by-n squared distances to the rows of `data`."""
        k, d = self.mu.shape
        points = real_array(data, "X")
        X = observations(points[None] if points.shape == (d,) else points, "X")
        if X.shape[1] != d:
            raise InputError(
                "stats:gmdistribution:XSizeMismatch",
                f"X must have the mixture's {d} columns; it has {X.shape[1]}.",
            )
        require_memory(16 * k * len(X), f"Scoring {len(X):,} rows", "Pass fewer rows at a time.")
        try:
            whitening = whiten(self._mixture)
        except IllConditioned as fault:
            raise InputError(
                "stats:gmdistribution:IllCondCov",
                f"The covariance of component {fault.component + 1} is singular, so the mixture "
                "has no density.",
            ) from None
        return whitening, squared_distances(self._mixture, whitening, X)

    def cluster(self, X: Any, *, nargout: int | None = None) -> Any:
        """Assign each row of X to its likeliest component.

        ::

            [idx, nlogL, P, logpdf, d2] = cluster(gm, X)

        Returns
        -------
        idx : ndarray
            Each row's component, from 1; NaN for a row with NaN.
        nlogL : float
            The negative log-likelihood of the complete rows.
        P, d2 : ndarray
            n-by-k posterior probabilities, and squared Mahalanobis distances.
        logpdf : ndarray
            The log of the density at each row.
        """
        wanted = outputs("cluster", 5, nargout)
        whitening, d2 = self._distances(X)
        scores = d2 - 2 * whitening.log_peaks[:, None]
        idx = scores.argmin(axis=0) + 1
        known = scores.min(axis=0) < np.inf
        labels = idx if known.all() else np.where(known, idx, np.nan)
        if wanted.count < 2:
            return wanted.give(labels)
        P, logpdf = posteriors(whitening, d2)
        return wanted.give(labels, -float(np.nansum(logpdf)), P.T, logpdf, d2.T)

    def posterior(self, X: Any, *, nargout: int | None = None) -> Any:
        """``[P, nlogL] = posterior(gm, X)``: see the function `posterior`."""
        wanted = outputs("posterior", 2, nargout)
        P, logpdf = posteriors(*self._distances(X))
        return wanted.give(P.T, -float(np.nansum(logpdf)))

    def pdf(self, X: Any, *, nargout: int | None = None) -> Any:
        """``y = pdf(gm, X)``: the density at each row of X."""
        return outputs("pdf", 1, nargout).give(np.exp(posteriors(*self._distances(X))[1]))

    def mahal(self, X: Any, *, nargout: int | None = None) -> Any:
        """``d2 = mahal(gm, X)``: n-by-k squared Mahalanobis distances from the components."""
        return outputs("mahal", 1, nargout).give(self._distances(X)[1].T)

    def random(self, n: Any = 1, *, nargout: int | None = None) -> Any:
        """``[Y, compIdx] = random(gm, n)``: see the function `random`."""
        wanted = outputs("random", 2, nargout)
        n = 1 if is_default(n) else whole_number(n, "n", "stats:gmdistribution:BadN", least=0)
        require_memory(24 * n * (self.NumVariables + 1), f"Drawing {n:,} rows", "Draw fewer.")
        proportions, means, covariances = self._mixture
        components = by_weight(proportions, n)
        Y = np.empty((n, self.NumVariables))
        for j, mean in enumerate(means):
            rows = np.flatnonzero(components == j)
            factor = covariance_factor(covariances[j % len(covariances)], "Sigma")
            Y[rows] = correlated_normals(len(rows), factor) + mean
        return wanted.give(Y, components + 1)
