"""`matclust kmeans FILE`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from matclust._compat.options import Choices
from matclust.cli import options
from matclust.cli.deliver import deliver
from matclust.partition._kmeans.metrics import KMEANS_METRICS
from matclust.report.kmeans import REPLICATES, Partition, run_kmeans

_METRICS = Choices(
    "--metric",
    "stats:kmeans:UnknownDistance",
    {name: name for name in KMEANS_METRICS},
    {"euclidean": "sqeuclidean", "squaredeuclidean": "sqeuclidean", "manhattan": "cityblock"},
)


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    add = parser.add_argument_group("how to cluster").add_argument
    add("-k", type=options.whole(1), help="how many clusters (default: by the silhouette)")
    add(
        "--metric",
        type=options.one_of(_METRICS),
        default="sqeuclidean",
        help=f"{', '.join(KMEANS_METRICS)} (default: sqeuclidean)",
    )
    add(
        "--replicates",
        type=options.whole(1, 100_000),
        metavar="N",
        help=f"how many runs to take the best of (default: {REPLICATES})",
    )
    add("--seed", type=options.whole(0, 2**32 - 1), default=0, help="as for rng (default: 0)")
    add("--scheduler", metavar="ADDRESS", help="the Dask cluster to use for a Parquet FILE")
    options.add_data_options(parser)
    options.add_output_options(parser)


def run(args: Namespace) -> int:
    """Cluster the file, and print or write the result."""
    parquet = args.file.lower().endswith((".parquet", ".pq")) or os.path.isdir(args.file)
    if parquet or args.scheduler:
        from matclust.cli import tall

        return tall.run(args)

    def work() -> Partition:
        data = options.read_data(args, args.metric)
        return run_kmeans(data, args.metric, k=args.k, replicates=args.replicates, seed=args.seed)

    return deliver(work, "kmeans", args)
