"""The options that `hier` and `kmeans` share, and the data that they lead to."""

from __future__ import annotations

import math
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import Any

from matclust._compat.options import Choices
from matclust.cli.columns import pick_columns
from matclust.errors import InputError
from matclust.io._read import read_table
from matclust.report.data import Data, gather
from matclust.report.words import LANGUAGES

_LANGUAGES = Choices(
    "--lang",
    "matclust:UnknownLanguage",
    {language: language for language in LANGUAGES},
    {"english": "en", "chinese": "zh", "cn": "zh", "zh-cn": "zh", "zh_cn": "zh", "中文": "zh"},
)


def whole(least: int, most: float = math.inf) -> Callable[[str], int]:
    """The type of an option that takes a whole number."""

    def read(text: str) -> int:
        value = _number(text)
        if not (value.is_integer() and least <= value <= most):
            limits = f"of {least} or more" if most == math.inf else f"from {least} to {most:,}"
            raise ArgumentTypeError(f"must be a whole number {limits}; it is {text!r}")
        return int(value)

    return read


def positive(text: str) -> float:
    """The type of an option that takes a number above 0."""
    if not 0 < (value := _number(text)) < math.inf:
        raise ArgumentTypeError(f"must be a number above 0; it is {text!r}")
    return value


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _folder(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("must name a folder")
    return text


def one_of(choices: Choices[Any]) -> Callable[[str], Any]:
    """The type of an option that takes a word in any case, or the start of one."""

    def read(text: str) -> Any:
        try:
            return choices.match(text)
        except InputError as error:
            raise ArgumentTypeError(str(error).partition(" ")[2]) from None

    return read


def add_data_options(parser: ArgumentParser) -> None:
    """The file, how to read it, and what in it to cluster."""
    parser.add_argument("file", metavar="FILE", help="a text, Excel, MAT or SPSS file")
    add = parser.add_argument_group("what to cluster").add_argument
    add(
        "--columns",
        metavar="LIST",
        help="titles, numbers from 1 and ranges, such as cost,3-5 (default: the measurements)",
    )
    add("--names", metavar="COLUMN", help="the rows' names (default: the first text column)")
    add("--raw", action="store_true", help="use the values as they are, not their z-scores")
    add("--variables", action="store_true", help="cluster the columns, not the rows")
    add("--as-data", action="store_true", help="a symmetric table is not distances or correlations")
    add = parser.add_argument_group("how to read the file, where a guess is wrong").add_argument
    add("--sheet", help="a sheet's name or number, or a MAT-file's variable")
    add("--range", metavar="CELLS", help="the table's cells, such as B2:E21")
    add("--encoding", help="of a text file, such as gbk or utf-8")
    add("--delimiter", metavar="SIGN", help="between the values of a text file")
    add("--decimal", choices=(".", ","), metavar="SIGN", help='"." or ","')
    add("--header", action=BooleanOptionalAction, help="whether the first row holds titles")
    add("--skip", type=whole(0), metavar="N", help="how many lines lie above the table")
    add(
        "--missing",
        action="append",
        default=[],
        metavar="WORD",
        help="another spelling of a missing value; may be repeated",
    )


def add_output_options(parser: ArgumentParser, folder: str | None = None) -> None:
    """The language, and where the result goes."""
    add = parser.add_argument_group("output").add_argument
    add(
        "--out",
        type=_folder,
        default=folder,
        metavar="DIR",
        help="write the report, the table with its clusters, result.mat and the figures here"
        + f" (default: {folder})" * bool(folder),
    )
    add(
        "--lang",
        type=one_of(_LANGUAGES),
        default="en",
        metavar="|".join(LANGUAGES),
        help="English (default) or Chinese",
    )
    if folder is None:
        add("--json", action="store_true", help="print one JSON object, and nothing else")


def read_data(args: Namespace, metric: str) -> Data:
    """The data that the options ask for."""
    table = read_table(
        args.file,
        sheet=args.sheet,
        cells=args.range,
        encoding=args.encoding,
        separator=args.delimiter,
        decimal=args.decimal,
        header=args.header,
        skip=args.skip,
        missing=args.missing,
        flags=True,
    )
    titles = [column.title for column in table.columns]
    chosen = None if args.columns is None else pick_columns(args.columns, titles)
    names, *others = [None] if args.names is None else pick_columns(args.names, titles)
    if others:
        raise InputError("matclust:Usage", "--names takes one column.")
    how = {"raw": args.raw, "by_variables": args.variables, "as_data": args.as_data}
    return gather(table, chosen, names, metric=metric, **how)
