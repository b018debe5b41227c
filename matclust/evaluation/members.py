"""members: who is in each cluster."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.groups import Groups, as_text, label_array, read_groups, read_names
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default
from matclust._compat.tables import echo, printable

OPTIONS = Options("members", "Language")

_ENGLISH = {
    "cluster": "Cluster {} ({}): {}",
    "missing": "In no cluster ({}): {}",
    "solution": "k = {}",
    "comma": ", ",
}
_CHINESE = {
    "cluster": "第 {} 类（{} 个）：{}",
    "missing": "未分类（{} 个）：{}",
    "solution": "分为 {} 类",
    "comma": "、",
}
_LANGUAGES = Choices(
    "Language",
    "matclust:UnknownLanguage",
    {"en": _ENGLISH, "english": _ENGLISH, "zh": _CHINESE, "chinese": _CHINESE, "中文": _CHINESE},
)


def members(
    T: Any, names: Any = None, *pairs: Any, nargout: int | None = None, **options: Any
) -> Any:
    """List the members of each cluster.

    MATLAB has no such function. ::

        members(T)           prints each cluster's row numbers, counted from 1
        members(T, names)    prints their names
        M = members(...)     prints nothing

    Parameters
    ----------
    T : (n,) or (n, m) array_like
        Labels, as from `cluster` or `kmeans`; or a solution in each column.
    names : (n,) array_like, optional
        The rows' names. The default is their numbers.
    Language : {'en', 'zh'}, default 'en'
        The language to print in.

    Returns
    -------
    M : dict or list of dict
        From each label to its members; a dict for each solution. Rows with a missing label are
        printed last, and are not in M.

    Examples
    --------
    >>> members([2, 1, 2], ['Oslo', 'Rome', 'Bern'])
    Cluster 1 (1): Rome
    Cluster 2 (2): Oslo, Bern
    >>> M = members([2, 1, 2])
    >>> M[2]
    [1, 3]
    """
    wanted = outputs("members", 1, nargout)
    if pairs and OPTIONS.is_name(names):
        names, pairs = None, (names, *pairs)
    words = _LANGUAGES.match(OPTIONS.parse(pairs, options).get("Language", "en"))
    labels = T if getattr(T, "ndim", 0) == 1 else label_array(T, "T")
    several = labels.ndim == 2 and min(labels.shape) > 1
    solutions = [read_groups(column, "T") for column in (labels.T if several else [labels])]
    rows = len(solutions[0].codes)
    who = (
        np.arange(1, rows + 1)
        if is_default(names)
        else np.array(read_names(names, "names", rows), object)
    )
    found = [_split(groups, who) for groups in solutions]
    if wanted.count:
        return wanted.give([clusters for clusters, _ in found] if several else found[0][0])
    for clusters, missing in found:
        if several:
            echo(words["solution"].format(len(clusters)))
        _print(clusters, missing, words, "  " if several else "")
    return wanted.give(None)


def _split(groups: Groups, who: np.ndarray) -> tuple[dict[Any, list[Any]], list[Any]]:
    """The members of each cluster, and those of none."""
    # NumPy sorts small integers in linear time.
    keys = (groups.codes + 1).astype(np.min_scalar_type(len(groups.levels)))
    ordered = who[np.argsort(keys, kind="stable")]
    ends = np.cumsum(np.bincount(keys, minlength=len(groups.levels) + 1)).tolist()
    # Labels are floats where some are NaN, and should still read as 1, 2, 3.
    labels = [int(x) if type(x) is float and x.is_integer() else x for x in groups.levels.tolist()]
    clusters = {
        label: ordered[start:stop].tolist()
        for label, start, stop in zip(labels, ends, ends[1:], strict=False)
        if start < stop
    }
    return clusters, ordered[: ends[0]].tolist()


def _print(
    clusters: dict[Any, list[Any]], missing: list[Any], words: dict[str, str], indent: str
) -> None:
    def line(kind: str, who: list[Any], *label: str) -> None:
        listing = words["comma"].join(map(str, who))
        echo(indent + printable(words[kind].format(*label, len(who), listing)))

    for label, who in clusters.items():
        line("cluster", who, as_text(label))
    if missing:
        line("missing", missing)
