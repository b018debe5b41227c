"""The saved results, and the parts of the docs that are written from them."""

from __future__ import annotations

import json
import platform
import re
from dataclasses import asdict
from importlib.metadata import distributions
from pathlib import Path

from benchmarks import chart
from benchmarks.job import Job
from benchmarks.measure import Result
from matclust._runtime.cpu import cpu_levels
from matclust._runtime.resources import thread_count

_ROOT = Path(__file__).parents[1]
_SAVED = _ROOT / "benchmarks" / "results.json"
_PAGES = ("docs/speed.md", "README.md", "README.zh.md")
_LIBRARIES = [
    "numpy",
    "numba",
    "scipy",
    "pandas",
    "scikit-learn",
    "scikit-learn-intelex",
    "fastcluster",
    "quitefastmst",
]

# The headings of the Chinese README's table, longest first.
_IN_CHINESE = {
    "ward script on rounded data": "Ward 法程序（数据保留一位小数）",
    "hierarchical script": "系统聚类程序",
    "kmeans script": "k 均值程序",
    "ward script": "Ward 法程序",
    " choosing k": "（自动选择 k）",
    ", hierarchical": "（系统聚类）",
    ", k-means": "（k 均值）",
    "Rows": "行数",
}

HEADER = """\
| Job | Data | matclust | Fastest peer | Ratio | Target | Peak MiB | Growth |
|---|---|--:|---|--:|--:|--:|--:|"""

# Each job with its results, one for each kind of data, the lowest ratio first.
Timed = list[tuple[Job, list[Result]]]


def save(results: list[Result], jobs: list[Job]) -> None:
    """Put `results` in place of the saved ones for the same jobs, and rewrite the docs."""
    saved = json.loads(_SAVED.read_text(encoding="utf-8")) if _SAVED.exists() else {"results": []}
    machine = _machine() if results else saved["machine"]
    merged = {(each["job"], each["kind"]): Result(**each) for each in saved["results"]}
    merged |= {(each.job, each.kind): each for each in results}
    timed: Timed = []
    for job in jobs:
        if found := [merged[job.name, kind] for kind in job.kinds if (job.name, kind) in merged]:
            timed.append((job, sorted(found, key=lambda each: each.ratio)))
    lines = ",\n".join(json.dumps(asdict(each)) for _, found in timed for each in found)
    _SAVED.write_text(f'{{"machine": {json.dumps(machine)}, "results": [\n{lines}\n]}}\n', "utf-8")
    _rewrite_pages(timed, machine)
    chart.draw(timed, _ROOT / "docs" / "speed.png")


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    versions = {each.name.lower(): each.version for each in distributions()}
    libraries = ", ".join(f"{name} {versions[name]}" for name in _LIBRARIES if name in versions)
    processor = f"{model[1] if model else platform.processor()} ({cpu_levels()[0]})"
    python = f"{platform.system()}, Python {platform.python_version()}"
    return f"{thread_count()} cores of {processor}, with {python}, {libraries}."


def _rewrite_pages(timed: Timed, machine: str) -> None:
    """Fill what lies between `<!-- speed:NAME -->` and `<!-- /speed -->`."""
    calls = [(job, found) for job, found in timed if not job.whole_process]
    short = [(job, found) for job, found in timed if found[0].ratio < 2]
    behind = sum(found[0].ratio < 1 for _, found in short)
    parts = {
        "machine": machine,
        "count": f"Of {len(timed)} jobs, {len(timed) - len(short)} run at least twice as fast as "
        f"the fastest peer on every kind of data tried, and {behind} are slower on some.",
        "ratios": _grid(timed, times=False),
        "ratios_zh": _in_chinese(_grid(timed, times=False)),
        "processes": _grid(timed, times=True),
        "short": "\n".join([HEADER, *(row(*each) for each in short)]),
        "calls": "\n".join([HEADER, *(row(*each) for each in calls)]),
    }
    marked = re.compile(r"(<!-- speed:(\w+) -->).*?(<!-- /speed -->)", re.DOTALL)
    for page in (_ROOT / name for name in _PAGES):
        text = page.read_text(encoding="utf-8")
        page.write_text(marked.sub(lambda m: f"{m[1]}\n\n{parts[m[2]]}\n\n{m[3]}", text), "utf-8")


def _in_chinese(table: str) -> str:
    return re.sub("|".join(_IN_CHINESE), lambda found: _IN_CHINESE[found[0]], table)


def _grid(timed: Timed, times: bool) -> str:
    """The whole processes, with a column for each size."""
    cells: dict[str, dict[int, str]] = {}
    for job, (worst, *_) in timed:
        if job.whole_process:
            detail = f"<br>{worst.ours:.2f} s, {worst.peer} {worst.theirs:.2f} s" * times
            series = job.name.rpartition(", ")[0]
            cells.setdefault(series, {})[job.rows] = f"{worst.ratio:.1f}x{detail}"
    sizes = sorted({n for by_size in cells.values() for n in by_size})
    table = [["Rows", *(f"{n:,}" for n in sizes)], ["---", *["--:"] * len(sizes)]]
    table += [[name, *(by_size.get(n, "") for n in sizes)] for name, by_size in cells.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in table)


def row(job: Job, results: list[Result]) -> str:
    """A line of a table: the first result, which has the lowest ratio, and the range of ratios."""
    worst = results[0]
    span = " to ".join(dict.fromkeys([_ratio(worst.ratio), _ratio(results[-1].ratio)]))
    cells = (
        job.name,
        worst.kind + ", ANSWERS DIFFER" * any(not each.agrees for each in results),
        _seconds(worst.ours),
        f"{worst.peer} {_seconds(worst.theirs)}",
        f"{span}x",
        f"{job.target:g}x" + " missed" * (worst.ratio < job.target),
        "" if job.whole_process else f"{worst.peak / 2**20:,.0f}",
        "" if worst.growth is None else f"{worst.growth:.0f}x",
    )
    return f"| {' | '.join(cells)} |"


def _ratio(ratio: float) -> str:
    return f"{ratio:.1f}" if ratio >= 0.1 else f"{ratio:.2f}"


def _seconds(time: float) -> str:
    unit, size = ("s", 1) if time >= 0.9995 else ("ms", 1e-3) if time >= 1e-3 else ("us", 1e-6)
    return f"{time / size:.3g} {unit}"
