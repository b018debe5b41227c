"""A Dask cluster of worker processes that listens on this machine's loopback address alone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def loopback_cluster(workers: int, memory_limit: int | str = "auto") -> Iterator[Any]:
    """The active client of such a cluster, with one thread a worker."""
    import dask
    from distributed import Client, LocalCluster

    no_pages: dict[str, Any] = {
        f"distributed.{part}.http.routes": [] for part in ("scheduler", "worker")
    }
    with (
        dask.config.set(no_pages),
        LocalCluster(
            host="127.0.0.1",
            protocol="tcp://",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=memory_limit,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client
