"""posterior, pdf and random: a mixture's methods, written as functions."""

from __future__ import annotations

from typing import Any

from matclust._compat.outputs import outputs
from matclust._compat.scalars import shown
from matclust.errors import InputTypeError
from matclust.mixture.gmdistribution import gmdistribution


def _mixture(gm: Any, function: str) -> gmdistribution:
    if not isinstance(gm, gmdistribution):
        raise InputTypeError(
            "matclust:NotAMixture",
            f"The first argument of {function} must be a mixture, from fitgmdist or "
            f"gmdistribution; it is {shown(gm)}.",
        )
    return gm


def posterior(gm: Any, X: Any, *, nargout: int | None = None) -> Any:
    """The probability that each row of X came from each component of a mixture.

    ::

        [P, nlogL] = posterior(gm, X)

    Parameters
    ----------
    gm : gmdistribution
    X : array_like
        n-by-d.

    Returns
    -------
    P : ndarray
        n-by-k. Each row sums to 1, or is NaN if that of X has NaN.
    nlogL : float
        The negative log-likelihood of the complete rows.

    See Also
    --------
    fitgmdist, cluster, pdf

    Examples
    --------
    >>> posterior(gmdistribution([[0], [2]], 1), [1, 2]).round(4)
    array([[0.5   , 0.5   ],
           [0.1192, 0.8808]])
    """
    wanted = outputs("posterior", 2, nargout)
    return wanted.give(*_mixture(gm, "posterior").posterior(X, nargout=2))


def pdf(gm: Any, X: Any, *, nargout: int | None = None) -> Any:
    """The density of a mixture at each row of X.

    ::

        y = pdf(gm, X)

    Parameters
    ----------
    gm : gmdistribution
    X : array_like
        n-by-d.

    Returns
    -------
    y : ndarray
        n densities.

    See Also
    --------
    fitgmdist, posterior

    Examples
    --------
    >>> pdf(gmdistribution([[0], [2]], 1), [0, 1]).round(4)
    array([0.2265, 0.242 ])
    """
    wanted = outputs("pdf", 1, nargout)
    return wanted.give(_mixture(gm, "pdf").pdf(X, nargout=1))


def random(gm: Any, n: Any = 1, *, nargout: int | None = None) -> Any:
    """Random rows from a mixture.

    ::

        Y = random(gm)
        [Y, compIdx] = random(gm, n)

    ``from matclust import *`` leaves this name out, so as not to hide Python's `random` module.
    Write ``gm.random(n)``, or import it by name.

    Parameters
    ----------
    gm : gmdistribution
    n : int, default 1
        The number of rows.

    Returns
    -------
    Y : ndarray
        n-by-d.
    compIdx : ndarray of int
        The component that each row came from, from 1.

    See Also
    --------
    gmdistribution, mvnrnd, rng

    Examples
    --------
    >>> random(gmdistribution([[1, 2], [-3, -5]], [1, 1]), 3).shape
    (3, 2)
    """
    wanted = outputs("random", 2, nargout)
    return wanted.give(*_mixture(gm, "random").random(n, nargout=2))
