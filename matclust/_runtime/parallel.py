"""Shares a kernel's work among threads, in pieces short enough for Ctrl-C to get through.

numba's own `prange` is not used: with OpenMP a forked child dies, and with its other thread layer
two calling threads abort the process.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import count, pairwise
from typing import Any

from matclust._runtime.jit import Kernel
from matclust._runtime.progress import Progress
from matclust._runtime.resources import single_threaded, thread_count

# Inner-loop steps: the fewest worth waking a thread for, and the most between looks at Ctrl-C.
WORTH_SHARING = 200_000
LONGEST_PIECE = 10_000_000
_PIECES_A_THREAD = 4


@cache
def _pool(size: int) -> Any:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(size, "matclust")


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_pool.cache_clear)


def parallel_for(
    loop: Kernel, items: int, steps: float, *args: Any, label: str = "matclust"
) -> None:
    """Call `loop(*args, start, stop)` over pieces of `range(items)`, `steps` of work in all.

    Where the pieces fall depends on the number of threads, so no result may depend on them: to
    sum across items, make each item a block of fixed size with a sum of its own.
    """
    if steps < WORTH_SHARING or items < 2:
        loop(*args, 0, items)
        return
    threads = thread_count()
    for_balance = min(_PIECES_A_THREAD * threads, 2 * steps // WORTH_SHARING)
    for_interrupts = steps // LONGEST_PIECE
    pieces = int(min(items, max(for_balance, for_interrupts)))

    def piece(number: int) -> None:
        loop(*args, items * number // pieces, items * (number + 1) // pieces)

    parallel_tasks(piece, pieces, label, threads)


def triangle_stripes(n: int) -> list[tuple[int, int]]:
    """Runs of the n rows of a triangle with about equal numbers of pairs, for `parallel_tasks`."""
    pairs = n * (n - 1) // 2
    parts = max(min(thread_count(), pairs // 500_000), pairs // 50_000_000, 1)
    cuts = [round(n * (1 - (1 - number / parts) ** 0.5)) for number in range(parts + 1)]
    return list(pairwise(cuts))


def parallel_tasks(task: Callable[[int], object], tasks: int, label: str, threads: int) -> None:
    """Call `task(number)` once for each number below `tasks`, on up to `threads` threads.

    The calling thread is one of them, and shows the progress. The first error stops them all.
    """
    numbers = count()
    stopped = False
    workers: list[Any] = []
    submitting = threading.Lock()

    def work(report: Callable[[int], object]) -> None:
        nonlocal stopped
        try:
            with single_threaded():
                while not stopped and (number := next(numbers)) < tasks:
                    task(number)
                    report(number + 1)
        finally:
            stopped = True

    def worker(number: int) -> None:
        with submitting:
            if number >= len(workers):  # A failed `submit` left it queued, and nobody waits for it.
                return
        with Progress(label, tasks):  # Never advanced: it keeps the tasks' own bars silent.
            work(lambda _: None)

    try:
        with submitting, suppress(RuntimeError):  # If no thread can be started, fewer do the work.
            for number in range(min(threads, tasks) - 1):
                workers.append(_pool(threads - 1).submit(worker, number))
        with Progress(label, tasks) as progress:
            work(progress.reach)
    finally:
        stopped = True
        for future in workers:
            if not future.cancel():
                future.result()
