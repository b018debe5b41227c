"""The MATLAB and Python lines that repeat a run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from matclust._compat.tables import printable, width
from matclust.io._table import as_text
from matclust.report.clustering import Clustering, Line

# Up to this size the data is written into the lines, which then need no file.
_MOST_ROWS, _MOST_COLUMNS = 40, 10
_MOST_NAMES = 5000
_LINE = 84
_SCALED = {"zscore": "zscore(data)", "minmax": "normalize(data, 'range')"}
_DISTANCES = {"correlation": "1 - data", "abscorrelation": "1 - abs(data)"}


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
    scaled = _SCALED.get(data.scale) or _DISTANCES.get(data.pairs, "data")
    lines = [
        *_data(result),
        Line(f"X = {scaled}'", f"X = {scaled}.T") if data.by_variables else Line(f"X = {scaled}"),
        *result.lines(),
    ]
    matlab = "".join(f"{line.matlab};\n" for line in lines)
    python = "".join(f"{line.python or line.matlab}\n" for line in lines)
    numpy = "import numpy as np\n" if is_inline(result) else ""
    return matlab, f"{numpy}from matclust import *\n\n{python}"


def _data(result: Clustering) -> list[Line]:
    if not is_inline(result):
        wanted = ["data", "names"] if saves_names(result) else ["data"]
        return [Line("S = load('result.mat')"), *(Line(f"{name} = S.{name}") for name in wanted)]
    cells = [[as_text(value) for value in row] for row in result.data.values.tolist()]
    sizes = [max(map(len, column)) for column in zip(*cells, strict=True)]
    rows = [", ".join(map(str.rjust, row, sizes)) for row in cells]
    rows_per_line = max(_LINE // (len(rows[0]) + 4), 1)
    lines = [rows[start : start + rows_per_line] for start in range(0, len(rows), rows_per_line)]
    matlab = "".join(f"    {';  '.join(line)}\n" for line in lines)
    python = "".join(f"    [{'], ['.join(line)}],\n" for line in lines)
    names = _texts("names", result.data.names)
    titled = not (result.data.by_variables or result.data.pairs)
    variables = [_texts("variables", result.data.titles)] if titled else []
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


def arguments(*values: Any) -> str:
    """Texts and numbers as the arguments of a call, in either language."""
    return ", ".join(
        repr(value) if isinstance(value, str | bool) else as_text(value) for value in values
    )


def name_values(options: dict[str, Any]) -> str:
    """Options as the name-value pairs of a call."""
    return arguments(*(part for pair in options.items() for part in pair))
