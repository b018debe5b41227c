"""Making and changing text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.library._args import choice, is_empty, mismatch, sizes, split_flags
from matclust.mscript.memory import check_size
from matclust.mscript.parsing.scanner import KEYWORDS
from matclust.mscript.text import to_strings
from matclust.mscript.values import (
    CHAR,
    Categorical,
    Cell,
    Function,
    Strings,
    Value,
    cast,
    cell,
    char_matrix,
    char_rows,
    elements,
    is_char,
    is_text,
    normal,
    objects,
    shape_of,
    to_int,
    to_text,
    to_texts,
    wrong_class,
)

WHITESPACE = " \t\n\r\f\v\0"


def map_text(x: Value, change: Callable[[str], str]) -> Value:
    """Change each text in a char, cell or string array, keeping its class."""
    if type(x) is str:
        return change(x)
    if type(x) is Strings:
        return x.like(
            objects((text if text is None else change(text) for text in x.items()), x.data.shape)
        )
    if type(x) is Cell:
        return cell((map_text(item, change) for item in x.items()), x.data.shape)
    if not is_char(x):
        raise wrong_class(x, "text", "文本")
    return char_matrix([change(row) for row in char_rows(x)])


def text_array(x: Value) -> np.ndarray:
    """The texts in a value, as an object array of its size. A char row is one text."""
    if is_char(x):
        return objects(char_rows(x) or [""], (-1, 1))
    return objects(to_texts(x), shape_of(x))


def like_text(texts: np.ndarray, *sources: Value) -> Value:
    """Texts as a string array if any source is one, and otherwise as a cell array."""
    return Strings(texts) if any(type(x) is Strings for x in sources) else Cell(texts)


def _rows(x: Value) -> list[str]:
    if type(x) is Cell:
        return [row for item in x.items() for row in _rows(item)]
    if type(x) in (Strings, Categorical):
        return to_texts(x)
    return char_rows(char(x)) or [""]


def char(x: Value, *others: Value) -> Value:
    if others or type(x) in (Cell, Strings, Categorical):
        return char_matrix([row for item in (x, *others) for row in _rows(item)])
    return x.name if isinstance(x, Function) else normal(cast(elements(x), CHAR))


def cellstr(x: Value) -> Value:
    if type(x) is Cell:
        return cell((item if is_char(item) else to_text(item) for item in x.items()), x.data.shape)
    return cell(to_texts(x) or [""], (-1, 1)) if is_char(x) else Cell(text_array(x))


def strings_(*size: Value) -> Value:
    check_size(sizes(size))
    return Strings(np.full(sizes(size), "", object))


def strcat(*parts: Value) -> Value:
    """Only char arguments lose their trailing blanks, and not when joined to a string."""
    kinds = set(map(type, parts))
    total = np.full((1, 1), "", object)
    for part in parts:
        if type(part) in (Cell, Strings, Categorical):
            texts = text_array(part)
        elif Strings in kinds:
            texts = text_array(part if is_char(part) else to_strings(part))
        else:
            texts = objects((row.rstrip(WHITESPACE) for row in _rows(part)), (-1, 1))
        if 1 not in (total.size, texts.size) and total.shape != texts.shape:
            raise mismatch(Cell(total), part)
        total = total + texts
    return like_text(total, *parts) if kinds & {Cell, Strings} else char_matrix(list(total.flat))


def append(*parts: Value) -> Value:
    total = sum(map(text_array, parts[1:]), text_array(parts[0]))
    return total.item() if all(map(is_char, parts)) else like_text(total, *parts)


def replace(x: Value, old: Value, new: Value) -> Value:
    olds, news = to_texts(old), to_texts(new)
    table = dict(zip(olds, news * len(olds) if len(news) == 1 else news, strict=True))
    pattern = re.compile("|".join(re.escape(text) for text in table if text) or "(?!)")
    return map_text(x, lambda text: pattern.sub(lambda match: table[match[0]], text))


def strtrim(x: Value) -> Value:
    if type(x) is np.ndarray and is_char(x):
        filled = np.flatnonzero(~np.isin(x, list(WHITESPACE)).all(axis=0))
        return x[:, filled[0] : filled[-1] + 1] if len(filled) else ""
    return map_text(x, lambda text: text.strip(WHITESPACE))


def strip(x: Value, *args: Value) -> Value:
    sides = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}
    side = choice(args[0], *sides) if args and len(to_text(args[0])) > 1 else "both"
    character = to_text(args[-1]) if args and len(to_text(args[-1])) == 1 else None
    return map_text(x, lambda text: sides[side](text, character))


def pad(x: Value, *args: Value) -> Value:
    sides = {"right": str.ljust, "left": str.rjust, "both": _centred}
    fills = [to_text(arg) for arg in args if is_text(arg) and len(to_text(arg)) == 1]
    rest, flags = split_flags([a for a in args if not is_text(a) or len(to_text(a)) > 1], *sides)
    width = to_int(rest[0]) if rest else max(map(len, to_texts(x)), default=0)
    return map_text(x, lambda text: sides[min(flags, default="right")](text, width, *fills))


def _centred(text: str, width: int, fill: str = " ") -> str:
    return (fill * ((width - len(text)) // 2) + text).ljust(width, fill)


def strjust(x: Value, side: Value = "right") -> Value:
    sides = {"right": str.rjust, "left": str.ljust, "center": _centred}
    return map_text(x, lambda text: sides[choice(side, *sides)](text.strip(" "), len(text)))


def _change_case(change: Callable[[str], str], x: Value) -> Value:
    return map_text(x, change) if is_char(x) or type(x) in (Cell, Strings) else x


_PROPERTIES: dict[str, Callable[[str], bool]] = {
    "alpha": str.isalpha,
    "digit": str.isdecimal,
    "alphanum": str.isalnum,
    "upper": str.isupper,
    "lower": str.islower,
    "wspace": str.isspace,
    "punct": lambda letter: letter in "!\"#%&'()*,-./:;?@[\\]_{}",
}


def isstrprop(x: Value, name: Value) -> Value:
    if type(x) is Cell:
        return cell((isstrprop(item, name) for item in x.items()), x.data.shape)
    letters = elements(to_text(x) if is_text(x) else x)
    if letters.dtype != CHAR:
        return np.zeros(letters.shape, bool)
    return np.vectorize(_PROPERTIES[choice(name, *_PROPERTIES)], otypes=[bool])(letters)


def valid_name(text: str) -> str:
    """A text as ``matlab.lang.makeValidName`` spells it."""
    if text in KEYWORDS:
        return "x" + text.capitalize()
    joined = re.sub(r"\s+([a-z]?)", lambda gap: gap[1].upper(), text.strip())
    joined = joined if re.match("[A-Za-z]", joined) else "x" + joined
    return re.sub(r"[^A-Za-z0-9_]", "_", joined)[:63]


def distinct_names(names: Iterable[str]) -> list[str]:
    """Names with _1, _2 and so on added to repeats."""
    seen: dict[str, None] = {}
    for name in names:
        candidate, count = name, 0
        while candidate in seen:
            count += 1
            candidate = f"{name}_{count}"
        seen[candidate] = None
    return list(seen)


def _unique_strings(x: Value, taken: Value = None) -> Value:
    used = [] if is_empty(taken) else list(dict.fromkeys(to_texts(taken)))
    names = distinct_names([*used, *to_texts(x)])[len(used) :]
    return names[0] if type(x) is str else like_text(objects(names, shape_of(x)), x)


def strlength(x: Value) -> Value:
    texts = x.data if type(x) is Strings else text_array(x)
    return np.reshape([np.nan if t is None else float(len(t)) for t in texts.flat], texts.shape)


def strrep(x: Value, old: Value, new: Value) -> Value:
    """Unlike `replace`, this gives `new` for each of several matches that overlap."""
    if not (is_text(old) and is_text(new)):
        return like_text(np.frompyfunc(strrep, 3, 1)(*map(text_array, (x, old, new))), x, old, new)
    wanted = re.escape(to_text(old))
    pattern = re.compile(f"(?={wanted})" if wanted else "(?!)")

    def replaced(text: str) -> str:
        starts = [match.start() for match in pattern.finditer(text)]
        ends = [0, *(start + len(to_text(old)) for start in starts)]
        return to_text(new).join(map(text.__getitem__, map(slice, ends, [*starts, None])))

    return map_text(x, replaced)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "string": lambda x="": to_strings(x),
    "strvcat": lambda *parts: char_matrix([row for part in parts for row in _rows(part) if row]),
    "str2mat": char,
    "convertCharsToStrings": lambda x: to_strings(x) if is_char(x) or type(x) is Cell else x,
    "blanks": lambda n: np.full(sizes([1.0, n]), " ", CHAR),
    "newline": lambda: "\n",
    "erase": lambda x, old: replace(x, old, ""),
    "upper": partial(_change_case, str.upper),
    "lower": partial(_change_case, str.lower),
    "deblank": lambda x: map_text(x, lambda text: text.rstrip(WHITESPACE)),
    "reverse": lambda x: map_text(x, lambda text: text[::-1]),
    "isspace": lambda x: isstrprop(x, "wspace"),
    "isletter": lambda x: isstrprop(x, "alpha"),
    "matlab.lang.makeValidName": lambda x: map_text(x, valid_name),
    "matlab.lang.makeUniqueStrings": _unique_strings,
    "genvarname": lambda x: map_text(x, valid_name),
    "isvarname": lambda x: is_text(x) and valid_name(to_text(x)) == to_text(x),
}
