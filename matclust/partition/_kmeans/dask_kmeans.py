"""kmeans on a Dask collection."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import dask
import numpy as np

from matclust._compat.missing import warn_of_missing, with_gaps
from matclust._runtime.dask_blocks import (
    as_array,
    as_recipes,
    is_worth_keeping,
    kept_evenly,
    read,
    split,
    stack,
    task,
)
from matclust._runtime.scaling import rescaled, scale_exponent
from matclust.errors import InputError
from matclust.partition._kmeans.dask_rows import TallRows
from matclust.partition._kmeans.data import screen
from matclust.partition._kmeans.metrics import Centre, KMeansMetric
from matclust.partition._kmeans.request import Request, in_given_units


class _Survey(NamedTuple):
    complete: int
    largest: float
    first_missing: int  # The first row with a NaN, or -1.


def _survey(metric: KMeansMetric, before: int, block: Any) -> _Survey:
    rows, kept, largest = screen(read(block), metric, "X", before)
    return _Survey(len(rows), largest, -1 if kept is None else before + int(kept.argmin()))


def _prepare(metric: KMeansMetric | None, exponent: int, block: Any) -> np.ndarray:
    return rescaled(read(block) if metric is None else screen(read(block), metric).rows, exponent)


def _numbered(labels: np.ndarray, block: Any) -> np.ndarray:
    kept = None if block is None else ~np.isnan(read(block)).any(axis=1)
    return with_gaps(np.add(labels, 1, dtype=np.int64), kept)


def _distances(request: Request, C: np.ndarray, exponent: int, block: Any) -> np.ndarray:
    X = read(block)
    rows, kept, _ = screen(X, request.metric)
    D = request.metric.distances(rescaled(rows, exponent), C)
    return with_gaps(in_given_units(D, request.distance_exponent(exponent), X.dtype, "D"), kept)


def _refuse_the_unsupported(request: Request) -> None:
    start = request.start if isinstance(request.start, str) else ""
    for asked, what, instead in (
        (
            not request.metric.by_sums,
            "'cityblock', whose centres are medians,",
            "another distance",
        ),
        (request.settings.online, "OnlinePhase", "the batch phase alone"),
        (start in ("uniform", "cluster"), f"Start {start!r}", "'plus', 'sample' or given centres"),
    ):
        if asked:
            raise InputError(
                "matclust:TallArray",
                f"{what} is not available for a Dask collection. Use {instead}, or X.compute().",
            )


def tall_kmeans(value: Any, request_for: Callable[[int], Request], count: int) -> list[Any]:
    """Lazy idx, C, sumd and lazy D, as far as `count` asks."""
    X = as_array(value, "X")
    request = request_for(X.shape[1])
    _refuse_the_unsupported(request)
    keep = is_worth_keeping(X)
    metric = request.metric
    blocks = kept_evenly(X) if keep or not len(X) else as_recipes(split(X))
    surveys = dask.compute(*(task(partial(_survey, metric, b.before), b.rows) for b in blocks))
    if gaps := [survey.first_missing for survey in surveys if survey.first_missing >= 0]:
        missing = len(X) - sum(survey.complete for survey in surveys)
        warn_of_missing("kmeans", "X", f"{missing:,} of its rows, first in row {gaps[0] + 1}")
    exponent = scale_exponent(
        max([request.largest_start(), *(survey.largest for survey in surveys)])
    )
    live = [block.rows for block, survey in zip(blocks, surveys, strict=True) if survey.complete]
    screened = bool(gaps) or metric.centre is Centre.DIRECTION
    load: Any = partial(_prepare, metric if screened else None, exponent)
    if keep and (screened or exponent):
        live = list(dask.persist(*(task(load, rows) for rows in live)))
        load = read
    sizes = [survey.complete for survey in surveys if survey.complete]
    best = request.run(TallRows(metric, live, load, sizes, X.shape[1]), exponent)

    found = iter(best.labels)
    lengths = [block.size for block in blocks]
    labels = [
        task(
            _numbered,
            next(found) if survey.complete else np.empty(0, int),
            b.rows if gaps else None,
        )
        for b, survey in zip(blocks, surveys, strict=True)
    ]
    results = [stack(labels, lengths, (), np.float64 if gaps else np.int64)]
    results.append(rescaled(best.centres, -exponent).astype(X.dtype))
    if count > 2:
        results.append(
            in_given_units(best.totals, request.distance_exponent(exponent), X.dtype, "sumd")
        )
    if count > 3:
        tables = [
            task(partial(_distances, request, best.centres, exponent), b.rows) for b in blocks
        ]
        results.append(stack(tables, lengths, (request.k,), X.dtype))
    return results
