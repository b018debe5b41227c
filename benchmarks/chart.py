"""The README's chart."""

from __future__ import annotations

from benchmarks.measure import Result


def draw(results: list[Result], path: str) -> None:
    """A bar for each job at its lowest ratio, and a dot for each kind of data."""
    from matplotlib.figure import Figure

    ratios: dict[str, list[float]] = {}
    for result in results:
        ratios.setdefault(result.job, []).append(result.ratio)
    figure = Figure(figsize=(8.5, 1.2 + 0.32 * len(ratios)), layout="constrained")
    axes = figure.subplots()
    for place, each in enumerate(ratios.values()):
        axes.barh(place, min(each) - 1, left=1, height=0.62, color="#0072bd")
        axes.plot(each, [place] * len(each), "o", color="#222222", markersize=3)
        span = " to ".join(dict.fromkeys([f"{min(each):.1f}", f"{max(each):.1f}"]))
        axes.annotate(
            f"{span}×", (max(each), place), (6, 0), textcoords="offset points", va="center", size=9
        )
    axes.axvline(2, color="#d95319", linestyle="--", linewidth=1)
    top = max(map(max, ratios.values()))
    ticks = [tick for tick in (1, 2, 5, 10, 20, 50, 100, 200, 500) if tick < 3 * top]
    axes.set_xscale("log")
    axes.set_xlim(min(1, *map(min, ratios.values())), 3 * top)
    axes.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    axes.set_yticks(range(len(ratios)), list(ratios), fontsize=9)
    axes.set_xlabel("Speed against the fastest peer (a dot for each kind of data)")
    axes.minorticks_off()
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)
