"""`matclust kmeans` on Parquet files, which may be larger than memory."""

from __future__ import annotations

import json
import warnings
from argparse import Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from importlib.util import find_spec
from os.path import basename, normpath
from typing import Any, NamedTuple

import numpy as np

from matclust.cli.deliver import json_labels, json_numbers, show
from matclust.cli.folder import output_folder
from matclust.distance._metrics import is_discrete
from matclust.errors import InputError
from matclust.io._table import Column
from matclust.report.choice import SAMPLE, Judge, sample
from matclust.report.dataset.roles import CLUSTER_TITLES, roles
from matclust.report.dataset.selection import (
    Selection,
    apply_options,
    needs_raw_values,
    settle_variables,
)
from matclust.report.methods.kmeans import KMeans
from matclust.report.methods.partition import compare_ks
from matclust.report.profiles import MARKED, traits
from matclust.report.words import Words

LABELS = "labels.parquet"

_MOST_IN_JSON = 1_000_000  # Rows. Beyond this, `names` and `labels` are null.
_NOT_FOR_PARQUET = (
    *("variables", "transpose", "groups", "drop_rows", "keep_rows"),
    *("sheet", "range", "encoding", "delimiter", "decimal", "missing"),
)
_KINDS = {**dict.fromkeys("biuf", "number"), **dict.fromkeys("mM", "date")}


class _Choice(NamedTuple):
    variables: list[str]
    named_by: str | None
    left_out: dict[str, str]


def run(args: Namespace) -> int:
    """Cluster the table, and print or write the result."""
    if not (find_spec("distributed") and find_spec("pyarrow")):
        raise InputError(
            "matclust:NoDask",
            "FILE is a folder or a Parquet file, and Parquet needs matclust's extra 'dask'. "
            'Install it with: python -m pip install ".[dask]"',
        )
    unsuited = {f"--{name.replace('_', '-')}": vars(args)[name] for name in _NOT_FOR_PARQUET}
    unsuited["--fill"] = args.fill != "none"
    unsuited["--scale minmax"] = args.scale == "minmax"
    unsuited["A range of k"] = args.k and len(args.k) > 1
    for option, given in unsuited.items():
        if given:
            raise InputError("matclust:Usage", f"{option} is not for Parquet files.")
    from matclust.cli._parquet import connection

    say = Words(args.lang)
    folder = nullcontext() if args.out is None else output_folder(args.out, [LABELS], args.file)
    with folder as scratch, connection(args.scheduler):
        result = _cluster(args, say, scratch)
    if args.json:
        print(json.dumps(result, allow_nan=False))
    else:
        show(list(_lines(args, result, say)))
    return 0


def _choose(head: Any, args: Namespace) -> _Choice:
    """The columns, by their types and their first rows."""
    columns = []
    for title, values in head.items():
        kind: Any = _KINDS.get(values.dtype.kind, "text")
        if kind == "number":
            cells = values.to_numpy(float, na_value=np.nan)
        else:
            cells = values.astype("string").to_numpy(object, na_value="")
        columns.append(Column(title, kind, cells))
    # Parquet's columns are typed, so its text is never read as numbers.
    found = [
        column.kind if role == "number" else role
        for column, role in zip(
            columns, roles(columns, codes=is_discrete(args.metric)), strict=True
        )
    ]
    wanted = Selection(args.columns, args.exclude, args.names)
    names = found.index("text") if "text" in found else None
    chosen, named, _ = apply_options(columns, wanted, found)
    names = names if named is None else named
    chosen, left_out = settle_variables(columns, found, chosen, [names])
    if not chosen:
        raise InputError("matclust:NoNumbers", f"{args.file} has no column of measurements.")
    named_by = None if names is None else columns[names].title
    return _Choice([columns[at].title for at in chosen], named_by, dict(left_out))


def _cluster(args: Namespace, say: Words, scratch: Any) -> dict[str, Any]:
    from matclust.cli import _parquet as parquet

    frame, head = parquet.read_parquet(args.file, SAMPLE)
    variables, named_by, left_out = _choose(head, args)
    standardised = args.scale != "none" and not needs_raw_values(args.metric)
    X, complete, mean, deviation = parquet.measurements(frame[variables], standardised)
    if complete < 2 or not deviation.any():
        raise InputError("matclust:TooFewRows", "Clustering needs 2 complete rows that differ.")
    if (infinite := np.isnan(deviation)).any():
        title = variables[infinite.argmax()]
        raise InputError("matclust:InfiniteData", f"The column {title!r} holds Inf.")
    search = KMeans(args.metric, args.seed or 0, args.replicates or KMeans.replicates)
    if args.k:
        [k] = args.k
    else:
        some = X[sample(len(X), SAMPLE, [0])].compute()
        some = some[~np.isnan(some[:, 0])]
        k = compare_ks(Judge(some, args.metric, np.zeros(len(some), bool)), search).scan.best()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "X has NaN")  # The result counts those rows.
        fit = search.fit(X, k)
    idx = fit.idx
    C = fit.centres
    sumd = fit.outputs["sumd"]
    if scratch is not None:
        parquet.write_labels(idx, CLUSTER_TITLES[args.lang], str(scratch / LABELS))
    names = labels = None
    if args.json and len(X) <= _MOST_IN_JSON:
        labels = json_labels(np.asarray(idx))
        texts = frame[named_by].compute().astype("string").fillna("") if named_by else [""] * len(X)
        names = [text or str(row) for row, text in enumerate(texts, 1)]
    scores = C if standardised else (C - mean) / np.where(deviation, deviation, 1)
    by_means = args.metric == "sqeuclidean"  # Other centres are not means, and give no profile.
    return {
        "command": "kmeans",
        "names": names,
        "variables": variables,
        "k": k,
        "labels": labels,
        "C": C.tolist(),
        "sumd": json_numbers(sumd),
        "sizes": parquet.cluster_sizes(idx, k).tolist(),
        "profiles": [traits(row, MARKED, variables, say) if by_means else "" for row in scores],
        "rows": len(X),
        "columns": len(head.columns),
        "left_out": left_out,
        "standardised": standardised,
        **vars(search),
        "k_from": "given" if args.k else "silhouette",
        "files": [LABELS] if scratch is not None else [],
    }


def _lines(args: Namespace, result: dict[str, Any], say: Words) -> Iterator[str]:
    size = say("data.size", rows=result["rows"], columns=result["columns"])
    yield say("read.plain", file=basename(normpath(args.file)), size=size)
    yield say("data.variables", titles=say.join(result["variables"]))
    if unused := [
        say(f"left_out.{why}", titles=title) for title, why in result["left_out"].items()
    ]:
        yield say("data.left_out", groups=say.join(unused))
    if skipped := result["rows"] - sum(result["sizes"]):
        yield say("tall.skipped", n=skipped)
    yield say("scale.zscore" if result["standardised"] else "scale.none")
    yield say("method.kmeans", **result | {"metric": say(f"metric.{args.metric}")})
    yield say("k.given" if args.k else "tall.k", k=result["k"], n=SAMPLE)
    yield ""
    for number, (size, profile) in enumerate(zip(result["sizes"], result["profiles"], strict=True)):
        yield say("cluster.heading", number=number + 1, size=size, profile=profile).rstrip(":： ")
    yield ""
    yield say("cluster.wrote", folder=args.out, files=LABELS) if args.out else say("tall.unwritten")
