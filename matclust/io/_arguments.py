"""File names, and the options that the reading functions share."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from matclust._compat.scalars import is_default, shown, switch, whole_number
from matclust.errors import InputTypeError

READING = (
    *("Sheet", "Range", "NumHeaderLines", "Delimiter", "DecimalSeparator", "ThousandsSeparator"),
    *("Encoding", "TreatAsMissing", "FileType"),
)
WRITING = ("Delimiter", "Sheet", "Range", "WriteMode", "FileType")
TABLE_SUFFIXES = (".txt", ".dat", ".csv", ".xls", ".xlsx", ".xlsm")


def file_name(value: Any, suffixes: Sequence[str] = ()) -> str:
    """A path. One that names no file is tried with each of `suffixes`, as MATLAB does."""
    if not isinstance(value, (str, os.PathLike)) or not os.fspath(value):
        raise InputTypeError(
            "matclust:BadFileName", f"The file name must be text or a path; it is {shown(value)}."
        )
    path = os.path.expanduser(os.fsdecode(value))
    found = (path + suffix for suffix in suffixes if os.path.isfile(path + suffix))
    return path if os.path.isfile(path) else next(found, path)


def text(value: Any, name: str) -> str:
    """An option that must be text."""
    if not isinstance(value, str):
        raise InputTypeError("matclust:NotText", f"{name} must be text; it is {shown(value)}.")
    return value


def reading_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options of a reading function, as the fields of a file request."""
    given = {name: value for name, value in given.items() if not _is_unset(value)}
    texts = {"Encoding": "encoding", "Delimiter": "separator", "DecimalSeparator": "decimal"}
    settings: dict[str, Any] = {
        field: text(given[name], name) for name, field in texts.items() if name in given
    }
    if "ThousandsSeparator" in given:
        mark = text(given["ThousandsSeparator"], "ThousandsSeparator")
        settings.setdefault("decimal", {",": ".", ".": ","}.get(mark))
    if "Sheet" in given:
        sheet = given["Sheet"]
        settings["sheet"] = sheet if isinstance(sheet, str) else whole_number(sheet, "Sheet")
    if "Range" in given:
        settings["cells"] = _cells(given["Range"])
    for name in ("HeaderLines", "NumHeaderLines"):
        if name in given:
            settings["skip"] = whole_number(given[name], name, least=0)
    if "ReadVariableNames" in given:
        settings["header"] = switch(given["ReadVariableNames"], "ReadVariableNames")
    if "TreatAsMissing" in given:
        settings["missing"] = list(map(str, np.ravel(np.array(given["TreatAsMissing"], object))))
    return settings


def sheet_and_range(caller: str, args: Sequence[Any]) -> dict[str, Any]:
    """The last arguments of `xlsread` and `xlswrite`, as options. Text with a colon is a range."""
    if len(args) > 2:
        raise InputTypeError("MATLAB:TooManyInputs", f"{caller} takes nothing after the range.")
    ranged = len(args) == 1 and isinstance(args[0], str) and ":" in args[0]
    names = ["Range"] if ranged else ["Sheet", "Range"]
    return {name: arg for name, arg in zip(names, args, strict=False) if not is_default(arg)}


def _is_unset(value: Any) -> bool:
    return isinstance(value, str) and not value


def _cells(value: Any) -> str:
    """A range as text, which MATLAB also takes as row, [row, column] or [r1, c1, r2, c2]."""
    if isinstance(value, str):
        return value
    ends = [whole_number(end, "Range") for end in np.ravel(np.array(value, object))]
    if len(ends) not in (1, 2, 4):
        raise InputTypeError(
            "matclust:BadRange",
            f"Range must be text such as 'B2:E21', or [r1, c1, r2, c2]; it is {shown(value)}.",
        )
    return ":".join(f"R{r}C{c}" for r, c in zip(ends[::2], [*ends[1::2], 1], strict=False))
