"""Splitting and joining text."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.library._args import (
    at_most,
    axis_of,
    choice,
    invalid,
    split_options,
    with_axes,
)
from matclust.mscript.library.patterns import python_pattern, text_between, unescaped
from matclust.mscript.library.text import WHITESPACE, like_text, map_text, text_array
from matclust.mscript.session import Session
from matclust.mscript.values import (
    Strings,
    Table,
    Value,
    cell,
    is_numeric,
    is_text,
    is_true,
    objects,
    strings,
    to_int,
    to_text,
    to_texts,
)


def _any_of(texts: Sequence[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) + ")"


def strsplit(x: Value, *args: Value) -> tuple[Value, Value]:
    rest, given = split_options(args, CollapseDelimiters=True, DelimiterType="simple")
    (delimiters,) = at_most(rest, 1)
    if choice(given["DelimiterType"], "simple", "RegularExpression") != "simple":
        pattern = "(?:" + "|".join(map(python_pattern, to_texts(delimiters))) + ")"
    else:
        pattern = _any_of([*map(unescaped, to_texts(delimiters))]) if rest else r"\s"
    if is_true(given["CollapseDelimiters"]):
        pattern += "+"
    found = list(re.finditer(pattern, to_text(x)))
    parts = text_between(to_text(x), found), [match[0] for match in found]
    return like_text(objects(parts[0]), x), like_text(objects(parts[1]), x)


def split(x: Value, delimiters: Value = None, dim: Value = None) -> Value:
    pattern = r"\s+" if delimiters is None else _any_of(to_texts(delimiters))
    texts = text_array(x)
    parts = [re.split(pattern, text) for text in texts.flat]
    if len(set(map(len, parts))) > 1:
        raise invalid(
            "Every text must split into as many parts.", "每个文本必须拆分成同样多的部分。"
        )
    # The parts lie along the first of the trailing dimensions of length 1.
    usual = max((axis + 1 for axis, length in enumerate(texts.shape) if length != 1), default=0)
    axis = usual if dim is None else to_int(dim) - 1
    spread = np.array(parts, object).reshape(*with_axes(texts, axis + 1).shape, -1)
    return like_text(spread.swapaxes(axis, -1), x)


def strjoin(x: Value, delimiter: Value = " ") -> Value:
    texts, gaps = to_texts(x), [unescaped(gap) for gap in to_texts(delimiter)]
    gaps = gaps * (len(texts) - 1) if len(gaps) == 1 else gaps
    joined = "".join(text + gap for text, gap in zip(texts, [*gaps, ""], strict=False))
    return strings([joined]) if type(x) is Strings else joined


def join(x: Value, *args: Value, session: Session | None = None) -> Value:
    if type(x) is Table:
        from matclust.mscript.library.joins import join_tables

        return join_tables(x, *args, session=session)
    texts, rest = text_array(x), list(args)
    gaps = text_array(rest.pop(0) if rest and not is_numeric(rest[0]) else " ")
    last = max((axis for axis, length in enumerate(texts.shape) if length != 1), default=0)
    axis = axis_of(texts.shape, *rest) if rest else last
    firsts, lasts = np.split(texts, [-1], axis)
    return like_text(np.add.reduce(firsts + gaps, axis, keepdims=True, initial="") + lasts, x)


def strtok(x: Value, delimiters: Value = WHITESPACE) -> tuple[Value, Value]:
    marks = "".join(to_texts(delimiters))
    pattern = re.compile(f"[{re.escape(marks)}]*([^{re.escape(marks)}]*)(.*)", re.S)
    token, rest = (map_text(x, partial(pattern.sub, rf"\{k}", count=1)) for k in (1, 2))
    return token, rest


def _span(text: str, mark: Value, start: int = 0) -> tuple[int, int] | None:
    """Where a text, or a 1-based position, stands in `text`."""
    if not is_text(mark):
        return to_int(mark) - 1, to_int(mark)
    at = text.find(to_text(mark), start)
    return None if at < 0 else (at, at + len(to_text(mark)))


def _extract(after: bool, x: Value, mark: Value) -> Value:
    def part(text: str) -> Any:
        span = _span(text, mark)
        if span is None:
            return None if type(x) is Strings else ""
        return text[span[1] :] if after else text[: span[0]]

    return map_text(x, part)


def extractBetween(x: Value, first: Value, last: Value) -> Value:
    if is_text(first):
        pattern = f"{re.escape(to_text(first))}(.*?){re.escape(to_text(last))}"
        parts = [re.findall(pattern, text, re.S) for text in to_texts(x)]
    else:
        parts = [[text[to_int(first) - 1 : to_int(last)]] for text in to_texts(x)]
    found = np.array(parts, object)
    if found.shape[1] == 1:
        return like_text(found.reshape(text_array(x).shape, order="F"), x)
    return like_text(found.T if len(found) == 1 else found, x)


def _insert(after: bool, x: Value, mark: Value, new: Value) -> Value:
    def inserted(text: str) -> str:
        if is_text(mark):
            old = to_text(mark)
            return text.replace(old, old + to_text(new) if after else to_text(new) + old)
        at = to_int(mark) - (not after)
        return text[:at] + to_text(new) + text[at:]

    return map_text(x, inserted)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "splitlines": lambda x: split(x, cell(["\r\n", "\n", "\r"])),
    "extractAfter": partial(_extract, True),
    "extractBefore": partial(_extract, False),
    "insertAfter": partial(_insert, True),
    "insertBefore": partial(_insert, False),
}
