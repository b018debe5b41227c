"""Splitting and joining text, and regular expressions."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from matclust.mscript import printf
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import at_most, choice, invalid, split_options
from matclust.mscript.library.text import WHITESPACE, like_text, map_text, text_array
from matclust.mscript.values import (
    EMPTY,
    Strings,
    StructArray,
    Table,
    Value,
    cell,
    is_text,
    is_true,
    normal,
    objects,
    strings,
    to_int,
    to_text,
    to_texts,
)


def unescaped(text: str) -> str:
    r"""A text with escapes such as ``\t`` read."""
    return re.sub(r"\\[abfnrtv\\]", lambda escape: printf.sprintf(escape[0], []), text)


def _any_of(texts: Sequence[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) + ")"


def strsplit(x: Value, *args: Value) -> tuple[Value, Value]:
    rest, given = split_options(args, CollapseDelimiters=True, DelimiterType="simple")
    (delimiters,) = at_most(rest, 1)
    if choice(given["DelimiterType"], "simple", "RegularExpression") != "simple":
        pattern = "(?:" + "|".join(map(_translated, to_texts(delimiters))) + ")"
    else:
        pattern = _any_of([*map(unescaped, to_texts(delimiters))]) if rest else r"\s"
    pattern += "+" * is_true(given["CollapseDelimiters"])
    found = list(re.finditer(pattern, to_text(x)))
    parts = _between(to_text(x), found), [match[0] for match in found]
    return like_text(objects(parts[0]), x), like_text(objects(parts[1]), x)


def _between(text: str, matches: Sequence[re.Match[str]]) -> list[str]:
    ends = [0, *(place for match in matches for place in match.span()), len(text)]
    return [text[start:stop] for start, stop in zip(ends[::2], ends[1::2], strict=True)]


def split(x: Value, delimiters: Value = None) -> Value:
    pattern = r"\s+" if delimiters is None else _any_of(to_texts(delimiters))
    texts = text_array(x)
    parts = [re.split(pattern, text) for text in texts.flat]
    if len(set(map(len, parts))) > 1:
        raise invalid(
            "Every text must split into as many parts.", "每个文本必须拆分成同样多的部分。"
        )
    kept = () if texts.size == 1 else texts.shape[:1] if texts.shape[1:] == (1,) else texts.shape
    return like_text(np.array(parts, object).reshape((*kept, -1) if kept else (-1, 1)), x)


def strjoin(x: Value, delimiter: Value = " ") -> Value:
    texts, gaps = to_texts(x), [unescaped(gap) for gap in to_texts(delimiter)]
    gaps = gaps * (len(texts) - 1) if len(gaps) == 1 else gaps
    joined = "".join(text + gap for text, gap in zip(texts, [*gaps, ""], strict=False))
    return strings([joined]) if type(x) is Strings else joined


def join(x: Value, *args: Value) -> Value:
    if type(x) is Table:
        from matclust.mscript.library.groups import join_tables

        return join_tables(x, *args)
    texts = text_array(x)
    gap = to_text(args[0]) if args and is_text(args[0]) else " "
    last = max((axis for axis, length in enumerate(texts.shape) if length != 1), default=0)
    axis = to_int(args[-1]) - 1 if args and not is_text(args[-1]) else last
    joined = np.add.reduce(texts + gap, axis, keepdims=True, initial="")
    return map_text(like_text(joined, x), lambda text: text.removesuffix(gap))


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


_SPELLINGS = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", "(?<": "(?P<"}


def _translated(pattern: str) -> str:
    """MATLAB's regular expression in Python's spelling."""
    if re.search(r"\(\?\??@", pattern):
        raise unsupported("commands inside a regular expression", "正则表达式中的命令")
    pattern = re.sub(r"\\x\{(\w+)\}", lambda code: re.escape(chr(int(code[1], 16))), pattern)
    pattern = re.sub(r"\\k<(\w+)>", r"(?P=\1)", pattern)
    return re.sub(r"\\.|\(\?<(?![=!])", lambda part: _SPELLINGS.get(part[0], part[0]), pattern)


_MODES = ("once", "ignorecase", "matchcase", "lineanchors", "dotexceptnewline", "emptymatch", "all")
_OUTPUTS = ("start", "end", "tokenExtents", "match", "tokens", "names", "split")


@lru_cache(maxsize=256)
def _compiled(pattern: str, modes: frozenset[str]) -> re.Pattern[str]:
    flags = re.NOFLAG if "dotexceptnewline" in modes else re.S
    flags |= re.I if "ignorecase" in modes and "matchcase" not in modes else 0
    return re.compile(_translated(pattern), flags | (re.M if "lineanchors" in modes else 0))


def _one_search(x: Value, pattern: str, modes: frozenset[str]) -> dict[str, Value]:
    """Every output of `regexp`, for one text."""
    text, compiled = to_text(x), _compiled(pattern, modes)
    found = [match for match in compiled.finditer(text) if match[0] or "emptymatch" in modes]
    found = found[:1] if "once" in modes else found
    groups = range(1, compiled.groups + 1) or [0]

    def texts(items: list[str]) -> Value:
        return like_text(objects(items, (1, -1) if items else (0, 0)), x)

    tokens = [texts([match[k] or "" for k in groups]) for match in found]
    extents = [np.array([match.span(k) for k in groups]) + np.array([1.0, 0]) for match in found]
    names = [
        {key: _like_scalar(value or "", x) for key, value in match.groupdict().items()}
        for match in found
    ]
    outputs = {
        "start": np.array([match.start() + 1.0 for match in found]) if found else EMPTY,
        "end": np.array([float(match.end()) for match in found]) if found else EMPTY,
        "tokenExtents": cell(extents, (1, -1) if found else (0, 0)),
        "match": texts([match[0] for match in found]),
        "tokens": cell(tokens, (1, -1) if found else (0, 0)),
        "names": normal(
            StructArray(objects(names, (1, -1) if names else (0, 0)), tuple(compiled.groupindex))
        ),
        "split": texts(_between(text, found)),
    }
    if "once" in modes:
        outputs["match"] = _like_scalar(found[0][0] if found else "", x)
        outputs["tokens"] = tokens[0] if found else texts([])
        outputs["tokenExtents"] = extents[0] if found else EMPTY
    return outputs


def _like_scalar(text: str, source: Value) -> Value:
    return strings([text]) if type(source) is Strings else text


def regexp(x: Value, pattern: Value, *args: Value) -> tuple[Value, ...]:
    words = [choice(arg, *_OUTPUTS, *_MODES) for arg in args]
    modes = frozenset(words) & frozenset(_MODES)
    order = dict.fromkeys([*(word for word in words if word in _OUTPUTS), *_OUTPUTS])
    if is_text(x) and is_text(pattern):
        found = _one_search(x, to_text(pattern), modes)
        return tuple(found[name] for name in order)
    texts, patterns = np.broadcast_arrays(text_array(x), text_array(pattern))
    pairs = zip(texts.ravel(order="F"), patterns.ravel(order="F"), strict=True)
    results = [_one_search(_like_scalar(text, x), wanted, modes) for text, wanted in pairs]
    outputs: dict[str, Value] = {
        name: cell((found[name] for found in results), texts.shape) for name in order
    }
    if type(x) is Strings and "once" in modes:
        outputs["match"] = strings(to_texts(outputs["match"]), texts.shape)
    return tuple(outputs.values())


def regexprep(x: Value, patterns: Value, replacements: Value, *args: Value) -> Value:
    modes = frozenset(choice(arg, *_MODES) for arg in args)
    olds, news = to_texts(patterns), to_texts(replacements)
    for old, new in zip(olds, news * len(olds) if len(news) == 1 else news, strict=True):
        if "${" in new:
            raise unsupported("commands inside a replacement", "替换文本中的命令")
        expand = partial(_expanded, new, "emptymatch" in modes)
        x = map_text(x, partial(_compiled(old, modes).sub, expand, count=int("once" in modes)))
    return x


def _expanded(template: str, allow_empty: bool, match: re.Match[str]) -> str:
    def piece(part: re.Match[str]) -> str:
        if part[0][0] == "\\":
            return unescaped(part[0])[-1]
        key = part[2] or int(part[1])
        return (match[key] or "") if part[2] or int(part[1]) <= match.re.groups else part[0]

    return re.sub(r"\\.|\$(\d)|\$<(\w+)>", piece, template) if match[0] or allow_empty else ""


def regexptranslate(operation: Value, x: Value) -> Value:
    wild = choice(operation, "escape", "wildcard") == "wildcard"
    table = {"*": ".*", "?": "."} if wild else {}
    escape = partial(re.sub, r"[$.?*+^|\\()\[\]{}-]", lambda m: table.get(m[0], "\\" + m[0]))
    return map_text(x, escape)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "regexpi": lambda *args: regexp(*args, "ignorecase"),
    "splitlines": lambda x: split(x, cell(["\r\n", "\n", "\r"])),
    "extractAfter": partial(_extract, True),
    "extractBefore": partial(_extract, False),
    "insertAfter": partial(_insert, True),
    "insertBefore": partial(_insert, False),
}
