"""The run in sentences: what was read, what was chosen, and what to beware of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from os.path import basename

import numpy as np

from matclust.io._table import Column
from matclust.report.clustering import NOISE, Clustering, Sentence
from matclust.report.dataset.data import Data, place_word
from matclust.report.dataset.outliers import far_code
from matclust.report.dataset.questionnaires import question
from matclust.report.dataset.roles import doubtful_titles
from matclust.report.dataset.transpose import Transposed
from matclust.report.words import Words, shorten


def _titles(titles: list[str], say: Words, most: int = 30) -> str:
    return say.join([shorten(title) for title in titles[:most]], most, len(titles))


def _quoted_lines(data: Data, lines: Sequence[tuple[int, str]], say: Words) -> str:
    place = "line" if data.table.format == "text" else "row"
    quoted = [say(f"read.{place}_text", line=at, text=shorten(text, 40)) for at, text in lines[:5]]
    return say.join(quoted, total=len(lines))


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
        option = "--header" if table.format in ("text", "excel") else ""
        yield Sentence(say("read.no_header"), option)
    if table.skipped:
        yield Sentence(say("read.outside", lines=_quoted_lines(data, table.skipped, say)))
    if isinstance(table, Transposed):
        yield Sentence(say("read.transposed"))
    if data.named_by if data.pairs else not data.by_variables:
        named = data.named_by
        text = say("data.names", title=shorten(named.title)) if named else say("data.numbered")
        yield Sentence(text, "--names")
    if data.pairs:
        yield Sentence(say(f"pairs.{data.pairs}"), "--as-data")
    else:
        titles = [_labelled(column, say) for column in data.columns]
        yield Sentence(say("data.variables", titles=_titles(titles, say)), "--columns, --exclude")
        yield from _recodings(data, say)
    reasons: dict[str, list[str]] = {}
    for title, reason in data.left_out:
        reasons.setdefault(reason, []).append(question(title))
    if reasons:
        groups = [say(f"left_out.{why}", titles=_titles(t, say, 10)) for why, t in reasons.items()]
        yield Sentence(say("data.left_out", groups=say("sign.semicolon").join(groups)))
    if len(data.dropped):
        names = [data.row_names[row] for row in data.dropped[:20].tolist()]
        rows = say.join(list(map(shorten, names)), total=len(data.dropped))
        yield Sentence(say("data.unwanted", n=len(data.dropped), rows=rows))
    if data.filled:
        counts = [
            say("data.count", title=shorten(data.titles[place]), n=n)
            for place, n in data.filled.items()
        ]
        total = sum(data.filled.values())
        yield Sentence(say(f"data.filled_{data.fill}", n=total, titles=say.join(counts, 10)))


def _labelled(column: Column, say: Words) -> str:
    if column.label in column.title:
        return column.label or column.title
    return say("data.labelled", label=shorten(column.label, 40), title=column.title)


def _recodings(data: Data, say: Words) -> Iterator[Sentence]:
    """How words became numbers."""
    if data.table.format != "spss":
        codes = sorted({pair for column in data.columns for pair in column.labels.items()})
        if scores := [f"{shorten(word)} = {code:g}" for code, word in codes]:
            yield Sentence(say("data.scored", scores=say.join(scores)))
    if limited := [column for column in data.columns if column.unread and not column.problem]:
        n = sum(len(column.unread) for column in limited)
        example = next(iter(limited[0].unread.values()))
        titles = _titles([column.title for column in limited], say, 10)
        yield Sentence(say("data.half_limits", n=n, example=example, titles=titles))


def skipped_rows(data: Data, say: Words, most: int) -> str:
    """The rows with missing values: at most `most` of them, with what each lacks."""
    place = place_word(data.table)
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
    data = result.data
    if data.counts_zeros:
        yield Sentence(say("scale.unsuited"))
    elif not data.pairs:
        option = "--scale, --raw" if data.scale == "zscore" else ""
        yield Sentence(say(f"scale.{data.scale}"), option)
    if data.by_variables:
        yield Sentence(say("method.variables"))
    yield from result.sentences(say)


def cautions(result: Clustering, say: Words) -> Iterator[Sentence]:
    """Whatever may make the clusters mean less than they seem to."""
    data = result.data
    if not data.pairs:
        yield from _data_cautions(data, say)
    if len(data.outliers):
        yield Sentence(outlier_notice(data, say), "--drop-rows")
    lopsided = result.k > 1 and result.sizes.max() > 0.9 * len(result.labels)
    if lopsided and result.basis == "silhouette":
        yield Sentence(say("caution.lopsided"), "-k")
    chosen = result.basis in ("silhouette", "bic") and not result.memberships
    if chosen and 4 < result.k == max(result.scan.trials):
        yield Sentence(say("caution.last_k"), "-k")
    yield from result.cautions(say)


def item_name(data: Data, item: int, say: Words) -> str:
    """An item in a sentence, where a bare number would not read as a name."""
    name = shorten(data.names[item], 30)
    return say("data.numbered_row", number=name) if name.isdecimal() else name


def outlier_notice(data: Data, say: Words) -> str:
    """The far outliers, each with the variable on which it is most extreme."""
    shown = []
    for item in data.outliers[:10].tolist():
        place = np.abs(data.scores[0][item]).argmax()
        shown.append(
            say(
                "caution.outlier",
                name=item_name(data, item, say),
                title=shorten(data.titles[place], 30),
                value=data.values[item, place],
            )
        )
    rows = say.join(shown, total=len(data.outliers))
    return say("caution.outliers", n=len(data.outliers), rows=rows)


def _data_cautions(data: Data, say: Words) -> Iterator[Sentence]:
    if len(data.skipped) > len(data.complete):
        gaps = [int(np.isnan(column.values).sum()) for column in data.columns]
        title = shorten(data.titles[gaps.index(max(gaps))])
        yield Sentence(say("caution.gaps", title=title, n=max(gaps)), "--exclude")
    if data.constant:
        yield Sentence(say("caution.constant", titles=_titles(data.constant, say, 10)))
    if not data.by_variables:
        for title in data.sums[:3]:
            yield Sentence(say("caution.sum", title=shorten(title)), "--exclude")
    doubtful = set(doubtful_titles(data.table.columns))
    if titles := [c.label or c.title for c in data.columns if c.title in doubtful]:
        yield Sentence(
            say("caution.doubtful_columns", titles=_titles(titles, say, 10)), "--exclude"
        )
    dropped = set(data.table.lines[data.dropped].tolist())
    if rows := [(line, text) for line, text in data.table.doubtful if line not in dropped]:
        text = say("caution.doubtful_rows", rows=_quoted_lines(data, rows, say))
        yield Sentence(text, "--exclude" if isinstance(data.table, Transposed) else "--drop-rows")
    codes = [(at, code) for at, values in enumerate(data.values.T) if (code := far_code(values))]
    for place, code in codes[:5]:
        coded = data.complete[data.values[:, place] == code]
        lines = data.table.lines[coded[:3]].tolist()
        places = [say(f"read.{place_word(data.table)}", line=line) for line in lines]
        where = say.join(places, total=len(coded))
        text = say(
            "caution.missing_code", title=shorten(data.titles[place]), value=code, rows=where
        )
        yield Sentence(text, f"--missing {code:.10g}")


def member_list(result: Clustering, cluster: int, say: Words, most: int) -> str:
    """At most `most` names from a cluster. A name that recurs is given once, with its count."""
    names = result.data.names
    counts = Counter(map(names.__getitem__, result.members(cluster).tolist()))
    shown, listed = [], 0
    for (name, count), _ in zip(counts.items(), range(most), strict=False):
        shown.append(shorten(name) if count == 1 else f"{shorten(name)} ×{count:,}")
        listed += count
    return say.join(shown, most, len(shown) + counts.total() - listed)


def cluster_heading(cluster: int, size: int, profile: str, say: Words) -> str:
    """A cluster's number, size and profile; or that of the noise."""
    key = "cluster.noise_heading" if cluster == NOISE else "cluster.heading"
    return say(key, number=cluster, size=size, profile=profile)
