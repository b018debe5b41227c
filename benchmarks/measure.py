"""Times one job beside its peers."""

from __future__ import annotations

import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from benchmarks.job import Job

_ROUNDS = 3
# Seconds. A contender is not run again once it has had its allowance.
_ALLOWANCE = 0.5
_PROCESS_ALLOWANCE = 1.5
# The least length of a turn. BLAS's threads spin on a core for about 0.1 s after their last job.
_TURN = 0.15
# What keeps a full pass short, unless it is to be thorough.
_SLOW_PEER = 1.0  # If it also lost by half, it is left out on the job's other kinds of data.
_SLOW_JOB = 10.0  # A job whose fastest peer takes this long is timed on its first kind only.

Call = Callable[[], Any]


@dataclass(frozen=True)
class Result:
    """One job on one kind of data. Times are the best seen, in seconds a call."""

    job: str
    kind: str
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


def _timed(call: Call, calls: int) -> tuple[float, Any]:
    start = perf_counter()
    for _ in range(calls):
        answer = call()
    return (perf_counter() - start) / calls, answer


def _repeat(
    contenders: dict[str, Call], calls: int, allowance: float, best: dict[str, float]
) -> None:
    """Give the contenders turns of two runs or more: page faults cost more after a pause."""
    spent = {name: best.get(name, 0) * calls for name in contenders}
    runs = {name: int(name in best) for name in contenders}
    for name in list(contenders) * _ROUNDS:
        least_runs, least_spent = runs[name] + 2, spent[name] + _TURN
        while runs[name] < least_runs or spent[name] < least_spent:
            # A first run pays for imports and page faults, so it stands alone only if it was long.
            if spent[name] >= allowance * (3 if runs[name] < 2 else 1):
                break
            taken = _timed(contenders[name], calls)[0]
            best[name] = min(taken, best.get(name, taken))
            spent[name] += taken * calls
            runs[name] += 1


def peak_bytes(call: Call) -> int:
    """The most bytes that a call has allocated at once."""
    tracemalloc.start()
    try:
        _timed(call, 1)  # It takes the result, without which `silhouette` would plot.
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def measure(job: Job, kinds: list[str], thorough: bool) -> Iterator[Result]:
    """Time `job` on each kind of data, and check every peer's answer against ours."""
    outrun: set[str] = set()
    for kind in kinds:
        with warnings.catch_warnings(action="ignore"):
            result, times = _measure(job, kind, outrun)
        yield result
        if not thorough:
            if result.theirs > _SLOW_JOB:
                return
            outrun |= {peer for peer in times if times[peer] > max(_SLOW_PEER, 1.5 * result.theirs)}


def _measure(job: Job, kind: str, left_out: set[str]) -> tuple[Result, dict[str, float]]:
    contest = job.setup(kind, job.rows)
    peers = {name: call for name, call in contest.peers.items() if name not in left_out}
    allowance = _PROCESS_ALLOWANCE if job.whole_process else _ALLOWANCE
    answer = contest.ours()  # Also loads libraries and kernels.
    best: dict[str, float] = {}
    agrees = True
    for name, call in peers.items():
        best[name], theirs = _timed(call, contest.calls)
        agrees &= bool(contest.agree(answer, theirs))
        del theirs
    del answer
    _repeat({"matclust": contest.ours, **peers}, contest.calls, allowance, best)
    ours = best.pop("matclust")
    peak = 0 if job.whole_process else peak_bytes(contest.ours)
    growth = None
    if job.scales and not job.whole_process:
        tenth: dict[str, float] = {}
        smaller = job.setup(kind, job.rows // 10).ours
        _repeat({"matclust": smaller}, contest.calls, allowance / 4, tenth)
        growth = ours / tenth["matclust"]
    peer = min(best, key=best.__getitem__)
    return Result(job.name, kind, ours, peer, best[peer], agrees, peak, growth), best
