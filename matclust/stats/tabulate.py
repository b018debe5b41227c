"""tabulate: how often each value occurs."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.counting import count_small_numbers
from matclust._compat.groups import as_text, read_groups
from matclust._compat.outputs import outputs
from matclust._compat.tables import echo, printable, width
from matclust.errors import TooLargeError

# The most rows that may be added for whole numbers that do not occur: returned, and printed.
MOST_EMPTY_ROWS = 10_000_000
MOST_PRINTED_EMPTY_ROWS = 100_000


def tabulate(x: Any, *, nargout: int | None = None) -> Any:
    """Count the values in a vector.

    ::

        tabulate(x)         prints the table
        tbl = tabulate(x)   returns it

    Parameters
    ----------
    x : (n,) array_like
        Numbers, logicals, text or a pandas categorical. Missing values are left out. If all are
        positive whole numbers, each number from 1 to the largest gets a row.

    Returns
    -------
    tbl : (m, 3) ndarray
        The value, count and percent. It holds floats for numbers, and otherwise objects.

    See Also
    --------
    crosstab

    Examples
    --------
    >>> tabulate([1, 3, 3, 3])
      Value    Count   Percent
          1        1     25.00%
          2        0      0.00%
          3        3     75.00%
    """
    wanted = outputs("tabulate", 1, nargout)
    values, counts = _count(x, MOST_EMPTY_ROWS if wanted.count else MOST_PRINTED_EMPTY_ROWS)
    table = np.empty((len(values), 3), object if values.dtype == object else float)
    table[:, 0] = values
    table[:, 1] = counts
    table[:, 2] = 100 * counts / max(counts.sum(), 1)
    if wanted.count:
        return wanted.give(table)
    _print([printable(as_text(value)) for value in values], counts, table[:, 2])
    return wanted.give(None)


def _count(x: Any, most_empty_rows: int) -> tuple[np.ndarray, np.ndarray]:
    if type(x) is np.ndarray and x.ndim == 1 and (counts := count_small_numbers(x)) is not None:
        return np.arange(1, len(counts) + 1), counts
    groups = read_groups(x, "x")
    values = groups.levels
    counts = groups.counts()
    if not groups.numeric:
        return np.array(groups.names(), object), counts
    if not (len(values) and values[0] >= 1 and values[-1] < np.inf and not (values % 1).any()):
        return values, counts
    if int(values[-1]) - len(values) > most_empty_rows:
        raise TooLargeError(
            "matclust:TableTooLarge",
            f"x holds only positive whole numbers, so tabulate would list every number from 1 to "
            f"{as_text(values[-1])}. To list only those that occur, pass pandas.Categorical(x).",
        )
    filled = np.zeros(int(values[-1]), np.int64)
    filled[values.astype(np.int64) - 1] = counts
    return np.arange(1, len(filled) + 1), filled


def _print(values: list[str], counts: np.ndarray, percents: np.ndarray) -> None:
    first = 2 + max(5, max(map(width, values), default=0))
    second = 4 + max(5, len(str(counts.max(initial=0))))
    print(f"{'Value':>{first}}{'Count':>{second}}   Percent")
    for value, count, percent in zip(values, counts.tolist(), percents.tolist(), strict=True):
        echo(f"{' ' * (first - width(value))}{value}{count:{second}}{percent:10.2f}%")
