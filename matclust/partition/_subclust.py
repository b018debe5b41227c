"""Subtractive clustering (Chiu 1994), on rows scaled so that the radius is 1."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import allocating_kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.simd import LANES, load, maximum, reduce_sum, splat, where
from matclust._runtime.simd_math import exp
from matclust.partition._blocks import BLOCK, Blocks, is_row, squared_distances, to_blocks


class SubclustOptions(NamedTuple):
    """MATLAB's vector of options."""

    squash: float = 1.25
    accept: float = 0.5
    reject: float = 0.15
    verbose: float = 0


@allocating_kernel
def _potentials(X: np.ndarray, blocks: Blocks, out: np.ndarray, start: int, stop: int) -> None:
    squares = np.empty(BLOCK)
    for block in range(len(blocks.values)):
        for row in range(start, stop):
            squared_distances(blocks.values[block], X[row : row + 1], squares)
            total = splat(0.0)
            for at in range(0, BLOCK, LANES):
                # The floor keeps out subnormal numbers, which are slow.
                terms = exp(maximum(-4.0 * load(squares, at), -600.0))
                total = total + where(is_row(blocks, block, at), terms, 0.0)
            out[row] += reduce_sum(total)


def find_centres(X: np.ndarray, options: SubclustOptions) -> list[int]:
    """The rows that are centres, in the order found."""
    n, p = X.shape
    potentials = np.zeros(n)
    steps = n * n * (p + 16) / LANES
    parallel_for(_potentials, n, steps, X, to_blocks(X), potentials, label="subclust")
    highest = potentials.max()
    nearest_square = np.full(n, np.inf)
    centres: list[int] = []
    with Progress("subclust", 1 - options.reject) as progress:
        while True:
            # A weak candidate is passed over if it is near a centre. It can only get weaker and
            # nearer, so there is no need to strike it out.
            ratios = potentials / highest
            eligible = (ratios > options.accept) | (ratios + np.sqrt(nearest_square) >= 1)
            ratios[~eligible] = 0
            row = int(ratios.argmax())
            if ratios[row] <= options.reject:
                return centres
            centres.append(row)
            if options.verbose:
                print(f"Found cluster {len(centres)} with potential = {ratios[row]:g}")
            squares = np.square(X - X[row]).sum(axis=1)
            potentials -= potentials[row] * np.exp(-4 / options.squash**2 * squares)
            np.minimum(nearest_square, squares, out=nearest_square)
            progress.reach(1 - ratios[row])
