"""Compares what a script and its port print: by lines where those are equal, else by content."""

from __future__ import annotations

from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from matclust.check.findings import MATCH, UNCHECKED, Finding, judged
from matclust.check.ports.flow import are_alike
from matclust.check.ports.pairing import Pairing
from matclust.check.ports.printed_items import (
    Item,
    find,
    find_rearranged,
    find_renumbered,
    find_zero_based,
    items_in,
    out_of_order,
    pair_equal_lines,
)
from matclust.check.tokens import Token, count_numbers, excerpt, tokens_in, tokens_of, words_in
from matclust.check.tracing.plain import size_of

_LARGEST_SHOWN = 100_000
# Of lines that are not printed in order, those beyond these limits are unchecked.
_FEWEST_SEARCHES, _MOST_LINES_SEARCHED = 20, 100_000


def compare_printed(pairing: Pairing) -> Finding | None:
    """The finding, or None if the script prints nothing but timings."""
    script, port, strict = pairing.script, pairing.port, pairing.strict
    theirs, ours, timing_words = [], items_in(port.printed), set()
    for item in items_in(script.printed):
        if script.timings.may_show_in(script.reads[item.origin.place]):
            timing_words.add(item.words)
        else:
            theirs.append(item)
    if not theirs:
        return None
    pair_equal_lines(theirs, ours)
    wording = set() if strict else set(words_in(script.source))
    left = [item for item in ours if item.found_at is None]
    for item in left:
        item.tokens = tokens_in(item.text)
    missing = [item for item in theirs if item.found_at is None]
    for item in missing:
        item.tokens = _content(item, wording)
    huge = [item for item in missing if size_of(item.origin.shown) >= _LARGEST_SHOWN]
    missing = [item for item in missing if item.tokens]
    missing = list(out_of_order(missing, left, pairing.orders))
    most = max(_FEWEST_SEARCHES, _MOST_LINES_SEARCHED // (len(left) + 1))
    missing, beyond = missing[:most], huge + missing[most:]
    for whole in (True, False):  # A part of a long line may be there by chance.
        missing = [x for x in missing if not find(x, x.tokens, left, whole)]
        missing = [x for x in missing if not find_renumbered(x, left, pairing.orders, whole)]
    missing = [x for x in missing if pairing.keeps_numbers or not find_rearranged(x, left)]
    shifted = [item for item in missing if find_zero_based(item, left, pairing)]
    missing = [item for item in missing if item not in shifted]
    spare = [item for item in left if item.tokens and item.words not in timing_words]
    for item in missing:
        other = _counterpart(item, theirs, spare, pairing)
        is_doubtful = pairing.orders and item.origin.shown is not None and _are_whole(item.tokens)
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
            return Finding(UNCHECKED, "text", note=note)
    return Finding(MATCH, "text")


def _content(item: Item, wording: set[str | float]) -> list[Token]:
    """What the port must print too: the numbers, and words other than the script's own wording."""
    if item.origin.shown is None:
        tokens = tokens_in(item.text)
        return [token for token in tokens if token.value not in wording]
    if not wording and not size_of(item.origin.shown):  # An empty value is shown by its name.
        return tokens_in(item.text)[:1]
    return tokens_of(item.origin.shown) if size_of(item.origin.shown) < _LARGEST_SHOWN else []


def _counterpart(
    item: Item, theirs: list[Item], spare: list[Item], pairing: Pairing
) -> Item | None:
    """The port's line that stands for one of the script's: in like words, or in the same place."""
    port = pairing.port
    untouched = [x for x in spare if len(x.tokens) == x.length and "..." not in x.text]
    if item.words:
        for other in untouched:
            is_alike = SequenceMatcher(None, item.words, other.words).ratio() > 0.6
            if is_alike and (
                other.words == item.words
                or count_numbers(other.tokens) >= count_numbers(item.tokens)
            ):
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
        count = sum(count_numbers(line.tokens) for line in lines)
        if not count or not all(line in untouched for line in lines):
            continue
        # Other words say that it prints something else; a displayed value has none to go by.
        is_bare = item.origin.shown is not None or not item.words or not lines[0].words
        is_paired = lines[0].origin.place in partners
        numbers = ([x for x in side.tokens if not x.is_word] for side in (item, lines[0]))
        is_near = 2 * sum(map(Token.fits, *numbers)) >= count
        is_alike = (is_bare or is_paired or is_near) and count == count_numbers(item.tokens)
        # A DataFrame is printed with more numbers than it holds.
        inputs = pairing.port_flow.inputs(lines[0].origin.place, lines[0].origin.time)
        is_same_value = item.origin.variable in port.reads[lines[0].origin.place]
        is_same_value |= count > 3 and any(are_alike(item.origin.shown, x.value) for x in inputs)
        tokens = [token for line in lines for token in line.tokens]
        # It may be printed in part, or with more columns, or as the names of its rows.
        are_apart = _has_own_number(tokens, item.tokens) and _has_own_number(item.tokens, tokens)
        if is_alike or (is_same_value and are_apart):
            return lines[0]
    return None


def _uneven_passes(
    theirs: list[Item], ours: list[Item], missing: list[Item], spare: list[Item]
) -> Finding | None:
    """Two lines in loops that mostly print the same, while one of them prints more often."""
    printing: dict[float | None, Item] = {item.origin.time: item for item in ours}
    pairs = [(x, printing[x.found_at]) for x in theirs if x.found_at in printing]
    pairs = [(a, b) for a, b in pairs if a.words and a.words == b.words]
    for item, other in {a.origin.place: (a, b) for a, b in pairs}.values():
        for extra in spare:
            is_sibling = (
                extra.origin.place == other.origin.place and extra.words[:1] == item.words[:1]
            )
            is_pass = extra.origin.time != other.origin.time or extra.words == item.words
            if is_sibling and is_pass and count_numbers(extra.tokens):
                return _differs(item, extra, f"Only Python prints {excerpt(extra.text)}.")
        for lost in missing:
            if lost.origin.place == item.origin.place and lost.words[:1] == item.words[:1]:
                return _differs(lost, None)._replace(python=other.origin.place)
    return None


def _has_own_number(tokens: list[Token], others: list[Token]) -> bool:
    return any(not _are_whole([x]) and not any(map(x.fits, others)) for x in tokens[:100])


def _are_whole(tokens: list[Token]) -> bool:
    return all(isinstance(x.value, str) or x.value.is_integer() for x in tokens)


def _differs(item: Item, other: Item | None, message: str = "") -> Finding:
    ours = excerpt(other.text) if other else "does not"
    message = message or f"MATLAB prints {excerpt(item.text)}, and Python {ours}."
    finding = judged("text", message, script=item.origin.place)
    if other is None:
        return finding
    numbers = (token for token in other.tokens if not token.is_word)
    wrong = next((x for x in numbers if not any(map(x.fits, item.tokens[:500]))), None)
    shown = wrong and (np.array([wrong.value]), wrong.room)
    return finding._replace(python=other.origin.place, time=other.origin.time, shown=shown)
