"""The data that ships with the package."""

from __future__ import annotations

import csv
import os

import numpy as np

_FOLDER = os.path.join(os.path.dirname(__file__), "data")
BEER_FILE = os.path.join(_FOLDER, "beer.csv")


def beers() -> tuple[list[str], list[str], np.ndarray]:
    """The 20 beers of SPSS's classic example: their names, the variables' names, and the figures.

    >>> names, variables, X = beers()
    >>> names[0], variables, X.shape
    ('Budweiser', ['calories', 'sodium', 'alcohol', 'cost'], (20, 4))
    """
    with open(BEER_FILE, encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return [row[0] for row in rows], header[1:], np.array([row[1:] for row in rows], np.float64)


def fisheriris() -> tuple[np.ndarray, np.ndarray]:
    """MATLAB's `meas` and `species`: 150 irises, measured by E. Anderson.

    The columns are sepal length and width, and petal length and width, in centimetres. They are
    from R. A. Fisher, "The use of multiple measurements in taxonomic problems" (1936).

    >>> meas, species = fisheriris()
    >>> meas[species == 'setosa'].mean(axis=0).round(3)
    array([5.006, 3.428, 1.462, 0.246])
    """
    meas = np.loadtxt(os.path.join(_FOLDER, "fisheriris.csv"), delimiter=",", encoding="utf-8")
    return meas, np.array(["setosa", "versicolor", "virginica"], object).repeat(50)
