"""Regular expressions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from matclust.mscript import printf
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import choice
from matclust.mscript.library.cells import struct_array
from matclust.mscript.library.text import like_text, map_text, text_array
from matclust.mscript.values import (
    EMPTY,
    Strings,
    Value,
    cell,
    is_text,
    objects,
    strings,
    to_text,
    to_texts,
)


def unescaped(text: str) -> str:
    r"""A text with escapes such as ``\t`` read."""
    return re.sub(r"\\[abfnrtv\\]", lambda escape: printf.sprintf(escape[0], []), text)


def text_between(text: str, matches: Sequence[re.Match[str]]) -> list[str]:
    ends = [0, *(place for match in matches for place in match.span()), len(text)]
    return [text[start:stop] for start, stop in zip(ends[::2], ends[1::2], strict=True)]


_SPELLINGS = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", "(?<": "(?P<"}


def python_pattern(pattern: str) -> str:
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
    return re.compile(python_pattern(pattern), flags | (re.M if "lineanchors" in modes else 0))


def _one_search(x: Value, pattern: str, modes: frozenset[str], output: str) -> Value:
    """One output of `regexp`, for one text."""
    text, compiled, once = to_text(x), _compiled(pattern, modes), "once" in modes
    found = [match for match in compiled.finditer(text) if match[0] or "emptymatch" in modes]
    found = found[:1] if once else found
    groups, shape = range(1, compiled.groups + 1) or [0], (1, -1) if found else (0, 0)
    if output in ("start", "end"):
        places = [match.start() + 1 if output == "start" else match.end() for match in found]
        return np.array(places, float).reshape(shape)
    if output == "split":
        return like_text(objects(text_between(text, found)), x)
    if output == "match":
        texts = [match[0] for match in found]
        return _like_scalar("".join(texts), x) if once else like_text(objects(texts, shape), x)
    if output == "names":
        records = [{k: _like_scalar(v, x) for k, v in m.groupdict("").items()} for m in found]
        return struct_array(records, shape, compiled.groupindex)
    if output == "tokens":
        parts = [like_text(objects(match[k] or "" for k in groups), x) for match in found]
        nothing = like_text(objects([], (0, 0)), x)
    else:
        parts = [np.add([match.span(k) for k in groups], [1.0, 0]) for match in found]
        nothing = EMPTY
    return (parts[0] if parts else nothing) if once else cell(parts, shape)


def _like_scalar(text: str, source: Value) -> Value:
    return strings([text]) if type(source) is Strings else text


def regexp(x: Value, pattern: Value, *args: Value, nargout: int) -> tuple[Value, ...]:
    words = [choice(arg, *_OUTPUTS, *_MODES) for arg in args]
    modes = frozenset(words) & frozenset(_MODES)
    order = dict.fromkeys([*(word for word in words if word in _OUTPUTS), *_OUTPUTS])

    def output(name: str) -> Value:
        if is_text(x) and is_text(pattern):
            return _one_search(x, to_text(pattern), modes, name)
        texts, patterns = np.broadcast_arrays(text_array(x), text_array(pattern))
        pairs = zip(texts.ravel(order="F"), patterns.ravel(order="F"), strict=True)
        results = [_one_search(_like_scalar(text, x), each, modes, name) for text, each in pairs]
        if type(x) is Strings and "once" in modes and name == "match":
            return strings(map(to_text, results), texts.shape)
        return cell(results, texts.shape)

    return tuple(map(output, list(order)[: max(nargout, 1)]))


def regexpi(*args: Value, nargout: int) -> tuple[Value, ...]:
    return regexp(*args, "ignorecase", nargout=nargout)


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
