"""Compares what a script and its port print: by lines where those are equal, else by content."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby, product
from typing import Any

import numpy as np

from matclust.check.comparison import Comparison
from matclust.check.pairing import Pairing
from matclust.check.plain import is_numbers, size_of
from matclust.check.tokens import Token, excerpt, tokens_in, tokens_of, words_in
from matclust.check.trace import Printed, Trace
from matclust.check.verdict import Outcome
from matclust.check.workspace import DIFFERS, MATCH, UNCHECKED, Finding

_LARGEST_SHOWN = 100_000
_MOST_UNORDERED = 2000
_MOST_SEARCHES = 500  # Lines that are not printed alike, beyond which the rest are unchecked.


@dataclass(eq=False)
class Item:
    """A line of text, or all the lines of one displayed value."""

    origin: Printed
    text: str
    found_at: float | None = None  # The moment at which the port printed it.
    tokens: list[Token] = field(default_factory=list)  # What is still to be accounted for.

    @cached_property
    def words(self) -> tuple[str | float, ...]:
        """The text without its numbers."""
        return words_in(self.text)

    @cached_property
    def length(self) -> int:
        """The number of tokens."""
        return len(tokens_in(self.text))


def compare_printed(pairing: Pairing) -> Outcome | None:
    """The outcome, or None if the script prints nothing but timings."""
    script, port, strict = pairing.script, pairing.port, pairing.strict
    theirs, ours, timing_words = [], _items(port.printed), set()
    for item in _items(script.printed):
        if script.roles.timings & script.reads[item.origin.place]:
            timing_words.add(item.words)
        else:
            theirs.append(item)
    if not theirs:
        return None
    _pair_equal_lines(theirs, ours)
    wording = set() if strict else set(words_in(script.source))
    left = [item for item in ours if item.found_at is None]
    for item in left:
        item.tokens = tokens_in(item.text)
    missing = [item for item in theirs if item.found_at is None]
    for item in missing:
        item.tokens = _content(item, wording)
    huge = [item for item in missing if size_of(item.origin.shown) >= _LARGEST_SHOWN]
    missing = [item for item in missing if item.tokens]
    searched, beyond = missing[:_MOST_SEARCHES], huge + missing[_MOST_SEARCHES:]
    missing = [item for item in searched if not _find(item, item.tokens, left)]
    missing = [x for x in missing if not _find_renumbered(x, left, pairing.orders)]
    shifted = [item for item in missing if _find_zero_based(item, left, pairing)]
    missing = [item for item in missing if item not in shifted]
    spare = [item for item in left if item.tokens and item.words not in timing_words]
    for item in missing:
        other = _counterpart(item, theirs, spare, port)
        is_doubtful = pairing.orders and item.origin.shown is not None
        if other and not is_doubtful:
            return _differs(item, other)
    if uneven := _uneven_passes(theirs, ours, missing, spare):
        return uneven
    if missing and strict:
        return _differs(missing[0], spare[0] if spare else None)
    for items, note in (
        (missing, "The port does not print what line {} does: {}."),
        (shifted, "The port counts from 0 where line {} prints {}."),
        (beyond, "What line {} prints is too long to compare in another layout: {}."),
    ):
        if items:
            note = note.format(items[0].origin.place.line, excerpt(items[0].text))
            return Outcome(Finding(UNCHECKED, "text", note=note))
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


def _content(item: Item, wording: set[str | float]) -> list[Token]:
    """What the port must print too: the numbers, and words other than the script's own wording."""
    if item.origin.shown is None:
        tokens = tokens_in(item.text)
        return [token for token in tokens if token.value not in wording]
    if not wording and not size_of(item.origin.shown):  # An empty value is shown by its name.
        return tokens_in(item.text)[:1]
    return tokens_of(item.origin.shown) if size_of(item.origin.shown) < _LARGEST_SHOWN else []


def _with_numbers(tokens: list[Token], change: Callable[[Any], Any]) -> Iterator[list[Token]]:
    """The tokens with all their whole numbers changed, all but the first, or any one."""
    places = [i for i, x in enumerate(tokens) if not x.is_word and not x.room and change(x.value)]
    for chosen in (set(places), set(places[1:]), *({place} for place in places[:4])):
        if chosen:
            yield [change(x.value) if i in chosen else x for i, x in enumerate(tokens)]


def _find_renumbered(item: Item, lines: list[Item], orders: list[dict[int, int]]) -> bool:
    """Look for an item with the port's labels, which it may print from 0 or from 1."""
    for mapping, shift in product(orders, (0, 1)):
        labels = {label: Token(float(own + shift)) for label, own in mapping.items()}
        if any(_find(item, tokens, lines) for tokens in _with_numbers(item.tokens, labels.get)):
            return True
    return bool(orders) and _find(item, item.tokens, lines, any_order=True)


def _find_zero_based(item: Item, lines: list[Item], pairing: Pairing) -> bool:
    """Look for an item with its indices or counters 1 less."""
    reads = pairing.script.reads[item.origin.place]
    causes = [found.cause for name in reads if (found := pairing.results.get(name))]
    if pairing.strict or "zero-based" not in causes:
        return False

    def less(value: float) -> Token | None:
        return Token(value - 1) if value >= 1 and value.is_integer() else None

    return any(_find(item, tokens, lines) for tokens in _with_numbers(item.tokens, less))


def _find(item: Item, wanted: list[Token], lines: list[Item], any_order: bool = False) -> bool:
    """Look for an item's tokens in one line or one statement of the port, and use them up."""
    in_order = not any_order and (item.origin.shown is None or is_numbers(item.origin.shown))
    if not in_order and len(wanted) > _MOST_UNORDERED:
        return False
    lines = [line for line in lines if line.tokens]
    statements = [list(group) for _, group in groupby(lines, lambda line: line.origin.time)]
    singles = sorted(lines, key=lambda line: line.words != item.words) if item.words else lines
    groups = [[line] for line in singles] + [group for group in statements if len(group) > 1]
    if item.origin.shown is not None:  # It may have been printed a row at a time.
        groups += [list(group) for _, group in groupby(lines, lambda line: line.origin.place)]
    for group in groups:
        offered = [(line, token) for line in group for token in line.tokens]
        if len(offered) < len(wanted):
            continue
        if used := _taken(wanted, [token for _, token in offered], in_order):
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
    untouched = [x for x in spare if len(x.tokens) == x.length and "..." not in x.text]
    for other in untouched if item.words else []:
        is_alike = SequenceMatcher(None, item.words, other.words).ratio() > 0.6
        if is_alike and (other.words == item.words or _count(other.tokens) >= _count(item.tokens)):
            return other
    at = theirs.index(item)
    after = max((x.found_at for x in theirs[:at] if x.found_at is not None), default=0)
    before = min((x.found_at for x in theirs[at:] if x.found_at is not None), default=np.inf)
    # The port's lines that printed what this one of the script's did on its other passes.
    times = {x.found_at for x in theirs if x.origin.place == item.origin.place}
    partners = {each.place for each in port.printed if each.time in times}
    between = [other for other in spare if after <= other.origin.time <= before]
    for _, group in groupby(between, lambda line: line.origin.time):
        lines = list(group)
        count = sum(_count(line.tokens) for line in lines)
        if not count or not all(line in untouched for line in lines):
            continue
        # Other words say that it prints something else; a displayed value has none to go by.
        reads = port.reads[lines[0].origin.place]
        is_bare = item.origin.shown is not None or not item.words or not lines[0].words
        is_paired = lines[0].origin.place in partners
        is_alike = (is_bare or is_paired) and count == _count(item.tokens)
        if is_alike or item.origin.variable in reads:
            return lines[0]
    return None


def _uneven_passes(
    theirs: list[Item], ours: list[Item], missing: list[Item], spare: list[Item]
) -> Outcome | None:
    """Two lines in loops that mostly print the same, while one of them prints more often."""
    printing: dict[float | None, Item] = {item.origin.time: item for item in ours}
    pairs = [(x, printing[x.found_at]) for x in theirs if x.found_at in printing]
    pairs = [(a, b) for a, b in pairs if a.text.split() == b.text.split() and a.words]
    for item, other in {a.origin.place: (a, b) for a, b in pairs}.values():
        for extra in spare:
            is_sibling = (
                extra.origin.place == other.origin.place and extra.words[:1] == item.words[:1]
            )
            if is_sibling and _count(extra.tokens) and extra.origin.time != other.origin.time:
                message = f"Only Python prints {excerpt(extra.text)}."
                finding = Finding(DIFFERS, "text", comparison=Comparison("different", message))
                return Outcome(finding, item.origin.place, extra.origin.place, extra.origin.time)
        for lost in missing:
            if lost.origin.place == item.origin.place and lost.words[:1] == item.words[:1]:
                return _differs(lost, None)._replace(python=other.origin.place)
    return None


def _count(tokens: list[Token]) -> int:
    return sum(not token.is_word for token in tokens)


def _differs(item: Item, other: Item | None) -> Outcome:
    ours = excerpt(other.text) if other else "does not"
    message = f"MATLAB prints {excerpt(item.text)}, and Python {ours}."
    finding = Finding(DIFFERS, "text", comparison=Comparison("different", message))
    if other is None:
        return Outcome(finding, item.origin.place)
    return Outcome(finding, item.origin.place, other.origin.place, other.origin.time)
