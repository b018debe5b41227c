"""Fills the store by running jobs that reach the kernels, on all cores."""

from __future__ import annotations

import gc
import os
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from matclust._runtime import jit, store
from matclust._runtime.resources import available_memory, thread_count

_WORKER_BYTES = 600 << 20


def prebuild(jobs: Sequence[Callable[[], None]], folder: str) -> None:
    """Leave in `folder` the kernels that `jobs` use, and no others. What is there is reused."""
    os.makedirs(folder, exist_ok=True)
    workers = max(1, min(thread_count(), len(jobs), available_memory() // _WORKER_BYTES))
    with ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (folder,)) as pool:
        futures = [pool.submit(_run, job) for job in jobs]
    used = {name for future in futures for name in future.result()}
    for name in set(os.listdir(folder)) - used:
        os.remove(os.path.join(folder, name))


def _start_worker(folder: str) -> None:
    store.prebuilt = os.environ["MATCLUST_CACHE_DIR"] = folder
    os.environ["MATCLUST_NUM_THREADS"] = "2"  # So that threaded routes are taken on any machine.
    gc.set_threshold(500_000)  # Collecting takes a quarter of numba's time otherwise.
    warnings.simplefilter("ignore")


def _run(job: Callable[[], None]) -> list[str]:
    job()
    return list(jit.loaded)
