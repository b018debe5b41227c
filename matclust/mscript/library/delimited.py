"""Reading delimited fields by a format."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from matclust.mscript.concat import concatenate
from matclust.mscript.errors import ScriptError, unsupported
from matclust.mscript.library._args import at_most, choice, column, invalid, is_empty, split_options
from matclust.mscript.library.files import open_file, read_text
from matclust.mscript.library.patterns import unescaped
from matclust.mscript.library.scanning import REAL, SPACE, Field, format_fields, to_real
from matclust.mscript.session import Session
from matclust.mscript.values import (
    DTYPES,
    Cell,
    Strings,
    Value,
    cast,
    cell,
    char_matrix,
    class_of,
    is_text,
    is_true,
    normal,
    to_float,
    to_int,
    to_text,
    to_texts,
)

_OPTIONS: dict[str, Value] = {
    "Delimiter": "",
    "HeaderLines": 0.0,
    "Whitespace": " \b\t",
    "CommentStyle": "",
    "TreatAsEmpty": "",
    "MultipleDelimsAsOne": False,
    "CollectOutput": False,
    "ReturnOnError": True,
    "TextType": "char",
    "EndOfLine": "\n",
    "BufSize": 0.0,  # There is no buffer to size.
}
_LINE_END = re.compile(r"\r\n?|\n")
_LINE = re.compile(r"[^\r\n]*\r?\n?")
_COMMENTS = {"matlab": "%", "shell": "#", "c++": "//"}


class _Scanner:
    """Reads fields that are parted by delimiters, white space and line ends."""

    def __init__(self, text: str, place: int, given: dict[str, Value]) -> None:
        self.text, self.place, self.empty = text, place, to_float(given["EmptyValue"])
        if unescaped(to_text(given["EndOfLine"])).strip("\r\n"):
            raise unsupported("an EndOfLine other than a line break", "换行符以外的 EndOfLine")
        marks = given["Delimiter"]
        delimiters = (
            list(unescaped(to_text(marks)))
            if is_text(marks)
            else [*map(unescaped, to_texts(marks))]
        )
        spaces = re.escape("".join(set(unescaped(to_text(given["Whitespace"]))) - set(delimiters)))
        blank = f"[{spaces}]" if spaces else "(?!)"
        delimiter = "|".join(re.escape(d) for d in delimiters if d.strip("\r\n")) or "(?!)"
        comment = "".join(
            f"|{re.escape(_COMMENTS.get(c, c))}[^\r\n]*"
            for c in to_texts(given["CommentStyle"])[:1]
            if c
        )
        many = f"(?:{blank}|{delimiter})*" if is_true(given["MultipleDelimsAsOne"]) else ""
        self.gap = re.compile(f"(?:{blank}{comment})*")
        self.between_rows = re.compile(f"(?:{blank}|[\r\n]{comment})*" + many)
        self.delimiter = re.compile(f"{blank}*(?:(?:{delimiter}){many})?")
        self.word = re.compile(f"(?:(?!{delimiter if delimiters else blank})[^\r\n])*")
        self.quoted = re.compile(r'"((?:[^"]|"")*)"')
        self.stop = re.compile(f"(?=[\r\n]|{delimiter}|\\Z)")
        self.absent = re.compile(
            "|".join(re.escape(t) for t in to_texts(given["TreatAsEmpty"]) if t) or "(?!)"
        )
        self.delimited = any(d.strip() for d in delimiters) or "\t" in delimiters
        for _ in range(to_int(given["HeaderLines"])):
            self.take(_LINE)

    def take(self, pattern: re.Pattern[str], width: int = 0) -> re.Match[str] | None:
        """Move past what a pattern matches here."""
        match = pattern.match(
            self.text, self.place, self.place + width if width else len(self.text)
        )
        self.place = match.end() if match else self.place
        return match

    def field(self, field: Field) -> Any:
        """A field's value, or None if the text does not fit it."""
        self.take(self.gap if self.delimited or field.kind == "[" else self.between_rows)
        value: Any = None
        if field.kind == "q" and (match := self.take(self.quoted)):
            value = match[1].replace('""', '"')
        elif field.kind in ("s", "q"):
            value = self.take(self.word, field.width)[0]  # type: ignore[index]
        elif match := self.take(REAL if field.kind in ("d", "u") else field.pattern, field.width):
            value = to_real(match[0]) if field.kind in ("f", "n", "d", "u") else match[0]
        elif field.kind and (self.take(self.absent) or self.take(self.stop)):
            value = self.empty if field.kind in "fndu" else ""
        if value is not None:
            self.take(self.delimiter)
        return value

    def columns(self, fields: Sequence[Field], limit: float) -> tuple[list[list[Any]], bool]:
        """The values of each kept field, and whether all the text fitted."""
        found: list[list[Any]] = [[] for _ in fields]
        count, start, fitted = 0, -1, True
        while (
            count < limit
            and fitted
            and self.take(self.between_rows)
            and start < self.place < len(self.text)
        ):
            start, count = self.place, count + 1
            for field, values in zip(fields, found, strict=True):
                value = self.field(field)
                if value is None:
                    fitted = False
                    break
                values.append(value)
        self.take(_LINE_END)
        return [values for field, values in zip(fields, found, strict=True) if field.kept], fitted


def _read(
    text: str, place: int, args: Sequence[Value], empty: float
) -> tuple[list[tuple[Field, Value]], _Scanner, dict[str, Value], bool]:
    rest, given = split_options(args, EmptyValue=empty, **_OPTIONS)
    form, count = at_most(rest, 2)
    scanner = _Scanner(text, place, given)
    if is_empty(form) or not to_text(form):
        line = text[scanner.place :].lstrip().partition("\n")[0]
        form = "%f" * len(REAL.findall(line))
    fields = [
        field for field in format_fields(to_text(form)) if field.pattern.pattern != SPACE.pattern
    ]
    limit = math.inf if count is None or to_float(count) < 0 else to_float(count)
    found, fitted = scanner.columns(fields, limit)
    results: list[tuple[Field, Value]] = []
    for field, values in zip((field for field in fields if field.kept), found, strict=True):
        if field.kind in "fndu":
            results.append((field, column(values)))
        else:
            results.append(
                (field, char_matrix(values) if field.kind == "c" else cell(values, (-1, 1)))
            )
    return results, scanner, given, fitted


def _misfit(scanner: _Scanner) -> ScriptError:
    line = scanner.text.count("\n", 0, scanner.place) + 1
    near = scanner.text[scanner.place : scanner.place + 30].partition("\n")[0]
    return invalid(
        f"Line {line} does not fit the format, at '{near}'.",
        f"第 {line} 行在 '{near}' 处与格式不符。",
    )


def textscan(source: Value, *args: Value, session: Session | None = None) -> tuple[Value, Value]:
    file = None if session is None or is_text(source) else open_file(session, source)
    text, place = (file.text, file.place) if file else (to_text(source), 0)
    found, scanner, given, fitted = _read(text, place, args, math.nan)
    if not fitted and not is_true(given["ReturnOnError"]):
        raise _misfit(scanner)
    if not fitted and session:
        misfit = _misfit(scanner)
        session.notice(
            f"textscan stopped early, as MATLAB's does. {misfit.message}",
            f"与 MATLAB 一样，textscan 提前停止。{misfit.chinese}",
        )
    if file:
        file.place = scanner.place
    results: list[Value] = []
    for field, values in found:
        if field.kind in "du":
            prefix = "uint" if field.kind == "u" else "int"
            values = cast(values, DTYPES[f"{prefix}{field.bits or 32}"])
        elif (field.kind, field.bits) == ("f", "32"):
            values = values.astype(np.float32)
        elif type(values) is Cell and choice(given["TextType"], "char", "string") == "string":
            values = Strings(values.data)
        values = normal(values)
        if (
            is_true(given["CollectOutput"])
            and results
            and class_of(results[-1]) == class_of(values)
        ):
            values = concatenate([results.pop(), values], 1)
        results.append(values)
    return cell(results), scanner.place


def strread(x: Value, *args: Value) -> Value:
    text = to_text(x)
    if not args or not to_text(args[0]) or (len(args) % 2 == 0 and "%" not in to_text(args[0])):
        from matclust.mscript.library.reading import number_rows, padded

        _, given = split_options(args, EmptyValue=0.0, **_OPTIONS)
        lines = text.splitlines()[to_int(given["HeaderLines"]) :]
        marks = unescaped(to_text(given["Delimiter"]))
        return padded(
            number_rows(lines, marks or None, to_float(given["EmptyValue"])),
            to_float(given["EmptyValue"]),
        )
    found, scanner, _, fitted = _read(text, 0, args, 0.0)
    if not fitted:
        raise _misfit(scanner)
    return tuple(values for _, values in found)


def textread(name: Value, *args: Value, session: Session | None = None) -> Value:
    return strread(read_text(session, name), *args)
