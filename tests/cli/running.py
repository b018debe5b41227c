"""Runs the command line in this process, on files made for the test."""

import csv
import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import numpy as np

from matclust.cli.main import main

AWKWARD_NAMES = [
    "<script>document.title='run'</script>",
    "=1+1",
    "$x^$",
    'O\'Brien "Jr"',
    "back\\slash\\",
    "{k} {{0}} %s {% raw %}",
    "two\nlines",
    "</pre><img src=x onerror=\"document.title='run'\">",
    "'); print('run'); ('",
    "\x1b[31mred",
    "@SUM(A1)",
    "&amp; é",
]


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def run(*argv):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = main(list(map(str, argv)))
    return Ran(status, out.getvalue(), err.getvalue())


def printed(*argv):
    status, out, err = run(*argv)
    assert status == 0, err
    # Only a machine with no Chinese font has anything to warn of.
    assert all("No installed font" in line for line in err.splitlines()), err
    return out


def result(*argv):
    return json.loads(printed(*argv, "--json"))


def refusal(*argv):
    status, out, err = run(*argv)
    assert (status, out) == (2, "")
    assert err.startswith("matclust: error: ") and err.count("\n") == 1, err
    return err


def table(path, header, rows, encoding="utf-8"):
    with open(path, "w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def blobs(n, k=3, p=3, seed=0):
    """Rows in k groups that are far apart, and each row's group."""
    draw = np.random.default_rng(seed)
    groups = np.arange(n) % k
    return (12 * np.eye(k, max(p, k))[groups] + draw.normal(size=(n, max(p, k)))).round(3), groups


def named_table(path, X, names=None):
    names = names or [f"case {row + 1}" for row in range(len(X))]
    header = ["name", *(f"v{column + 1}" for column in range(X.shape[1]))]
    return table(path, header, ([name, *row] for name, row in zip(names, X.tolist(), strict=True)))


def awkward_table(path):
    X, _ = blobs(len(AWKWARD_NAMES))
    rows = ([name, *row] for name, row in zip(AWKWARD_NAMES, X.tolist(), strict=True))
    return table(path, ["<b>who", "=A1", "$\\frac$ <i>", "it's {x}"], rows)


def same_groups(first, second):
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))
