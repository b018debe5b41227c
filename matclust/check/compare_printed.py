"""Compares what a script and its port print: by lines where those are equal, else by content."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from matclust.check.comparison import Comparison
from matclust.check.plain import is_numbers, size_of
from matclust.check.script_trace import ScriptTrace
from matclust.check.tokens import Token, excerpt, tokens_in, tokens_of, words_in
from matclust.check.trace import Printed, Trace, bare
from matclust.check.verdict import Outcome
from matclust.check.workspace import DIFFERS, MATCH, UNCHECKED, Finding

_LARGEST_SHOWN = 100_000
_MOST_SEARCHES = 2000  # Lines that are not printed alike, beyond which the rest are unchecked.


@dataclass(eq=False)
class Item:
    """A line of text, or all the lines of one displayed value."""

    origin: Printed
    text: str
    found_at: float | None = None  # The moment at which the port printed it.
    tokens: list[Token] = field(default_factory=list)  # What is still to be accounted for.


def compare_printed(
    script: ScriptTrace, port: Trace, strict: bool, renumbered: bool, checked: Iterable[str]
) -> Outcome | None:
    """The outcome, or None if the script prints nothing. `checked` variables need no echo."""
    theirs, ours = _items(script.printed), _items(port.printed)
    timed = script.roles.timings
    timings = [item for item in theirs if timed & script.reads[item.origin.place]]
    theirs = [item for item in theirs if item not in timings] if timings else theirs
    if not theirs:
        return None
    _pair_equal_lines(theirs, ours)
    fixed = set() if strict else {token.value for token in tokens_in(script.source)}
    left = [item for item in ours if item.found_at is None]
    for item in left:
        item.tokens = tokens_in(item.text)
    missing = [item for item in theirs if item.found_at is None]
    for item in missing:
        item.tokens = _content(item, fixed)
    missing = [item for item in missing if item.tokens]
    searched, beyond = missing[:_MOST_SEARCHES], missing[_MOST_SEARCHES:]
    missing = [item for item in searched if not _find(item, left)] + beyond
    timing_words = {words_in(item.text) for item in timings}
    spare = [item for item in left if item.tokens and words_in(item.text) not in timing_words]
    for item in missing[:_MOST_SEARCHES]:
        other = _counterpart(item, theirs, spare, port)
        if other and not renumbered and "..." not in other.text:
            return _differs(item, other)
    checked = set(checked)
    missing = [item for item in missing if bare(item.origin.variable) not in checked]
    if missing and strict:
        return _differs(missing[0], spare[0] if spare else None)
    if missing:
        place = missing[0].origin.place
        note = f"The port does not print what line {place.line} does: {excerpt(missing[0].text)}."
        return Outcome(Finding(UNCHECKED, "text", note=note), place)
    return Outcome(Finding(MATCH, "text"))


def _items(printed: Sequence[Printed]) -> list[Item]:
    items: list[Item] = []
    is_open = False  # Whether the last line is unfinished.
    for origin in printed:
        if origin.shown is not None:
            items.append(Item(origin, origin.text))
            is_open = False
            continue
        for line in origin.text.splitlines(keepends=True):
            if is_open:
                items[-1].text += line
            else:
                items.append(Item(origin, line))
            is_open = not line.endswith("\n")
    return [item for item in items if item.text.strip()]


def _pair_equal_lines(theirs: list[Item], ours: list[Item]) -> None:
    waiting: dict[str, deque[int]] = defaultdict(deque)
    texts = [" ".join(item.text.split()) for item in ours]
    for position, text in enumerate(texts):
        waiting[text].append(position)
    for item in theirs:
        lines = [" ".join(line.split()) for line in item.text.splitlines() if line.strip()]
        for start in waiting[lines[0]]:
            run = ours[start : start + len(lines)]
            if texts[start : start + len(lines)] == lines and all(x.found_at is None for x in run):
                for each in (item, *run):
                    each.found_at = run[0].origin.time
                waiting[lines[0]].remove(start)
                break


def _content(item: Item, fixed: set[str | float]) -> list[Token]:
    """What the port must print too: the numbers, and words other than the script's own wording."""
    if item.origin.shown is None:
        tokens = tokens_in(item.text)
        return [x for x in tokens if not x.is_word or x.value not in fixed]
    return tokens_of(item.origin.shown) if size_of(item.origin.shown) < _LARGEST_SHOWN else []


def _find(item: Item, lines: list[Item]) -> bool:
    """Look for an item's content in one line or one statement of the port, and use it up."""
    in_order = item.origin.shown is None or is_numbers(item.origin.shown)
    lines = [line for line in lines if line.tokens]
    statements = [list(group) for _, group in groupby(lines, lambda line: line.origin.time)]
    words = words_in(item.text)
    singles = sorted(lines, key=lambda line: words_in(line.text) != words) if words else lines
    groups = [[line] for line in singles] + [group for group in statements if len(group) > 1]
    if item.origin.shown is not None:  # It may have been printed a row at a time.
        groups += [list(group) for _, group in groupby(lines, lambda line: line.origin.place)]
    for group in groups:
        offered = [(line, token) for line in group for token in line.tokens]
        if len(offered) < len(item.tokens):
            continue
        if used := _taken(item.tokens, [token for _, token in offered], in_order):
            for line in group:
                line.tokens = []
            for position, (line, token) in enumerate(offered):
                line.tokens += [token] * (position not in used)
            item.found_at = group[0].origin.time
            return True
    return False


def _taken(wanted: list[Token], offered: list[Token], in_order: bool) -> set[int]:
    """The positions in `offered` that supply all of `wanted`; empty if some are not there."""
    used: set[int] = set()
    start = 0
    for token in wanted:
        places = range(start, len(offered))
        at = next((i for i in places if i not in used and token.fits(offered[i])), None)
        if at is None:
            return set()
        used.add(at)
        start = at + 1 if in_order else 0
    return used


def _counterpart(item: Item, theirs: list[Item], spare: list[Item], port: Trace) -> Item | None:
    """The port's line that stands for one of the script's: in like words, or in the same place."""
    own = {token.value for token in tokens_in(port.source)}
    words = words_in(item.text)
    spare = [x for x in spare if any(t.value not in own or not t.is_word for t in x.tokens)]
    for other in spare:
        is_untouched = len(other.tokens) == len(tokens_in(other.text))
        if (
            words
            and is_untouched
            and SequenceMatcher(None, words, words_in(other.text)).ratio() > 0.6
        ):
            return other
    at = theirs.index(item)
    after = max((x.found_at for x in theirs[:at] if x.found_at is not None), default=0)
    before = min((x.found_at for x in theirs[at:] if x.found_at is not None), default=np.inf)
    between = [other for other in spare if after <= other.origin.time <= before]
    for _, group in groupby(between, lambda line: line.origin.time):
        lines = list(group)
        tokens = [token for line in lines for token in line.tokens]
        is_untouched = len(tokens) == sum(len(tokens_in(line.text)) for line in lines)
        reads = port.reads[lines[0].origin.place]
        if is_untouched and (
            _count(tokens) == _count(item.tokens) or item.origin.variable in reads
        ):
            return lines[0]
    return None


def _count(tokens: list[Token]) -> int:
    return sum(not token.is_word for token in tokens)


def _differs(item: Item, other: Item | None) -> Outcome:
    message = f"MATLAB prints {excerpt(item.text)}, and Python {excerpt(other.text) if other else 'does not'}."
    finding = Finding(DIFFERS, "text", comparison=Comparison("different", message))
    if other is None:
        return Outcome(finding, item.origin.place)
    return Outcome(finding, item.origin.place, other.origin.place, other.origin.time)
