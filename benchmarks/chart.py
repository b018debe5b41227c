"""The README's chart."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from benchmarks.job import Job
from benchmarks.measure import Result

_TICKS = 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000


def draw(timed: list[tuple[Job, list[Result]]], path: Path) -> None:
    """Above, whole processes by their size. Below, the headline calls."""
    from matplotlib.figure import Figure

    series: dict[str, dict[int, float]] = {}
    for job, results in timed:
        if job.whole_process:
            series.setdefault(job.name.rpartition(", ")[0], {})[job.rows] = results[0].ratio
    calls = {
        job.name: [result.ratio for result in results]
        for job, results in timed
        if job.headline and not job.whole_process
    }
    heights = 3.6, 1 + 0.3 * len(calls)
    figure = Figure(figsize=(8.5, sum(heights)), layout="constrained")
    above, below = figure.subfigures(2, height_ratios=heights, squeeze=False).flat
    if series:
        _draw_processes(above.subplots(), series)
    if calls:
        _draw_calls(below.subplots(), calls)
    for axes in figure.axes:
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def _ratio_ticks(axis: Any, low: float, high: float) -> None:
    ticks = [tick for tick in _TICKS if low <= tick <= high]
    axis.set_ticks(ticks, [f"{tick}×" for tick in ticks])


def _draw_processes(axes: Any, series: dict[str, dict[int, float]]) -> None:
    for name, ratios in series.items():
        axes.loglog(list(ratios), list(ratios.values()), "o-", markersize=4, label=name)
    axes.axhline(2, color="#555555", linestyle="--", linewidth=1)
    axes.set_ylim(bottom=min(1, axes.get_ylim()[0]))
    _ratio_ticks(axes.yaxis, *axes.get_ylim())
    sizes = sorted({n for ratios in series.values() for n in ratios})
    axes.set_xticks(sizes, [f"{n:,}" for n in sizes])
    axes.set(xlabel="Rows", ylabel="Speed against the fastest peer")
    axes.set_title("The whole process, on the first run after installing", size=11)
    axes.legend(loc="upper left", ncols=2, frameon=False, fontsize=9)


def _draw_calls(axes: Any, calls: dict[str, list[float]]) -> None:
    """A bar for each job at its lowest ratio, and a dot for each kind of data."""
    for place, each in enumerate(calls.values()):
        axes.barh(place, min(each) - 1, left=1, height=0.62, color="#0072bd")
        axes.plot(each, [place] * len(each), "o", color="#222222", markersize=3)
        span = " to ".join(dict.fromkeys([f"{min(each):.1f}", f"{max(each):.1f}"]))
        axes.annotate(
            f"{span}×", (max(each), place), (6, 0), textcoords="offset points", va="center", size=9
        )
    axes.axvline(2, color="#555555", linestyle="--", linewidth=1)
    axes.set_xscale("log")
    axes.set_xlim(min(1, *map(min, calls.values())), 3 * max(map(max, calls.values())))
    _ratio_ticks(axes.xaxis, *axes.get_xlim())
    axes.set_yticks(range(len(calls)), list(calls), fontsize=9)
    axes.set_xlabel("Speed against the fastest peer (a dot for each kind of data)")
    axes.set_title("Single calls", size=11)
    axes.invert_yaxis()
