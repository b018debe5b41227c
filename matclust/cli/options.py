"""The options of the commands that cluster a file."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from typing import Any

from matclust.cli.languages import LANGUAGE_SYNONYMS, LANGUAGES
from matclust.cli.option_types import Extend, above, cluster_counts, folder, matching, one_of, whole
from matclust.distance._metrics import OTHER_SPELLINGS
from matclust.report.clustering import Method

_METRIC_SYNONYMS = OTHER_SPELLINGS | dict.fromkeys(("euclidean", "squaredeuclidean"), "sqeuclidean")
_SCALE_SYNONYMS = {"z-score": "zscore", "min-max": "minmax", "range": "minmax", "raw": "none"}


def _linkage_option() -> dict[str, Any]:
    from matclust.hierarchy._methods import METHOD_NAMES, METHODS

    return {
        "type": matching(lambda text: METHOD_NAMES.match(text).name),
        "help": f"{', '.join(METHODS)} (default: ward for Euclidean distance, and else average)",
    }


def _covariance_option() -> dict[str, Any]:
    from matclust.report.methods.gmm import COVARIANCES

    return {
        "type": one_of(COVARIANCES),
        "metavar": "FORM",
        "help": f"{', '.join(COVARIANCES)} (default: by BIC)",
    }


# What a `Method` may list. One that needs an import is a function, so that it costs others nothing.
METHOD_OPTIONS: dict[str, dict[str, Any] | Callable[[], dict[str, Any]]] = {
    "k": {
        "type": cluster_counts,
        "help": "how many clusters, or a range such as 2-4 (default: chosen from the data)",
    },
    "cutoff": {"type": above(0), "metavar": "HEIGHT", "help": "cut the tree at this height"},
    "method": _linkage_option,
    "exponent": {"type": above(0), "metavar": "P", "help": "for minkowski (default: 2)"},
    "replicates": {
        "type": whole(1, 100_000),
        "metavar": "N",
        "help": "how many runs to take the best of",
    },
    "seed": {"type": whole(0, 2**32 - 1), "metavar": "N", "help": "as for rng (default: 0)"},
    "scheduler": {"metavar": "ADDRESS", "help": "the Dask cluster to use for a Parquet FILE"},
    "covariance": _covariance_option,
    "fuzziness": {
        "type": above(1),
        "metavar": "M",
        "help": "the fuzzy exponent (default: 2, or less if the centres would coincide)",
    },
    "radius": {
        "type": above(0),
        "metavar": "EPSILON",
        "help": "of a neighbourhood (default: from the k-distance curve)",
    },
    "min_points": {
        "type": whole(1),
        "metavar": "N",
        "help": "in a core point's neighbourhood, itself included (default: chosen from the data)",
    },
}


def add_method_options(parser: ArgumentParser, method: Method) -> None:
    """The distance, and the method's own options."""
    group = parser.add_argument_group("how to cluster")
    cut = group.add_mutually_exclusive_group() if "cutoff" in method.options else group
    for name in method.options:
        option = METHOD_OPTIONS[name]
        flag = "-k" if name == "k" else f"--{name.replace('_', '-')}"
        add = cut.add_argument if name in ("k", "cutoff") else group.add_argument
        add(flag, **(option() if callable(option) else option))
    default, *others = method.metrics
    parser.set_defaults(metric=default)
    if others:
        synonyms = {word: m for word, m in _METRIC_SYNONYMS.items() if word not in method.metrics}
        listing = f"{', '.join(method.metrics)} (default: {default})"
        group.add_argument("--metric", type=one_of(method.metrics, synonyms), help=listing)


def add_data_options(parser: ArgumentParser) -> None:
    """The file, how to read it, and what in it to cluster."""
    parser.add_argument("file", metavar="FILE", help="a text, Excel, MAT or SPSS file")
    group = parser.add_argument_group("what to cluster")
    add = group.add_argument
    for flag, text in {
        "--columns": "titles, numbers from 1 and ranges, such as cost,3-5 (default: the "
        "measurements)",
        "--exclude": "columns to leave out",
        "--drop-rows": "rows to leave out, by name or number",
        "--keep-rows": "the only rows to use; or rows that were taken for totals, to use as well",
    }.items():
        add(flag, action=Extend, metavar="LIST", help=text)
    add("--names", metavar="COLUMN", help="the rows' names (default: the first text column)")
    add("--groups", metavar="COLUMN", help="known groups, to compare the clusters with")
    add("--transpose", action="store_true", help="the file has a row for each variable")
    add("--variables", action="store_true", help="cluster the columns, not the rows")
    add("--as-data", action="store_true", help="a symmetric table is not distances or correlations")
    scale = group.add_mutually_exclusive_group().add_argument
    scale(
        "--scale",
        type=one_of(("zscore", "minmax", "none"), _SCALE_SYNONYMS),
        metavar="HOW",
        help="zscore, minmax, none (default: zscore)",
    )
    scale("--raw", dest="scale", action="store_const", const="none", help="as --scale none")
    add(
        "--fill",
        type=one_of(("none", "mean", "median")),
        default="none",
        metavar="HOW",
        help="fill missing values with the mean or the median (default: leave the row out)",
    )
    add = parser.add_argument_group("how to read the file, where a guess is wrong").add_argument
    add("--sheet", help="a sheet's name or number, or a MAT-file's variable")
    add("--range", metavar="CELLS", help="the table's cells, such as B2:E21")
    add("--encoding", help="of a text file, such as gbk or utf-8")
    add("--delimiter", metavar="SIGN", help="between the values of a text file")
    add("--decimal", choices=(".", ","), metavar="SIGN", help='"." or ","')
    add("--header", action=BooleanOptionalAction, help="whether the first row holds titles")
    add("--skip", type=whole(0), metavar="N", help="how many lines lie above the table")
    add(
        "--missing",
        action="append",
        default=[],
        metavar="WORD",
        help="another spelling of a missing value; may be repeated",
    )


def add_output_options(parser: ArgumentParser, default: str | None = None) -> None:
    """The language, and where the result goes."""
    add = parser.add_argument_group("output").add_argument
    add(
        "--out",
        type=folder,
        default=default,
        metavar="DIR",
        help="write the report, the table with its clusters, result.mat and the figures here"
        + (f" (default: {default})" if default else ""),
    )
    add(
        "--lang",
        type=one_of(LANGUAGES, LANGUAGE_SYNONYMS),
        default="en",
        metavar="|".join(LANGUAGES),
        help="English (default) or Chinese",
    )
    if default is None:
        add("--json", action="store_true", help="print one JSON object, and nothing else")
