"""A result on the terminal, as text or as JSON, and in a folder."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from matclust._compat.tables import TextTable, printable
from matclust.report import story
from matclust.report.clustering import NOISE, Clustering, Method, Sentence
from matclust.report.profiles import in_words, profiles
from matclust.report.words import Words, shorten

_MOST_CLUSTERS, _MOST_NAMES, _MOST_SKIPPED = 50, 60, 20
_MOST_CROSSED = 15


def deliver(work: Callable[[], Clustering], method: Method, args: Namespace) -> int:
    """Do the work, unless its files could not be written; then write them, and print."""
    say = Words(args.lang)
    written = []
    if args.out is None:
        result = work()
    else:
        from matclust.cli.folder import output_folder
        from matclust.report.writers.bundle import FILES, write_bundle

        with output_folder(args.out, [*FILES, *method.pictures], args.file) as scratch:
            result = work()
            written = write_bundle(result, say, scratch)
    if args.json:
        import json

        print(json.dumps(as_object(result, say, written), allow_nan=False))
        return 0
    lines = [*method_lines(result, say), "", *cluster_lines(result, say)]
    lines += [*_range_lines(result, say), *_group_lines(result, say)]
    show([*lines, "", *file_lines(args.out, written, say)] if written else lines)
    return 0


def show(lines: Sequence[str]) -> None:
    """Print lines that may hold the user's text."""
    print("\n".join(map(printable, lines)))


def method_lines(result: Clustering, say: Words) -> Iterator[str]:
    """What was read and done, each with the option that changes it."""
    data = result.data
    sentences = list(story.reading(data, say))
    if len(data.skipped):
        sentences.append(Sentence(story.skipped_rows(data, say, _MOST_SKIPPED), "--fill"))
    for text, option in (*sentences, *story.choices(result, say), *story.cautions(result, say)):
        yield f"{text}  [{option}]" if option else text


def cluster_lines(result: Clustering, say: Words) -> Iterator[str]:
    """Each cluster's profile and members."""
    shown = min(result.k, _MOST_CLUSTERS)
    most = _MOST_NAMES if len(result.labels) <= 1000 else 10
    for number, profile in enumerate(in_words(result, profiles(result, shown), say), 1):
        yield story.cluster_heading(number, result.sizes[number - 1], profile, say)
        yield "  " + story.member_list(result, number, say, most)
    if shown < result.k:
        yield say("cluster.rest", n=result.k - shown)
    if result.noise:
        yield story.cluster_heading(NOISE, result.noise, say("profile.noise"), say)
        yield "  " + story.member_list(result, NOISE, say, most)


def _range_lines(result: Clustering, say: Words) -> Iterator[str]:
    """For a range of k, each item's clusters if the items are few, and else the clusters' sizes."""
    if not result.memberships:
        return
    yield ""
    if len(result.labels) <= _MOST_NAMES:
        header = [say("head.name"), *(say("head.with_k", k=k) for k in result.memberships)]
        columns = [list(map(str, labels.tolist())) for labels in result.memberships.values()]
        rows = list(zip(map(shorten, result.data.names), *columns, strict=True))
        yield from repr(TextTable(header, rows, left=(0,))).splitlines()
        return
    for k, labels in result.memberships.items():
        yield say("cluster.sizes", k=k, sizes=say.join(list(map(str, np.bincount(labels)[1:]))))


def _group_lines(result: Clustering, say: Words) -> Iterator[str]:
    if result.data.groups is None:
        return
    from matclust.report.groups import cross_table

    cross = cross_table(result, result.data.groups)
    yield ""
    if len(cross.groups) <= _MOST_NAMES and len(cross.clusters) <= _MOST_CROSSED:
        clusters = [
            say("cluster.noise" if number == NOISE else "cluster.name", number=number)
            for number in cross.clusters
        ]
        counts = zip(cross.groups, cross.counts.tolist(), strict=True)
        rows = [[shorten(group), *map(str, row)] for group, row in counts]
        yield from repr(TextTable([shorten(cross.title), *clusters], rows, left=(0,))).splitlines()
    yield cross.verdict(say)


def file_lines(folder: str, written: Sequence[str], say: Words) -> Iterator[str]:
    """What was written."""
    from matclust.report.writers.bundle import WORKBOOK

    yield say("cluster.wrote", folder=folder, files=say.join(written))
    if WORKBOOK not in written:
        yield say("cluster.no_workbook")


def as_object(result: Clustering, say: Words, written: Sequence[str]) -> dict[str, Any]:
    """The result for a script. `names` and `labels` have an entry for every row of the table."""
    data = result.data

    def by_row(labels: np.ndarray) -> list[int | None]:
        return json_labels(result.by_row(labels))

    found = {
        "command": result.command,
        "names": data.titles if data.by_variables else data.row_names,
        "variables": [column.title for column in data.columns],
        "titles": data.titles,
        "k": result.k,
        "labels": by_row(result.labels),
        **{name: json_numbers(a) for name, a in result.arrays().items() if a is not result.labels},
        "sizes": result.sizes.tolist(),
        "profiles": in_words(result, profiles(result, result.k), say),
        "skipped": (data.skipped + 1).tolist(),
        "dropped": (data.dropped + 1).tolist(),
        "outliers": data.numbers[data.outliers].tolist(),
        "left_out": dict(data.left_out),
        "standardised": data.scale == "zscore",
        "scale": data.scale,
        "fill": data.fill,
        "metric": result.metric,
        **result.settings(),
        "k_from": result.basis,
        "depends_on_tie": result.depends_on_tie,
        "notes": [text for text, _ in (*story.reading(data, say), *story.cautions(result, say))],
        "files": list(written),
    }
    if result.memberships:
        found["memberships"] = {k: by_row(labels) for k, labels in result.memberships.items()}
    if data.groups:
        from matclust.report.groups import cross_table

        cross = cross_table(result, data.groups)
        found["groups"] = cross.groups
        found["cross_table"] = cross.counts.tolist()
        found["adjusted_rand"] = cross.adjusted_rand
    return found


def json_numbers(values: np.ndarray) -> Any:
    """An array as lists. JSON has no NaN or Inf, so those become null."""
    finite = np.isfinite(values)
    return (values if finite.all() else np.where(finite, values, np.array(None))).tolist()


def json_labels(labels: np.ndarray) -> list[int | None]:
    """Labels as whole numbers, with null for NaN."""
    return [label or None for label in np.nan_to_num(labels).astype(np.int64).tolist()]
