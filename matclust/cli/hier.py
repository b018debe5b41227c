"""`matclust hier FILE`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from matclust._compat.options import Choices
from matclust.cli import options
from matclust.cli.deliver import deliver
from matclust.distance._metrics import METRICS
from matclust.errors import InputError
from matclust.hierarchy._methods import METHOD_NAMES, METHODS
from matclust.report.hier import Hierarchy, run_hier

# The others need a matrix or classes, or are not symmetric, or are second names.
USABLE_METRICS = [
    name for name in METRICS if name not in ("bnorm", "minkovdm", "kl") and name[:4] != "fast"
]
_METRICS = Choices(
    "--metric",
    "stats:pdist:BadDistance",
    {name: name for name in USABLE_METRICS},
    {"sqeuclidean": "squaredeuclidean", "manhattan": "cityblock", "chebyshev": "chebychev"},
)


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    group = parser.add_argument_group("how to cluster")
    cut = group.add_mutually_exclusive_group().add_argument
    cut("-k", type=options.whole(1), help="how many clusters (default: at the largest jump)")
    cut("--cutoff", type=options.positive, metavar="HEIGHT", help="cut the tree at this height")
    add = group.add_argument
    add(
        "--metric",
        type=options.one_of(_METRICS),
        default="euclidean",
        help=f"{', '.join(USABLE_METRICS)} (default: euclidean)",
    )
    add("--exponent", type=options.positive, metavar="P", help="for minkowski (default: 2)")
    add(
        "--method",
        type=options.one_of(METHOD_NAMES),
        default=METHODS["average"],
        help=f"{', '.join(METHODS)} (default: average)",
    )
    options.add_data_options(parser)
    options.add_output_options(parser)


def run(args: Namespace) -> int:
    """Cluster the file, and print or write the result."""
    if args.exponent and args.metric != "minkowski":
        raise InputError("matclust:Usage", "--exponent is only for --metric minkowski.")

    def work() -> Hierarchy:
        data, method = options.read_data(args, args.metric), args.method.name
        return run_hier(
            data, args.metric, method, k=args.k, cutoff=args.cutoff, exponent=args.exponent
        )

    return deliver(work, "hier", args)
