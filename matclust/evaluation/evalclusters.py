"""evalclusters: how many clusters the data has, by one of four criteria."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import observations
from matclust._compat.groups import Groups
from matclust._compat.missing import incomplete_rows
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import shown, whole_number
from matclust.distance._metrics import is_discrete
from matclust.errors import InputError, InputTypeError, listed, warn
from matclust.evaluation import _distance
from matclust.evaluation import evaluations as kinds
from matclust.evaluation._clusterers import BAD_CLUST, read_algorithm, read_solutions
from matclust.evaluation.evaluations import BAD_KLIST, Evaluation, Problem
from matclust.evaluation.gap import GapEvaluation

# The options that each criterion takes besides KList.
_TAKES = {
    "CalinskiHarabasz": (),
    "DaviesBouldin": (),
    "silhouette": ("Distance", "ClusterPriors"),
    "gap": ("Distance", "B", "ReferenceDistribution", "SearchMethod"),
}
OPTIONS = Options("evalclusters", "KList", "ClusterPriors", *_TAKES["gap"])

_CRITERIA = Choices.of("The criterion", "stats:evalclusters:BadCriterion", *_TAKES)
_PRIORS = Choices.of("ClusterPriors", "stats:evalclusters:BadPriors", "empirical", "equal")
_REFERENCES = Choices.of(
    "ReferenceDistribution", "stats:evalclusters:BadReference", "PCA", "uniform"
)
_SEARCHES = Choices.of("SearchMethod", "stats:evalclusters:BadSearch", "globalMaxSE", "firstMaxSE")


def evalclusters(
    X: Any, clust: Any, criterion: Any, *args: Any, nargout: int | None = None, **options: Any
) -> Any:
    """Cluster X for each of several k, and find the best k.

    ::

        eva = evalclusters(X, clust, criterion, 'KList', ks)
        eva = evalclusters(X, solutions, criterion)
        eva = evalclusters(..., Name, Value)

    Parameters
    ----------
    X : (n, p) array_like
        Rows with a NaN are left out. A 1-D array is one variable.
    clust : str, callable or array_like
        'kmeans' or 'gmdistribution', with 5 replicates; 'linkage', by ward, or by average if
        Distance is not Euclidean; a function ``f(X, k)`` that gives n labels, or n-by-k scores
        whose highest decides; or a matrix with a solution in each column.
    criterion : {'CalinskiHarabasz', 'DaviesBouldin', 'silhouette', 'gap'}
        What to judge the solutions by.
    KList : array_like of int
        The numbers of clusters to try. A matrix of solutions needs none.
    Distance : optional
        For 'silhouette' and 'gap', as for `silhouette`. 'kmeans' and 'linkage' use it too.
    ClusterPriors : {'empirical', 'equal'}, default 'empirical'
        For 'silhouette': whether rows or clusters weigh alike.
    B : int, default 100
        For 'gap', the number of reference sets.
    ReferenceDistribution : {'PCA', 'uniform'}, default 'PCA'
        Whether their box lies along the principal axes or along the variables.
    SearchMethod : {'globalMaxSE', 'firstMaxSE'}, default 'globalMaxSE'
        Take the least k within a standard error of the largest gap, or of the next gap.

    Returns
    -------
    eva : Evaluation
        With OptimalK, OptimalY, InspectedK, CriterionValues and MATLAB's other properties.
        MATLAB's ``plot(eva)`` is ``eva.plot()``.

    See Also
    --------
    silhouette, addK, increaseB, compact

    Examples
    --------
    >>> evalclusters([0, 1, 4, 5, 9, 10], 'linkage', 'DaviesBouldin', 'KList', [1, 2, 3])
      DaviesBouldinEvaluation with properties:
    <BLANKLINE>
        NumObservations: 6
             InspectedK: [1 2 3]
        CriterionValues: [NaN 0.3571 0.2333]
               OptimalK: 3
    """
    wanted = outputs("evalclusters", 1, nargout)
    criterion = _CRITERIA.match(criterion)
    given = OPTIONS.parse(args, options)
    if unused := given.keys() - {"KList", *_TAKES[criterion]}:
        name = min(unused)
        owners = " and ".join(repr(each) for each, names in _TAKES.items() if name in names)
        raise InputTypeError("matclust:UnusedParameter", f"{name} is only for {owners}.")
    X = observations(X, "X").copy()
    X.flags.writeable = False
    kept = ~incomplete_rows(X)
    if isinstance(clust, str) or callable(clust):
        problem = _problem(X, kept, clust, given)
        eva = _new_evaluation(criterion, problem, given)
        if not (ks := kinds.read_klist(given.get("KList", []), eva.NumObservations)):
            raise InputError(BAD_KLIST, "Give the numbers of clusters, as in 'KList', range(1, 7).")
        return wanted.give(kinds.evaluated(eva, ks))
    solutions = read_solutions(clust, len(X))
    unlabelled = kept & np.any([groups.codes < 0 for groups in solutions], axis=0)
    if unlabelled.any():
        rows = listed("row", np.flatnonzero(unlabelled))
        warn(
            "matclust:MissingDataRemoved", f"clust lacks a label in {rows}. Such rows are left out."
        )
    problem = _problem(X, kept & ~unlabelled, None, given)
    solutions = [Groups(codes[problem.kept], levels).used() for codes, levels in solutions]
    counts = [len(groups.levels) for groups in solutions]
    if "KList" in given and np.ravel(given["KList"]).tolist() != counts:
        warn(
            "matclust:UnusedParameter",
            f"KList is not used: clust's columns have {counts} clusters.",
        )
    return wanted.give(kinds.scored(_new_evaluation(criterion, problem, given), problem, solutions))


def _problem(X: np.ndarray, kept: np.ndarray, clust: Any, given: Mapping[str, Any]) -> Problem:
    if not kept.any():
        raise InputError("matclust:EmptyData", "Every row has a missing value.")
    measure = _distance.read_distance_argument(given.get("Distance"))
    if isinstance(measure, np.ndarray):
        _distance.check_vector(measure, len(X))
        pairs = np.concatenate([kept[row] & kept[row + 1 :] for row in range(len(X))])
        measure = measure[pairs]
    else:
        _distance.check_directions(_distance.metric_for(measure, X), X, kept)
    clust = read_algorithm(clust, measure) if isinstance(clust, str) else clust
    return Problem(X, kept, clust, measure)


def _new_evaluation(criterion: str, problem: Problem, given: Mapping[str, Any]) -> Evaluation:
    if criterion == "CalinskiHarabasz":
        return kinds.CalinskiHarabaszEvaluation(problem)
    if criterion == "DaviesBouldin":
        return kinds.DaviesBouldinEvaluation(problem)
    if criterion == "silhouette":
        priors = _PRIORS.match(given.get("ClusterPriors", "empirical"))
        return kinds.SilhouetteEvaluation(problem, priors)
    if problem.clust is None:
        raise InputError(
            BAD_CLUST,
            "'gap' clusters reference data too, so clust cannot be a matrix of solutions.",
        )
    if isinstance(problem.measure, np.ndarray) or is_discrete(problem.measure.name):
        raise InputError(
            "stats:evalclusters:BadDistance",
            "'gap' measures continuous reference data too, so Distance cannot be a vector, "
            "'Hamming' or 'Jaccard'.",
        )
    return GapEvaluation(
        problem,
        whole_number(given.get("B", 100), "B", "stats:evalclusters:BadB"),
        _REFERENCES.match(given.get("ReferenceDistribution", "PCA")),
        _SEARCHES.match(given.get("SearchMethod", "globalMaxSE")),
    )


def _checked(eva: Any, kind: type, what: str) -> Any:
    if not isinstance(eva, kind):
        found = type(eva).__name__ if isinstance(eva, Evaluation) else shown(eva)
        raise InputTypeError("matclust:NotAnEvaluation", f"eva must be {what}; it is {found}.")
    return eva


def addK(eva: Any, klist: Any, *, nargout: int | None = None) -> Any:
    """Evaluate more numbers of clusters, carrying on along the random stream.

    Parameters
    ----------
    eva : Evaluation
        From `evalclusters`, and not compact. It is left as it was.
    klist : array_like of int
        Numbers of clusters. Those already in InspectedK are not tried again.

    Returns
    -------
    Evaluation
        With InspectedK in rising order.

    Examples
    --------
    >>> eva = evalclusters([0, 1, 4, 5, 9, 10], 'linkage', 'silhouette', 'KList', [3])
    >>> addK(eva, [2, 4]).InspectedK
    array([2, 3, 4])
    """
    wanted = outputs("addK", 1, nargout)
    return wanted.give(_checked(eva, Evaluation, "a result of evalclusters").addK(klist))


def increaseB(eva: Any, nref: Any, *, nargout: int | None = None) -> Any:
    """Add reference sets to a gap statistic.

    Parameters
    ----------
    eva : GapEvaluation
        From `evalclusters` with 'gap', and not compact. It is left as it was.
    nref : int
        How many sets to add.

    Returns
    -------
    GapEvaluation
        With B larger by nref.

    Examples
    --------
    >>> eva = evalclusters([0, 1, 4, 5, 9, 10], 'linkage', 'gap', 'KList', [1, 2], 'B', 3)
    >>> increaseB(eva, 2).B
    5
    """
    wanted = outputs("increaseB", 1, nargout)
    return wanted.give(_checked(eva, GapEvaluation, "a gap evaluation").increaseB(nref))


def compact(eva: Any, *, nargout: int | None = None) -> Any:
    """Drop the data from an evaluation.

    Parameters
    ----------
    eva : Evaluation
        From `evalclusters`. It is left as it was.

    Returns
    -------
    Evaluation
        The same, but with X, OptimalY and Missing empty.

    Examples
    --------
    >>> compact(evalclusters([0, 1, 9], [1, 1, 2], 'silhouette')).X.size
    0
    """
    wanted = outputs("compact", 1, nargout)
    return wanted.give(_checked(eva, Evaluation, "a result of evalclusters").compact())
