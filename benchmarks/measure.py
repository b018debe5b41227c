"""Times one job beside its peers."""

from __future__ import annotations

import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from benchmarks.job import Job

_ROUNDS = 3
_ENOUGH = 1.5  # Seconds after which a contender is not run again.


@dataclass(frozen=True)
class Result:
    """One job on one kind of data. Times are the best seen, in seconds a call."""

    job: str
    kind: str
    target: float
    ours: float
    peer: str
    theirs: float
    agrees: bool
    peak: int  # The most bytes that our call had allocated at once.
    growth: float | None  # Our time over our time on a tenth of the rows.

    @property
    def ratio(self) -> float:
        """How many times faster than the fastest peer."""
        return self.theirs / self.ours


def _timed(call: Callable[[], Any], calls: int) -> tuple[float, Any]:
    start = perf_counter()
    for _ in range(calls):
        answer = call()
    return (perf_counter() - start) / calls, answer


def _best(contenders: dict[str, Callable[[], Any]], calls: int, best: dict[str, float]) -> None:
    """Interleave the contenders, each twice in a row: page faults cost more after a pause."""
    spent = {name: best.get(name, 0) * calls for name in contenders}
    for _ in range(_ROUNDS):
        for name in (name for name in contenders for _ in range(2)):
            if spent[name] < _ENOUGH:
                taken = _timed(contenders[name], calls)[0]
                best[name] = min(taken, best.get(name, taken))
                spent[name] += taken * calls


def peak_bytes(call: Callable[[], Any]) -> int:
    """The most bytes that a call has allocated at once."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def measure(job: Job, kind: str) -> Result:
    """Time `job` on one kind of data, and check every peer's answer against ours."""
    with warnings.catch_warnings(action="ignore"):
        contest = job.setup(kind, job.rows)
        answer = contest.ours()  # Also compiles.
        best: dict[str, float] = {}
        agrees = True
        for name, call in contest.peers.items():
            best[name], theirs = _timed(call, contest.calls)
            agrees &= bool(contest.agree(answer, theirs))
            del theirs
        del answer
        _best({"matclust": contest.ours, **contest.peers}, contest.calls, best)
        ours = best.pop("matclust")
        peak = peak_bytes(contest.ours)
        growth = None
        if job.scales:
            tenth: dict[str, float] = {}
            smaller = job.setup(kind, job.rows // 10).ours
            smaller()  # It may take another route, which compiles.
            _best({"matclust": smaller}, contest.calls, tenth)
            growth = ours / tenth["matclust"]
    peer = min(best, key=best.__getitem__)
    return Result(job.name, kind, job.target, ours, peer, best[peer], agrees, peak, growth)
