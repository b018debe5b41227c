"""MATLAB workspaces, from v4 to v7.3, and NumPy's .npz."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from matclust.files.write import whole_file


@dataclass(frozen=True)
class Unreadable:
    """Stands for a variable that has no Python form, such as a function handle."""

    what: str


def read_workspace(
    path: str | os.PathLike[str], names: Sequence[str] | None = None
) -> dict[str, Any]:
    """The variables of a .mat or .npz file, or those in `names`. No code in the file is run.

    Numbers are native arrays of their MATLAB class, at least 2-D from a .mat and as saved from a
    .npz. A row of characters is a str, a cell array an object array, a struct a mapping, a table a
    DataFrame, and anything else `Unreadable`.
    """
    from matio import load_from_mat

    if os.fspath(path).endswith(".npz"):
        with np.load(path, allow_pickle=False) as archive:
            return dict(archive)
    return load_from_mat(os.fspath(path), variable_names=names)


def write_workspace(path: str | os.PathLike[str], variables: Mapping[str, Any]) -> None:
    """Write a MAT-file. Vectors become columns, integers doubles, and lists of text cell arrays."""
    from scipy.io import savemat

    with whole_file(path) as scratch:
        savemat(scratch, dict(variables), oned_as="column", appendmat=False)
