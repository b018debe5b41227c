"""Which file to read, what the user said about it, and how to ask them to say more."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

from matclust.errors import InputError

# Each setting, as the functions and as the command line spell it.
_SPELLINGS = {
    "sheet": ("Sheet", "--sheet"),
    "encoding": ("Encoding", "--encoding"),
    "separator": ("Delimiter", "--delimiter"),
    "decimal": ("DecimalSeparator", "--decimal"),
    "missing": ("TreatAsMissing", "--missing"),
    "exclude": ("", "--exclude"),
}
_SEPARATORS = {"comma": ",", "semi": ";", "tab": "\t", "\\t": "\t", "space": " ", "bar": "|"}


def separator_named(name: str) -> str:
    """The character that parts fields, given as itself or by MATLAB's name for it."""
    sign = _SEPARATORS.get(name.lower().removesuffix("colon"), name)
    if len(sign) != 1 or sign.isalnum() or sign in '"\r\n\0':
        raise InputError(
            "matclust:BadDelimiter",
            "The delimiter must be one punctuation mark, or 'comma', 'semi', 'tab', 'space' or "
            f"'bar'; it is {name[:20]!r}.",
        )
    return sign


@dataclass(frozen=True)
class Request:
    """A file, and the settings that override what would be detected."""

    path: str
    sheet: str | int | None = None  # A name, or a number from 1. In a MAT-file, a variable.
    cells: str | None = None  # Such as 'B2:E21', 'B2', 'B:E' or '2:21'.
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None  # '.' or ','.
    header: bool | None = None  # Whether the table's first row holds titles.
    skip: int | None = None  # The lines above the table.
    missing: Sequence[str] = ()  # More spellings of a missing value.
    # What stays, as in MATLAB: 'totals'; 'titles' that are numbers; 'text' where the user has named
    # it as the first row; 'blanks', the empty rows and columns inside a table or a range; and an
    # 'empty' table. In a table that is to be turned round, rows of 'words' stay too.
    keep: Sequence[str] = ()
    verbatim: bool = False  # Whether to heed the marks on text that would be changed.
    strings: bool = False  # Whether long text columns may stay pandas arrays, which is quicker.
    flags: bool = False  # Whether messages name options as the command line does.

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(
                "matclust:BadDecimalSeparator",
                f"The decimal mark must be '.' or ','; it is {self.decimal!r}.",
            )
        if self.separator is not None:
            object.__setattr__(self, "separator", separator_named(self.separator))

    @property
    def name(self) -> str:
        """The file, for a message."""
        return os.path.basename(self.path)

    def option(self, setting: str, example: str) -> str:
        """How this user gives `setting`.

        >>> Request("a.csv").option("encoding", "gbk")
        "Encoding='gbk'"
        >>> Request("a.csv", flags=True).option("decimal", ",")
        '--decimal ","'
        """
        keyword, flag = _SPELLINGS[setting]
        if not self.flags:
            return f"{keyword}={example!r}"
        return f"{flag} {example}" if example.isalnum() else f'{flag} "{example}"'
