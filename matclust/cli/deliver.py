"""A result on the terminal, as text or as JSON, and in a folder."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from matclust._compat.tables import printable
from matclust.report import story
from matclust.report.bundle import WORKBOOK, file_names, write_bundle
from matclust.report.clustering import SAMPLE, Clustering
from matclust.report.profiles import in_words, profiles
from matclust.report.words import Words

if TYPE_CHECKING:
    from matclust.report.hier import Hierarchy

_MOST_CLUSTERS, _MOST_NAMES, _MOST_SKIPPED = 50, 60, 20


def deliver(work: Callable[[], Clustering], command: str, args: Namespace) -> int:
    """Do the work, unless its files could not be written; then write them, and print."""
    say, written = Words(args.lang), []
    if args.out is None:
        result = work()
    else:
        from matclust.cli.folder import output_folder

        with output_folder(args.out, file_names(command), args.file) as scratch:
            result = work()
            written = write_bundle(result, say, scratch)
    if args.json:
        import json

        print(json.dumps(as_object(result, say, written), allow_nan=False))
        return 0
    show([*method_lines(result, say), "", *cluster_lines(result, say)])
    if written:
        show(["", *file_lines(args.out, written, say)])
    return 0


def show(lines: Sequence[str]) -> None:
    """Print lines that may hold the user's text."""
    print("\n".join(map(printable, lines)))


def _ties(result: Clustering) -> bool | None:
    """Whether the clusters depend on a tie, if that is quick to learn."""
    if result.command != "hier" or len(result.labels) > SAMPLE:
        return None
    found = cast("Hierarchy", result).ties
    return found.depends if found else None


def method_lines(result: Clustering, say: Words) -> Iterator[str]:
    """What was read and done, each with the option that changes it."""
    data = result.data
    sentences = list(story.reading(data, say))
    if len(data.skipped):
        sentences.append(story.Sentence(story.skipped_rows(data, say, _MOST_SKIPPED)))
    sentences += [*story.choices(result, say), *story.cautions(result, say)]
    for text, option in sentences:
        yield f"{text}  [{option}]" if option else text
    if _ties(result):
        yield story.tie_notice(cast("Hierarchy", result), say)


def cluster_lines(result: Clustering, say: Words) -> Iterator[str]:
    """Each cluster's profile and members."""
    shown = min(result.k, _MOST_CLUSTERS)
    most = _MOST_NAMES if len(result.labels) <= 1000 else 10
    for number, profile in enumerate(in_words(result, profiles(result, shown), say), 1):
        yield say("cluster.heading", number=number, size=result.sizes[number - 1], profile=profile)
        yield "  " + story.member_list(result, number, say, most)
    if shown < result.k:
        yield say("cluster.rest", n=result.k - shown)


def file_lines(folder: str, written: Sequence[str], say: Words) -> Iterator[str]:
    """What was written."""
    yield say("cluster.wrote", folder=folder, files=say.join(written))
    if WORKBOOK not in written:
        yield say("cluster.no_workbook")


def as_object(result: Clustering, say: Words, written: Sequence[str]) -> dict[str, Any]:
    """The result for a script. `names` and `labels` have an entry for every row of the table."""
    data = result.data
    labels: list[int | None] = np.nan_to_num(result.table_labels()).astype(np.int64).tolist()
    for row in () if data.by_variables else data.skipped.tolist():
        labels[row] = None
    arrays = {
        name: np.where(np.isfinite(values), values, None).tolist()  # type: ignore[call-overload]
        for name, values in result.arrays().items()
        if values is not result.labels
    }
    return {
        "command": result.command,
        "names": data.titles if data.by_variables else data.row_names,
        "variables": data.titles,
        "k": result.k,
        "labels": labels,
        **arrays,
        "sizes": result.sizes.tolist(),
        "profiles": in_words(result, profiles(result, result.k), say),
        "skipped": (data.skipped + 1).tolist(),
        "left_out": dict(data.left_out),
        "standardised": data.standardised,
        "metric": result.metric,
        **result.settings(),
        "k_from": result.basis,
        "depends_on_tie": _ties(result),
        "notes": [text for text, _ in (*story.reading(data, say), *story.cautions(result, say))],
        "files": list(written),
    }
