"""Which file to read, what the user said about it, and how to ask them to say more."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

# Each setting, as the functions and as the command line spell it.
_SPELLINGS = {
    "sheet": ("Sheet", "--sheet"),
    "cells": ("Range", "--range"),
    "encoding": ("Encoding", "--encoding"),
    "separator": ("Delimiter", "--delimiter"),
    "decimal": ("DecimalSeparator", "--decimal"),
}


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
    flags: bool = False  # Whether messages name options as the command line does.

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
