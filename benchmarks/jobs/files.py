"""Long text files, beside pandas. The aim is to stay within 1.5 times its time."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache, partial
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.data import rows
from benchmarks.job import Contest, Job, close
from matclust import readmatrix, readtable, writematrix

_TARGET = 1


@cache
def _folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory()


def _reading(
    reader: Callable[[str], Any], digits: int | None, named: bool, kind: str, n: int
) -> Contest:
    import pandas as pd

    X = rows(kind, n, 6)
    frame = pd.DataFrame(X if digits is None else X.round(digits), columns=list("abcdef"))
    if named:
        frame.insert(0, "name", [f"case {number}" for number in range(n)])
    path = os.path.join(_folder().name, "long.csv")
    frame.to_csv(path, index=False)
    if reader is readmatrix:
        return Contest(lambda: reader(path), {"pandas": lambda: pd.read_csv(path).to_numpy()})
    return Contest(lambda: reader(path), {"pandas": lambda: pd.read_csv(path)}, pd.DataFrame.equals)


def _wide(kind: str, n: int) -> Contest:
    import pandas as pd

    path = os.path.join(_folder().name, "wide.csv")
    pd.DataFrame(rows(kind, n, 2000).round(3)).add_prefix("g").to_csv(path, index=False)
    return Contest(lambda: readmatrix(path), {"pandas": lambda: pd.read_csv(path).to_numpy()})


def _writing(kind: str, n: int) -> Contest:
    import pandas as pd

    X = rows(kind, n, 6)
    ours, theirs = (os.path.join(_folder().name, name) for name in ("ours.csv", "theirs.csv"))
    return Contest(
        lambda: writematrix(X, ours),
        {"pandas": lambda: pd.DataFrame(X).to_csv(theirs, header=False, index=False)},
        lambda *_: close(readmatrix(ours), readmatrix(theirs)),
    )


_ONE = ("mixture",)
JOBS = [
    Job("readmatrix, 1Mx6", 10**6, _TARGET, partial(_reading, readmatrix, 3, False), _ONE),
    Job(
        "readmatrix, 1Mx6, all digits",
        10**6,
        _TARGET,
        partial(_reading, readmatrix, None, False),
        _ONE,
    ),
    Job("readtable, 1Mx6 and names", 10**6, _TARGET, partial(_reading, readtable, 3, True), _ONE),
    Job("readmatrix, 500x2000", 500, _TARGET, _wide, _ONE),
    Job("writematrix, 100kx6", 10**5, 1, _writing, _ONE),
]
