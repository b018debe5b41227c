"""kmeans on a Dask cluster of two processes: beside dask-ml, beside memory, and past memory."""

from __future__ import annotations

import argparse
import threading
import warnings
from collections.abc import Callable
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import dask.array as da
import dask.dataframe as dd
import numpy as np
import psutil

from benchmarks.cluster import loopback_cluster
from benchmarks.data import rows
from matclust import kmeans

COLUMNS, K = 32, 32


def _uniform(n: int, chunk: int) -> Any:
    """Rows on which k-means is slow to converge, so that every iteration is run."""
    return da.random.default_rng(0).random((n, COLUMNS), chunks=(chunk, -1))


def _seconds(call: Callable[[], Any]) -> float:
    start = perf_counter()
    call()
    return perf_counter() - start


def _an_iteration(fit: Callable[[int], Any], more: int, repeats: int = 2) -> float:
    """The time that `more` further iterations add, over their number."""
    few, many = (min(_seconds(lambda: fit(n)) for _ in range(repeats)) for n in (2, 2 + more))  # noqa: B023
    return (many - few) / more


def _fit(X: Any, iterations: int) -> np.ndarray:
    return kmeans(X, K, Start=rows("uniform", K, COLUMNS), MaxIter=iterations, nargout=2)[1]


def that_fits(n: int) -> None:
    """Data that the workers hold in memory, in one large chunk each."""
    from dask_ml.cluster import KMeans

    def theirs(iterations: int) -> np.ndarray:
        model = KMeans(K, init=rows("uniform", K, COLUMNS), max_iter=iterations, tol=0)
        return model.fit(X).cluster_centers_

    with loopback_cluster(2):
        X = _uniform(n, n // 2).persist()
        here = X.compute()
        C = _fit(here, 20)
        print("Same centres as in memory:", np.allclose(_fit(X, 20), C))
        print("Same centres as dask-ml:", np.allclose(_fit(X, 3), theirs(3), atol=1e-4))
        ours, peer = _an_iteration(lambda i: _fit(X, i), 10), _an_iteration(theirs, 10, 1)
        print(f"{n:,}x{COLUMNS}, k={K}, an iteration: {ours:.3f} s; dask-ml {peer:.3f} s", end="")
        print(f" ({peer / ours:.1f}x)")
        tall, plain = (min(_seconds(lambda: _fit(A, 20)) for _ in range(3)) for A in (X, here))  # noqa: B023
        print(f"20 iterations: {tall:.2f} s; in memory {plain:.2f} s ({tall / plain:.2f} times)")


def past_memory(limit: int) -> None:
    """Parquet files that hold four times what the two workers may use."""
    n, chunk, peak, done = 4 * 2 * limit // (8 * COLUMNS), 100_000, 0, threading.Event()

    def watch(workers: list[psutil.Process]) -> None:
        nonlocal peak
        while not done.wait(0.02):  # A worker that is restarted for its memory stops this too.
            peak = max(peak, *(worker.memory_info().rss for worker in workers))

    with TemporaryDirectory() as folder:
        titles = [f"x{column}" for column in range(COLUMNS)]
        frame = dd.from_dask_array(_uniform(n, chunk), titles)
        frame.to_parquet(folder, compression=None, use_dictionary=False, write_index=False)
        with loopback_cluster(2, limit) as client:
            before = client.run(lambda: psutil.Process().pid)
            workers = list(map(psutil.Process, before.values()))
            threading.Thread(target=watch, args=(workers,), daemon=True).start()
            each = _an_iteration(lambda i: _fit(dd.read_parquet(folder), i), 4, 1)
            done.set()
            print("No worker was restarted:", before == client.run(lambda: psutil.Process().pid))
    print(f"{n:,}x{COLUMNS} from Parquet, {8 * limit / 2**30:g} GiB, an iteration: {each:.2f} s")
    print(f"A worker's peak: {peak / 2**20:.0f} MiB of {limit / 2**20:.0f}")


def main() -> None:
    """Print the figures."""
    parser = argparse.ArgumentParser("python -m benchmarks.tall", description=__doc__)
    parser.add_argument("--rows", type=int, default=8_000_000, help="of the data that fits")
    parser.add_argument("--limit", type=int, default=1024, help="each worker's memory, in MiB")
    asked = parser.parse_args()
    warnings.filterwarnings("ignore", "Failed to converge")
    that_fits(asked.rows)
    past_memory(asked.limit << 20)


if __name__ == "__main__":
    main()
