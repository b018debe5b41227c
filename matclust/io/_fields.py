"""Finds what separates the fields of a text file, and splits its lines."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from matclust.errors import InputError
from matclust.io._aligned import place_short_rows
from matclust.io._cells import BLANK, NUMBER, WORD, Verbatim, classify, is_delicate, unescaped
from matclust.io._grid import Row, is_filled
from matclust.io._request import Request

_SEPARATORS = ("\t", ";", "|", ",", "，", "；")  # Of two that do as well, the earlier is taken.
_COMMENT = r"\s*(?:%+|#+(?=\s|$)|//|```\w*)"
# As in MATLAB, a comment may follow a row of numbers.
_BEFORE_REMARK = r"([-+.\deE\s]*\d[\s;]+)%+\s*[^\W\d]"
_QUOTED = r'(?<![^\s,;|])"[^"]*+(?:""[^"]*+)*+"(?![^\s,;|])'
_SAMPLED_FIELDS = 30


class Dialect(NamedTuple):
    """How a file's lines split."""

    separator: str  # ' ' stands for any run of white space.
    width: int  # The fields that most rows of data have.


def lines_of(data: bytes) -> list[str]:
    r"""UTF-8 as lines that end in '\n', whichever line ends it had."""
    return io.StringIO(data.decode(), newline=None).readlines()


def _records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The fields of each line by itself, as near as they can be told."""
    for line in lines:
        if separator == " ":
            if "%" in line and (numbers := re.match(_BEFORE_REMARK, line)):
                line = numbers[1]
            line = line.strip().strip("[];")
            if '"' not in line:
                yield line.split()
                continue
            line = re.sub(rf"({_QUOTED})|\s+", lambda found: found[1] or " ", line.strip())
        try:
            yield next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        except csv.Error:
            yield line.split(separator)


def _misfits(lines: Sequence[str], separator: str) -> int:
    """How many lines have a field that looks like numbers which `separator` failed to part."""
    others = re.escape("".join(sign for sign in _SEPARATORS if sign != separator))
    joined = re.compile(rf"\d ?[{others}]|[{others}] ?-?\d|\d +[-+]?\.?\d")
    records = [record[:_SAMPLED_FIELDS] for record in _records(lines, separator)]
    parted = [record for record in records if separator == " " or sum(map(is_filled, record)) > 1]
    return sum(
        any(joined.search(field[:100]) and classify(field) == WORD for field in record)
        for record in parted or records  # A title or a note says nothing of the separator.
    )


def _find_separator(lines: Sequence[str], request: Request) -> str:
    lines = [line[:2000] for line in lines]
    candidates = [
        sign
        for sign in _SEPARATORS
        if 2 * sum(sign in line for line in lines) >= len(lines)
        and 2 * sum(len(record) > 1 for record in _records(lines, sign)) >= len(lines)
    ]
    if request.decimal == "," and "," in candidates and not any('"' in line for line in lines):
        candidates.remove(",")
    if not candidates:  # In a ragged matrix, most lines may have one number.
        return next((sign for sign in _SEPARATORS if _parts_numbers(lines, sign)), " ")
    best = candidates[0]
    # Where spaces group thousands, commas do not part the fields.
    is_spaced = best == "," and all(re.search(r"\d \d", line) for line in lines)
    if is_spaced and not _misfits(lines, " "):
        return " "
    if _misfits(lines, best):
        best = min([*candidates, " "], key=lambda sign: _misfits(lines, sign))
    if best == "\t":
        # Columns lined up by eye have as many tabs between them as it took.
        records = [line.rstrip().split("\t") for line in lines]
        filled = {len(record) - record.count("") for record in records}
        if len(filled) == 1 and len(set(map(len, records))) > 1:
            return " " if filled == {len(line.split()) for line in lines} else best
    return best


def _parts_numbers(lines: Sequence[str], separator: str) -> bool:
    """Whether `separator` makes numbers of lines that are not numbers without it."""
    lines = [line for line in lines if separator in line]
    records = [line.split(separator) for line in lines]
    worded = any(WORD in map(classify, fields[1:]) for fields in records)
    spaced = any(" " in field.strip() for fields in records for field in fields)
    return WORD in map(classify, lines) and not worded and not spaced


def _separator_of_header(lines: Sequence[str]) -> str | None:
    """The sign that parts a first line of words, if every other line has it as often."""
    if len(lines) <= 2:
        return None
    for sign in _SEPARATORS:
        if sign in lines[0] and len({line.count(sign) for line in lines}) == 1:
            words = lines[0][:2000].replace(sign, " ").split()
            return None if NUMBER in map(classify, words) else sign
    return None


def _is_one_column(lines: Sequence[str], request: Request) -> bool:
    """Whether the commas of `lines` are inside numbers, as one title above them suggests."""
    title, *rest = (line.strip() for line in lines)
    if not re.fullmatch(r"[^\W\d][\w.()]*", title) or not rest:
        return False
    if request.decimal is not None or request.skip is not None:
        return False
    if any('"' in line or classify(line) == WORD or re.search(r"\.\d*$", line) for line in rest):
        return False
    if all("," in line for line in rest):
        raise InputError(
            "matclust:AmbiguousNumber",
            f"{request.name} has one title above lines such as {rest[0]!r}, which may be one "
            f"number or two. Give {request.option('decimal', ',')} for one, or "
            f"{request.option('separator', ',')} for two.",
        )
    return True


def find_dialect(sample: Sequence[str], request: Request) -> Dialect:
    """How to split a file, from a sample of its lines."""
    # What is inside quotation marks says nothing of the separator.
    text = "".join(sample)
    if '"' in text:
        text = re.sub(_QUOTED, _stand_in, text)
        sample = io.StringIO(text, newline="\n").readlines()
    filled = [line for line in sample if line.strip()]
    plain = [line for line in filled if not re.match(_COMMENT, line)] or filled
    data = [line for line in plain if re.search(r"\d", line)] or plain
    data = data[:: 1 + len(data) // 80]
    separator = request.separator
    if not separator:
        separator = _find_separator(data, request)
        if separator == " ":
            separator = _separator_of_header(plain) or " "
        if separator == "," and _is_one_column(plain, request):
            separator = "\t"
    records = list(_records(data, separator))
    widths = Counter(map(len, records))
    if separator == " ":
        if not request.separator and _is_names(records) and not re.search(r'" | "', text):
            return Dialect("\t", 1)
        # A name of several words is one field.
        named = Counter(len(record) - max(_leading_words(record) - 1, 0) for record in records)
        if len(widths) > 1 and max(named.values()) >= max(widths.values()):
            widths = named
    return Dialect(separator, widths.most_common(1)[0][0] if widths else 0)


def _stand_in(quoted: re.Match[str]) -> str:
    """A field of the same kind as a quoted one, with no separator in it."""
    return {NUMBER: '"0"', BLANK: '""'}.get(classify(quoted[0][1:-1]), '"x"')


def _is_names(records: Sequence[Sequence[str]]) -> bool:
    """Whether lines with no separator are one column of text, whose spaces part nothing."""
    kinds = {classify(field) for record in records for field in record[-3:]}
    return NUMBER not in kinds and not any(len(r) > 1 and "NaN" in r for r in records)


def _leading_words(fields: Sequence[str]) -> int:
    return next((at for at, field in enumerate(fields) if classify(field) != WORD), len(fields))


class OpenQuoteError(Exception):
    """Lines end inside a quoted field. Its argument is the line on which that row starts."""


def split_lines(
    lines: Sequence[str], first: int, dialect: Dialect
) -> tuple[list[Row], list[tuple[int, str]]]:
    """The rows and the comments in `lines`, which keep their ends and are numbered from `first`."""
    rows: list[Row] = []
    comments: list[tuple[int, str]] = []
    is_comment = re.compile(_COMMENT).match
    spaced = dialect.separator == " "
    at = 0
    while at < len(lines):
        line = lines[at]
        number = first + at
        marked = is_comment(line)
        # Between spaces, only a field that goes on to the next line needs the CSV reader.
        has_quote = line.count('"') % 2 and re.search(r'(?:^| )"', line) if spaced else '"' in line
        count = 1
        if has_quote and not marked:
            fields, count = _quoted_fields(lines, at, number, dialect)
        elif spaced:
            fields = _spaced_fields(line[marked.end() :] if marked else line, dialect)
        else:
            fields = line.rstrip("\n").split(dialect.separator)
        if marked and not _is_row(line[marked.end() :], fields, dialect, bool(rows) or first > 1):
            comments.append((number, line.strip()))
        elif any(map(is_filled, fields)):
            source = "".join(lines[at : at + count])
            if "'" in source or '"' in source:
                fields = [_as_meant(field, source) for field in fields]
            rows.append(Row(number, fields))
        elif len(fields) > 1 or '"' in line:
            comments.append((number, ""))
        at += count
    if spaced:
        place_short_rows(rows, lines, first, dialect.width)
    return rows, comments


def _as_meant(field: str, source: str) -> str:
    """A field without the apostrophe that escapes it, and marked if it was quoted to be kept."""
    text = unescaped(field)
    kept = is_delicate(text) and '"' + field.replace('"', '""') + '"' in source
    return Verbatim(text) if kept else text


def split_header(rows: list[Row], dialect: Dialect) -> None:
    """Split a header that was typed with another separator than the rows under it."""
    first = next((at for at, row in enumerate(rows) if len(row.cells) >= dialect.width), 0)
    if not first or NUMBER not in map(classify, rows[first].cells):
        return
    line, cells = rows[first - 1]
    if line + 1 != rows[first].line:
        return
    for separator in (*_SEPARATORS, " "):
        titles = next(_records([dialect.separator.join(cells)], separator))
        kinds = set(map(classify, titles))
        if len(cells) == 1 < len(titles) == dialect.width and NUMBER not in kinds:
            rows[first - 1] = Row(line, titles)
            return


def _is_row(rest: str, fields: list[str], dialect: Dialect, late: bool) -> bool:
    """Whether a line that starts as a comment does is a header, or a row such as '% fat,3,4'."""
    if len(fields) != dialect.width or dialect.width == 1:
        return False
    if dialect.separator == " ":
        return not late and all(classify(field) == WORD for field in fields)
    return classify(rest.split(dialect.separator)[0]) in (BLANK, WORD)


def _spaced_fields(line: str, dialect: Dialect) -> list[str]:
    fields = next(_records([line], " "))
    surplus = len(fields) - dialect.width
    if surplus > 0 and surplus < _leading_words(fields) < len(fields):
        return [" ".join(fields[: surplus + 1]), *fields[surplus + 1 :]]
    return fields


def _quoted_fields(
    lines: Sequence[str], at: int, number: int, dialect: Dialect
) -> tuple[list[str], int]:
    """The fields of the row that starts at `lines[at]`, and how many lines it takes."""

    def feed() -> Iterator[str]:
        yield from map(lines.__getitem__, range(at, len(lines)))
        raise OpenQuoteError(number)

    reader = csv.reader(feed(), delimiter=dialect.separator, skipinitialspace=True)
    try:
        fields = next(reader)
        if reader.line_num > 1:
            # A quote left open would swallow rows up to the next quote, which is in mid-field.
            spanned = lines[at : at + reader.line_num]
            if dialect.separator != " ":
                spanned = [line.replace('" ', '"') for line in spanned]
            next(csv.reader(spanned, reader.dialect, strict=True))
    except csv.Error:
        raise OpenQuoteError(number) from None
    return fields, reader.line_num
