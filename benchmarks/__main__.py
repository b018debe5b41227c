"""Times matclust's public functions beside their fastest peers, and checks that they agree."""

from __future__ import annotations

import argparse
import pkgutil
import sys
from importlib import import_module

from benchmarks import chart, jobs
from benchmarks.job import Job
from benchmarks.measure import Result, measure

HEADER = """\
| Job | Data | matclust | Fastest peer | Ratio | Target | Peak MiB | Growth | Agrees |
|---|---|--:|---|--:|--:|--:|--:|---|"""


def all_jobs() -> list[Job]:
    """The jobs of every module in `benchmarks.jobs`."""
    names = [module.name for module in pkgutil.iter_modules(jobs.__path__)]
    return [job for name in names for job in import_module(f"benchmarks.jobs.{name}").JOBS]


def _seconds(time: float) -> str:
    unit, size = ("s", 1) if time >= 1 else ("ms", 1e-3) if time >= 1e-3 else ("us", 1e-6)
    return f"{time / size:.3g} {unit}"


def line(result: Result) -> str:
    """One row of the table."""
    cells = (
        result.job,
        result.kind,
        _seconds(result.ours),
        f"{result.peer} {_seconds(result.theirs)}",
        f"{result.ratio:.1f}x",
        f"{result.target:g}x" + " missed" * (result.ratio < result.target),
        f"{result.peak / 2**20:,.0f}",
        "" if result.growth is None else f"{result.growth:.0f}x",
        "yes" if result.agrees else "NO",
    )
    return f"| {' | '.join(cells)} |"


def main() -> int:
    """Run the chosen jobs. The exit status is 1 if any answer differed from a peer's."""
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help="run the jobs whose name holds any of these")
    parser.add_argument("--headline", action="store_true", help="run only the README's jobs")
    parser.add_argument("--kind", action="append", help="only this kind of data; may repeat")
    parser.add_argument("--list", action="store_true", help="name the jobs and stop")
    parser.add_argument("--chart", metavar="PNG", help="draw the ratios of the README's jobs")
    asked = parser.parse_args()
    chosen = [
        job
        for job in all_jobs()
        if any(name.lower() in job.name.lower() for name in asked.names or [""])
        and (job.headline or not asked.headline)
    ]
    if not chosen:
        parser.error("no job has such a name; --list names them all")
    if asked.list:
        print("\n".join(job.name for job in chosen))
        return 0
    print(HEADER)
    results = []
    for job in chosen:
        for kind in (kind for kind in job.kinds if kind in (asked.kind or job.kinds)):
            results.append(measure(job, kind))
            print(line(results[-1]), flush=True)
    if asked.chart:
        headlines = {job.name for job in chosen if job.headline}
        chart.draw([r for r in results if r.job in headlines] or results, asked.chart)
    return 0 if all(result.agrees for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
