"""Divides printed text into items, and looks for one of the script's among the port's."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice, product
from typing import Any

from matclust.check.arrays.trees import as_tree
from matclust.check.ports.pairing import Pairing
from matclust.check.tokens import Token, count_numbers, tokens_in, tokens_of, words_in
from matclust.check.tracing.plain import is_numbers
from matclust.check.tracing.trace import Printed
from matclust.hierarchy.scipy_trees import to_scipy

_MOST_UNORDERED = 2000
_NEXT_LINES = 5
_GROUPS_DIGITS = re.compile(r":[<>^+\d]*,[.\d]*[dfg]?}")  # As f"{x:,.2f}" does.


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


def items_in(printed: Sequence[Printed]) -> list[Item]:
    """The lines and displayed values in what a run printed."""
    items: list[Item] = []
    is_open = False  # Whether the last line is unfinished.
    for origin in printed:
        if origin.shown is not None:
            items.append(Item(origin, origin.text))
            is_open = False
            continue
        is_grouped = _GROUPS_DIGITS.search(origin.place.text)
        text = re.sub(r"(?<=\d),(?=\d{3})", "", origin.text) if is_grouped else origin.text
        for line in text.splitlines(keepends=True):
            if is_open:
                items[-1].text += line
            else:
                items.append(Item(origin, line))
            is_open = not line.endswith("\n")
    return [item for item in items if item.text.strip()]


def pair_equal_lines(theirs: list[Item], ours: list[Item]) -> None:
    """Mark the items that both sides print alike, spaces aside."""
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


def out_of_order(
    items: list[Item], lines: list[Item], orders: list[dict[int, int]]
) -> Iterator[Item]:
    """Find each item in the port's next few lines, and give those that are not there."""
    waiting = deque(line for line in lines if count_numbers(line.tokens))
    for item in items:
        near = list(islice(waiting, _NEXT_LINES))
        if count_numbers(item.tokens) and (
            find(item, item.tokens, near, whole=True) or find_renumbered(item, near, orders, True)
        ):
            while any(not count_numbers(line.tokens) for line in islice(waiting, _NEXT_LINES)):
                waiting.popleft()
        else:
            yield item


def _with_numbers(tokens: list[Token], change: Callable[[Any], Any]) -> Iterator[list[Token]]:
    """The tokens with all their whole numbers changed, all but the first, or any one."""
    places = [i for i, x in enumerate(tokens) if not x.is_word and not x.room and change(x.value)]
    for chosen in (set(places), set(places[1:]), *({place} for place in places[:4])):
        if chosen:
            yield [change(x.value) if i in chosen else x for i, x in enumerate(tokens)]


def find_renumbered(
    item: Item, lines: list[Item], orders: list[dict[int, int]], whole: bool
) -> bool:
    """Look for an item with the port's labels, which it may print from 0 or from 1."""
    for mapping, shift in product(orders, (0, 1)):
        labels = {label: Token(float(own + shift)) for label, own in mapping.items()}
        if any(find(item, x, lines, whole) for x in _with_numbers(item.tokens, labels.get)):
            return True
    return bool(orders) and find(item, item.tokens, lines, whole, any_order=True)


def find_rearranged(item: Item, lines: list[Item]) -> bool:
    """Look for an item without its decimals, with rows for columns, or as SciPy's tree."""
    if not is_numbers(shown := item.origin.shown) or shown.size == 1 or shown.ndim != 2:
        rounded = [
            x if x.is_word or abs(float(x.value)) < 1 else Token(x.value, 0.5) for x in item.tokens
        ]
        return find(item, rounded, [x for x in lines if ".0f" in x.origin.place.text], whole=True)
    forms = [shown.T, to_scipy(shown)] if as_tree(shown) else [shown.T]
    return any(find(item, tokens_of(form), lines) for form in forms)


def find_zero_based(item: Item, lines: list[Item], pairing: Pairing) -> bool:
    """Look for an item with its indices or counters 1 less."""
    reads = pairing.script.reads[item.origin.place]
    causes = {found.cause for name in reads if (found := pairing.results.get(name))}
    if pairing.keeps_numbers or not (causes & {"zero-based", "scipy-tree"} or "find" in reads):
        return False

    def less(value: float) -> Token | None:
        return Token(value - 1) if value >= 1 and value.is_integer() else None

    return any(find(item, tokens, lines) for tokens in _with_numbers(item.tokens, less))


def find(
    item: Item, wanted: list[Token], lines: list[Item], whole: bool = False, any_order: bool = False
) -> bool:
    """Look for an item's tokens in one line or one statement of the port, and use them up.

    With `whole`, the line must have no other numbers.
    """
    in_order = not any_order and (item.origin.shown is None or is_numbers(item.origin.shown))
    if not in_order and len(wanted) > _MOST_UNORDERED:
        return False
    lines = [line for line in lines if line.tokens]
    statements = [list(group) for _, group in groupby(lines, lambda line: line.origin.time)]
    singles = sorted(lines, key=lambda line: line.words != item.words) if item.words else lines
    groups = [[line] for line in singles] + [group for group in statements if len(group) > 1]
    if item.origin.shown is not None:  # It may have been printed a row at a time.
        groups += [list(group) for _, group in groupby(lines, lambda line: line.origin.place)]
    count = count_numbers(wanted)
    for group in groups:
        offered = [(line, token) for line in group for token in line.tokens]
        if len(offered) < len(wanted) or (whole and count_numbers(x for _, x in offered) != count):
            continue
        if used := _taken(wanted, [token for _, token in offered], in_order):
            for line in group:
                line.tokens = []
            for position, (line, token) in enumerate(offered):
                if position not in used:
                    line.tokens.append(token)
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
