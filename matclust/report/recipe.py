"""The MATLAB and Python lines that repeat a run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from matclust._compat.tables import printable, width
from matclust.io._table import as_text
from matclust.report.clustering import SAMPLE, Clustering

if TYPE_CHECKING:
    from matclust.report.hier import Hierarchy
    from matclust.report.kmeans import Partition

# Up to this size the data is written into the lines, which then need no file.
_MOST_ROWS, _MOST_COLUMNS = 40, 10
_MOST_NAMES = 5000
_LINE = 84

# The distances that MATLAB's pdist lacks, from one row `a` to the rows of `B`.
_HANDLES = {
    "abscorrelation": "@(a, B) max(1 - abs(corr(B', a')), 0)",
    "lance": "@(a, B) mean(abs(a - B) ./ max(a + B, realmin), 2)",
}
_DISTANCES = {"correlation": "1 - data", "abscorrelation": "1 - abs(data)"}


class Line(NamedTuple):
    """A statement in both languages, which mostly spell it alike."""

    matlab: str
    python: str | None = None


def is_inline(result: Clustering) -> bool:
    """Whether the lines hold the data, rather than load it from result.mat."""
    rows, columns = result.data.values.shape
    return rows <= _MOST_ROWS and columns <= _MOST_COLUMNS


def saves_names(result: Clustering) -> bool:
    """Whether result.mat holds the names. A long cell array takes longer to write than the rest."""
    return max(len(result.labels), len(result.data.titles)) <= _MOST_NAMES


def recipe(result: Clustering) -> tuple[str, str]:
    """The MATLAB script and the Python script."""
    data = result.data
    scaled = "zscore(data)" if data.standardised else _DISTANCES.get(data.pairs, "data")
    steps = _hier if result.command == "hier" else _kmeans
    lines = [
        *_data(result),
        Line(f"X = {scaled}'", f"X = {scaled}.T") if data.by_variables else Line(f"X = {scaled}"),
        *steps(cast(Any, result)),
    ]
    matlab = "".join(f"{line.matlab};\n" for line in lines)
    python = "".join(f"{line.python or line.matlab}\n" for line in lines)
    numpy = "import numpy as np\n" * is_inline(result)
    return matlab, f"{numpy}from matclust import *\n\n{python}"


def _data(result: Clustering) -> list[Line]:
    if not is_inline(result):
        wanted = ["data", "names"][: 1 + saves_names(result)]
        return [Line("S = load('result.mat')"), *(Line(f"{name} = S.{name}") for name in wanted)]
    cells = [[as_text(value) for value in row] for row in result.data.values.tolist()]
    sizes = [max(map(len, column)) for column in zip(*cells, strict=True)]
    rows = [", ".join(map(str.rjust, row, sizes)) for row in cells]
    abreast = max(_LINE // (len(rows[0]) + 4), 1)
    lines = [rows[start : start + abreast] for start in range(0, len(rows), abreast)]
    matlab = "".join(f"    {';  '.join(line)}\n" for line in lines)
    python = "".join(f"    [{'], ['.join(line)}],\n" for line in lines)
    names = _texts("names", result.data.names)
    titled = not (result.data.by_variables or result.data.pairs)
    variables = [_texts("variables", result.data.titles)] * titled
    return [
        names,
        *variables,
        Line(f"data = [\n{matlab}]", f"data = np.array([\n{python}], float)"),
    ]


def _texts(name: str, texts: Sequence[str]) -> Line:
    quoted = ["'" + printable(text).replace("'", "''") + "'" for text in texts]
    return Line(
        f"{name} = {{" + ", ...\n    ".join(_wrapped(quoted, len(name))) + "}",
        f"{name} = [" + ",\n    ".join(_wrapped(list(map(repr, texts)), len(name))) + "]",
    )


def _wrapped(items: Sequence[str], indent: int) -> list[str]:
    lines = [items[0]]
    for item in items[1:]:
        if width(lines[-1] + item) + indent * (len(lines) == 1) > _LINE - 6:
            lines.append(item)
        else:
            lines[-1] += f", {item}"
    return lines


def _arguments(*values: Any) -> str:
    return ", ".join(repr(value) if isinstance(value, str) else as_text(value) for value in values)


def _hier(result: Hierarchy) -> list[Line]:
    distance, method = _arguments(*result.distance), _arguments(result.method)
    several, handle = len(result.distance) > 1, _HANDLES.get(result.metric)
    tree = Line(
        f"Z = linkage(X, {method}, {f'{{{distance}}}' if several else distance})",
        f"Z = linkage(X, {method}, {f'[{distance}]' if several else distance})",
    )
    matlab, python = f"pdist(X, {handle or distance})", f"pdist(X, {distance})"
    if result.data.pairs:
        matlab = python = "squareform(X)"
        tree = Line(f"Z = linkage({matlab}, {method})")
    elif handle:
        tree = tree._replace(matlab=f"Z = linkage({matlab}, {method})")
    cut = ("Cutoff", result.cutoff, "Criterion", "distance")
    lines = [
        tree,
        Line(f"T = cluster(Z, {_arguments(*(cut if result.cutoff else ('MaxClust', result.k)))})"),
    ]
    if len(result.labels) <= SAMPLE:
        lines.append(Line(f"c = cophenet(Z, {matlab})", f"c = cophenet(Z, {python})"))
    leaves = 0 if len(result.labels) <= _MOST_ROWS else 30
    labels = ", 'Labels', names" * saves_names(result)
    return [*lines, Line(f"dendrogram(Z, {leaves}{labels})")]


def _kmeans(result: Partition) -> list[Line]:
    options = _arguments(*(part for pair in result.search.options().items() for part in pair))
    return [
        Line(f"rng({result.search.seed})"),
        Line(f"[idx, C, sumd] = kmeans(X, {result.k}, {options})"),
    ]
