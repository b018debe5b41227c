"""kmedoids: k clusters, each about one of its own rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import observations
from matclust._compat.missing import complete_rows, with_gaps
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, number, switch, whole_number
from matclust._compat.statset import DISPLAYS, fields, iteration_limit
from matclust._runtime.progress import Progress
from matclust._runtime.resources import require_memory
from matclust.distance._arguments import fit
from matclust.errors import InputError, warn
from matclust.neighbours._arguments import read_metric
from matclust.neighbours._tiles import distances_to
from matclust.partition._data import check_cluster_count
from matclust.partition._kmedoids import Points, alternate, assign, clara, pam, plus_medoids
from matclust.partition._replicates import print_best, print_replicate, read_pages, read_replicates
from matclust.sampling._draws import without_replacement

OPTIONS = Options(
    "kmedoids",
    *("Distance", "Algorithm", "Start", "Replicates", "OnlinePhase", "NumSamples"),
    *("PercentNeighbors", "Options"),
    extra=("MaxIter", "Display"),
)

_ID = "stats:kmedoids:"
_DEFAULT_REPLICATES = {"pam": 1, "small": 1, "clara": 5, "large": 3}
_ALGORITHMS = Choices.of("Algorithm", _ID + "UnknownAlgorithm", *_DEFAULT_REPLICATES)
_STARTS = Choices.of("Start", _ID + "UnknownStart", "plus", "sample", "cluster")

Algorithm = Callable[[Points, np.ndarray], Iterator[float]]


class _Run(NamedTuple):
    total: float
    replicate: int
    iterations: int
    medoids: np.ndarray


def kmedoids(X: Any, k: Any = None, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Choose k rows as medoids, minimising the sum of the distances to the nearest medoid.

    ::

        idx = kmedoids(X, k)
        [idx, C, sumd, D, midx, info] = kmedoids(X, k, Name, Value)

    Parameters
    ----------
    X : array_like
        n-by-p. Rows with NaN are left out, with a warning, and get NaN.
    k : int
        The number of clusters. It may be ``[]`` if Start is numeric.
    Distance : str or callable, default 'sqEuclidean'
        A distance of `pdist2`.
    Algorithm : {'pam', 'small', 'large', 'clara'}, optional
        'pam', the default below 3000 rows, tries every swap of a medoid with another row. 'small',
        the default below 10000, moves each medoid to its cluster's best member. 'large' does so
        among a random sample of the members. 'clara' runs 'pam' on samples of the rows.
    Start : {'plus', 'sample', 'cluster'} or array_like, default 'plus'
        k-means++; k random rows; the medoids of a tenth of the rows; or k-by-p or k-by-p-by-r
        points, whose nearest rows are taken.
    Replicates : int, optional
        How many runs to take the best of: by default 1, but 3 for 'large' and 5 for 'clara'.
    OnlinePhase : {'on', 'off'}, default 'on'
        Whether 'small' and 'large' also try swaps with rows near to and far from each medoid.
    NumSamples : int, default 40 + 2k
        The size of a sample in 'clara'.
    PercentNeighbors : float, default 0.001
        The number of members that 'large' tries, as a share of n.
    Options : structure from `statset`
        MaxIter (100) and Display ('off', 'final' or 'iter'), which may also be given directly.

    Returns
    -------
    idx : ndarray
        Each row's cluster, from 1.
    C : ndarray
        The k-by-p medoids.
    sumd : ndarray
        Each cluster's total distance to its medoid.
    D : ndarray
        n-by-k distances, which by default are squared.
    midx : ndarray of int
        The medoids' rows, from 1: C is ``X[midx - 1]``.
    info : SimpleNamespace
        algorithm, start, distance, iterations and bestReplicate.

    See Also
    --------
    kmeans, pdist2, silhouette

    References
    ----------
    L. Kaufman and P. J. Rousseeuw, Finding Groups in Data, Wiley, 1990.

    Examples
    --------
    >>> [idx, C] = kmedoids([0, 1, 2, 10, 11, 99], 2, 'Distance', 'cityblock', 'Start', [[0], [99]])
    >>> idx, C.ravel()
    (array([1, 1, 1, 1, 1, 2]), array([ 2., 99.]))
    """
    wanted = outputs("kmedoids", 6, nargout)
    given = OPTIONS.parse(args, options)
    if "Options" in given:
        given = fields(given["Options"], "Options") | given
    distance = read_metric("kmedoids", given, "squaredeuclidean")
    table, kept = complete_rows(observations(X, "X"), "X", "kmedoids")
    n, numbers = len(table), np.arange(len(table)) if kept is None else np.flatnonzero(kept)
    start, k = _read_start(given.get("Start", "plus"), k, table.shape[1])
    check_cluster_count(k, n, "kmedoids")
    require_memory(32 * n * k, f"The distances to {k:,} medoids", "Ask for fewer clusters.")
    name = _ALGORITHMS.match(given.get("Algorithm", _default_algorithm(n)))
    metric, _ = fit("pdist2", distance, X=table, check_rows=False)
    points = Points(metric, table.astype(np.float64, copy=False), numbers)
    best = _best_run(points, k, start, name, given)

    D = points.distances_from(best.medoids)
    labels = assign(D, best.medoids)
    sumd = np.bincount(labels, D[labels, np.arange(n)], k).astype(table.dtype, copy=False)
    first = with_gaps(labels + 1, kept), table.take(best.medoids, axis=0), sumd
    if wanted.count <= len(first):
        return wanted.give(*first)
    info = SimpleNamespace(
        algorithm=name,
        start=start if isinstance(start, str) else "numeric",
        distance="sqeuclidean" if distance.name == "squaredeuclidean" else given["Distance"],
        iterations=best.iterations,
        bestReplicate=best.replicate,
    )
    D = with_gaps(D.T.astype(table.dtype, copy=False), kept)
    return wanted.give(*first, D, numbers[best.medoids] + 1, info)


def _default_algorithm(n: int) -> str:
    return "pam" if n < 3000 else "small" if n < 10000 else "large"


def _read_start(start: Any, k: Any, columns: int) -> tuple[str | np.ndarray, int]:
    """A name, or r-by-k-by-p points; and k."""
    if isinstance(start, str):
        return _STARTS.match(start), whole_number(k, "k", _ID + "InvalidK")
    count = None if is_default(k) else whole_number(k, "k", _ID + "InvalidK")
    pages = read_pages(start, count, columns, "kmedoids")
    return pages, pages.shape[1]


def _read_algorithm(name: str, k: int, given: Mapping[str, Any]) -> Algorithm:
    online = switch(given.get("OnlinePhase", True), "OnlinePhase")
    size = whole_number(given.get("NumSamples", 40 + 2 * k), "NumSamples", least=k)
    share = number(given.get("PercentNeighbors", 0.001), "PercentNeighbors")
    if not 0 < share <= 1:
        raise InputError(
            _ID + "BadPercentNeighbors",
            f"PercentNeighbors must be above 0 and at most 1; it is {share:g}.",
        )
    algorithms: dict[str, Algorithm] = {
        "pam": pam,
        "small": partial(alternate, online=online),
        "large": partial(alternate, online=online, share_tried=share),
        "clara": partial(clara, sample_size=size),
    }
    return algorithms[name]


def _first_medoids(points: Points, k: int, start: Any, algorithm: Algorithm) -> np.ndarray:
    """From a start's name, or from k points."""
    if not isinstance(start, str):
        medoids: list[int] = []
        for distances in distances_to(points.metric, points.X)(start):
            distances[medoids] = np.inf
            medoids.append(int(distances.argmin()))
        return np.array(medoids)
    if start == "plus":
        return plus_medoids(points, k)
    if start == "sample" or points.n // 10 <= k:
        return without_replacement(points.n, k)
    sample = without_replacement(points.n, points.n // 10)
    found = without_replacement(len(sample), k)
    for _ in islice(algorithm(points.subset(sample), found), 100):
        pass
    return sample[found]


def _best_run(points: Points, k: int, start: Any, name: str, given: Mapping[str, Any]) -> _Run:
    algorithm = _read_algorithm(name, k, given)
    limit = max(iteration_limit(given.get("MaxIter", 100)), 1)
    display = DISPLAYS.match(given.get("Display", "off"))
    named = isinstance(start, str)
    replicates = read_replicates(given, start, _DEFAULT_REPLICATES[name], "kmedoids")
    if display == "iter":
        print("   rep\t    iter\t         sum")
    if name == "pam":
        points.matrix()  # It will be needed, and the start can then look its distances up.
    runs = []
    with Progress("kmedoids", replicates * limit) as progress:
        for replicate in range(1, replicates + 1):
            medoids = _first_medoids(points, k, start if named else start[replicate - 1], algorithm)
            before = medoids.tolist()
            for iteration, total in enumerate(islice(algorithm(points, medoids), limit), 1):
                if display == "iter":
                    print(f"{replicate:6d}\t{iteration:8d}\t{total:12g}")
                moved = medoids.tolist() != before
                before = medoids.tolist()
                progress.reach((replicate - 1) * limit + iteration)
            if moved:
                warn(
                    _ID + "FailedToConverge",
                    f"Replicate {replicate} did not converge in {limit} iterations. Raise MaxIter.",
                )
            if display == "final":
                print_replicate(replicate, iteration, total)
            runs.append(_Run(total, replicate, iteration, medoids))
    best = min(runs, key=lambda run: run.total)
    if display != "off":
        print_best(best.total)
    return best
