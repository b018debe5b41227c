"""The run in sentences: what was read, what was chosen, and what to beware of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from os.path import basename
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from matclust.report.clustering import Clustering
from matclust.report.data import NEED_RAW, Data
from matclust.report.roles import doubtful_titles
from matclust.report.words import Words, figures, fixed, shorten

if TYPE_CHECKING:
    from matclust.report.hier import Hierarchy
    from matclust.report.kmeans import Partition


class Sentence(NamedTuple):
    """A fact about the run, and the option that would change it."""

    text: str
    option: str = ""


def _titles(titles: list[str], say: Words, most: int = 30) -> str:
    return say.join([shorten(title) for title in titles[:most]], most, len(titles))


def reading(data: Data, say: Words) -> Iterator[Sentence]:
    """Where the table came from, and which of its columns were used."""
    table = data.table
    size = say("data.size", rows=len(table), columns=len(table.columns))
    detail = table.sheet or table.encoding
    kind = "plain" if not detail else table.format
    yield Sentence(say(f"read.{kind}", file=basename(table.path), detail=detail, size=size))
    if table.other_sheets:
        others = _titles(list(table.other_sheets), say, 10)
        yield Sentence(say(f"read.other_{table.format}", others=others), "--sheet")
    if table.decimal != ".":
        yield Sentence(say("read.decimal"), "--decimal")
    if not table.header:
        yield Sentence(say("read.no_header"), "--header" * (table.format in ("text", "excel")))
    if table.skipped:
        place = "line" if table.format == "text" else "row"
        lines = [
            say(f"read.{place}_text", line=line, text=shorten(text, 40))
            for line, text in table.skipped[:5]
        ]
        yield Sentence(say("read.outside", lines=say.join(lines, total=len(table.skipped))))
    if data.named_by if data.pairs else not data.by_variables:
        named = data.named_by
        text = say("data.names", title=shorten(named.title)) if named else say("data.numbered")
        yield Sentence(text, "--names")
    if data.pairs:
        yield Sentence(say(f"pairs.{data.pairs}"), "--as-data")
    else:
        yield Sentence(say("data.variables", titles=_titles(data.titles, say)), "--columns")
    reasons: dict[str, list[str]] = {}
    for title, reason in data.left_out:
        reasons.setdefault(reason, []).append(title)
    if reasons:
        groups = [say(f"left_out.{why}", titles=_titles(t, say, 10)) for why, t in reasons.items()]
        yield Sentence(say("data.left_out", groups=say("sign.semicolon").join(groups)))


def skipped_rows(data: Data, say: Words, most: int) -> str:
    """The rows with missing values: at most `most` of them, with what each lacks."""
    place = "line" if data.table.format == "text" else "row"
    rows = [
        say(
            "data.gap" if data.named_by else "data.unnamed_gap",
            name=shorten(data.row_names[row]),
            place=say(f"read.{place}", line=data.table.lines[row]),
            titles=_titles(data.gaps(row), say, 3),
        )
        for row in data.skipped[:most].tolist()
    ]
    key = "data.dropped" if data.by_variables else "data.skipped"
    return say(key, n=len(data.skipped), rows=say.join(rows, most, len(data.skipped)))


def choices(result: Clustering, say: Words) -> Iterator[Sentence]:
    """The scaling, the method and the number of clusters."""
    if result.data.standardised:
        yield Sentence(say("method.standardised"), "--raw")
    elif not result.data.pairs:
        yield Sentence(say("method.need_raw" if result.metric in NEED_RAW else "method.raw"))
    if result.data.by_variables:
        yield Sentence(say("method.variables"))
    settings, metric = result.settings(), metric_name(result, say)
    if result.command == "hier":
        text = say("method.hier", metric=metric, method=say(f"linkage.{settings['method']}"))
        yield Sentence(text, "--metric, --method")
    else:
        text = say("method.kmeans", metric=metric, **settings)
        yield Sentence(text, "--metric, --replicates, --seed")
    yield basis(result, say)


def metric_name(result: Clustering, say: Words) -> str:
    """The distance, as a reader knows it."""
    return say(f"metric.{result.metric}", p=result.settings().get("exponent") or 2)


def basis(result: Clustering, say: Words) -> Sentence:
    """Why there are k clusters."""
    k, n = result.k, len(result.labels)
    if result.basis == "given":
        return Sentence(say("k.given", k=k))
    if result.basis == "cutoff":
        return Sentence(say("k.cutoff", k=k, height=result.settings()["cutoff"]))
    if n == 2:
        return Sentence(say("k.only"))
    if result.basis == "jump":
        tree = cast("Hierarchy", result)
        low, high = figures(tree.step(k))
        return Sentence(say("k.jump", k=k, low=low, high=high, most=tree.most), "-k, --cutoff")
    fits, scores, sampled = cast("Partition", result).scan
    key = "k.silhouette" if sampled == n else "k.sampled"
    return Sentence(say(key, k=k, score=fixed(scores[k]), most=max(fits), n=sampled), "-k")


def cautions(result: Clustering, say: Words) -> Iterator[Sentence]:
    """Whatever may make the clusters mean less than they seem to."""
    if not result.data.pairs:
        yield from _data_cautions(result.data, say)
    if result.command == "hier":
        yield from _tree_cautions(cast("Hierarchy", result), say)


def _data_cautions(data: Data, say: Words) -> Iterator[Sentence]:
    if len(data.skipped) > len(data.complete):
        gaps = [int(np.isnan(column.values).sum()) for column in data.columns]
        title = shorten(data.titles[gaps.index(max(gaps))])
        yield Sentence(say("caution.gaps", title=title, n=max(gaps)), "--columns")
    if data.constant:
        yield Sentence(say("caution.constant", titles=_titles(data.constant, say, 10)))
    for title in () if data.by_variables else data.sums[:3]:
        yield Sentence(say("caution.sum", title=shorten(title)), "--columns")
    if doubtful := [title for title in doubtful_titles(data.table.columns) if title in data.titles]:
        yield Sentence(
            say("caution.doubtful_columns", titles=_titles(doubtful, say, 10)), "--exclude"
        )
    if data.table.doubtful:
        place = "line" if data.table.format == "text" else "row"
        rows = [
            say(f"read.{place}_text", line=line, text=shorten(text, 40))
            for line, text in data.table.doubtful[:5]
        ]
        yield Sentence(
            say("caution.doubtful_rows", rows=say.join(rows, total=len(data.table.doubtful)))
        )
    for title, value in data.nines[:3]:
        text = say("caution.nines", title=shorten(title), value=value)
        yield Sentence(text, f"--missing {value:.0f}")


def _tree_cautions(tree: Hierarchy, say: Words) -> Iterator[Sentence]:
    if tree.method in ("centroid", "median", "ward") and tree.metric not in ("euclidean", "given"):
        yield Sentence(say("caution.not_euclidean", method=say(f"linkage.{tree.method}")))
    if (tree.Z[1:, 2] < tree.Z[:-1, 2] * (1 - 1e-12)).any():
        yield Sentence(say("caution.falling"))
    if tree.basis == "jump" and tree.sizes.max() > 0.9 * len(tree.labels):
        yield Sentence(say("caution.lopsided"), "-k, --method")


def tie_notice(result: Hierarchy, say: Words) -> str:
    """Whether the clusters would change if the rows came in another order."""
    found = result.ties
    if found is None:
        return say("ties.unknown")
    if not len(found.merges) and not found.depends:
        return say("ties.none" if found.complete else "ties.none_seen")
    verdict = {True: "ties.depends", False: "ties.harmless", None: "ties.likely"}[found.depends]
    return say(verdict, n=max(len(found.merges), 1), k=result.k, trials=found.trials)


def member_list(result: Clustering, cluster: int, say: Words, most: int) -> str:
    """At most `most` names from a cluster. A name that recurs is given once, with its count."""
    names = result.data.names
    counts = Counter(map(names.__getitem__, result.members(cluster).tolist()))
    shown, listed = [], 0
    for (name, count), _ in zip(counts.items(), range(most), strict=False):
        shown.append(shorten(name) if count == 1 else f"{shorten(name)} ×{count:,}")
        listed += count
    return say.join(shown, most, len(shown) + counts.total() - listed)
