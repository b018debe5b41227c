"""The data that ships with the package."""

from __future__ import annotations

import csv
import os

import numpy as np

BEER_FILE = os.path.join(os.path.dirname(__file__), "data", "beer.csv")


def beers() -> tuple[list[str], list[str], np.ndarray]:
    """The 20 beers of SPSS's classic example: their names, the variables' names, and the figures.

    >>> names, variables, X = beers()
    >>> names[0], variables, X.shape
    ('Budweiser', ['calories', 'sodium', 'alcohol', 'cost'], (20, 4))
    """
    with open(BEER_FILE, encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return [row[0] for row in rows], header[1:], np.array([row[1:] for row in rows], np.float64)
