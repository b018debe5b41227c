"""readtable, readmatrix, and their import options."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript.concat import concatenate
from matclust.mscript.library._args import choice, flat, options, take_rows
from matclust.mscript.library._objects import Record
from matclust.mscript.library.bridge import call
from matclust.mscript.library.paths import readable
from matclust.mscript.library.reading import TABLE_FILES
from matclust.mscript.library.tables import select, variable_names
from matclust.mscript.library.text import distinct_names, valid_name
from matclust.mscript.values import (
    DTYPES,
    Cell,
    Table,
    Value,
    cell,
    class_of,
    is_text,
    is_true,
    to_int,
    to_text,
    to_texts,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session

# These go to matclust's readers as they are.
_PASSED = """Sheet Range Delimiter DecimalSeparator ThousandsSeparator Encoding
    TreatAsMissing FileType NumHeaderLines ReadVariableNames ReadRowNames""".split()
_OLD_NAMES = {
    "HeaderLines": "NumHeaderLines",
    "TreatAsEmpty": "TreatAsMissing",
    "FileEncoding": "Encoding",
}
_OWN = """VariableNamingRule PreserveVariableNames TextType VariableNames
    VariableTypes SelectedVariableNames NumVariables DataLines DataRange
    VariableNamesLine VariableNamesRange""".split()
# The readers do as these ask in any case.
_IMPLIED = {
    "ExtraColumnsRule": "ignore",
    "EmptyLineRule": "read skip",
    "ConsecutiveDelimitersRule": "join split",
    "LeadingDelimitersRule": "ignore keep",
    "MissingRule": "fill",
    "ImportErrorRule": "fill",
}
_NAMES = [*_PASSED, *_OLD_NAMES, *_OWN, *_IMPLIED, "Format", "UseExcel", "MultipleDelimsAsOne"]
_FORMAT_TYPES = {
    "f": "double",
    "n": "double",
    "d": "int32",
    "s": "char",
    "q": "char",
    "C": "categorical",
}


class ImportOptions(Record):
    """How to read a table. Setting a property gives a new object."""

    class_name = "ImportOptions"

    def __init__(self, settings: dict[str, Value]) -> None:
        self.settings = settings

    def properties(self) -> dict[str, Value]:
        return {"SelectedVariableNames": self.settings["VariableNames"]} | self.settings

    def set(self, name: str, value: Value) -> Value:
        return ImportOptions(self.settings | _settings([name, value]))


def _settings(args: Sequence[Value]) -> dict[str, Value]:
    if args and isinstance(args[0], ImportOptions):
        return args[0].settings | _settings(args[1:])
    given = options(args, **dict.fromkeys(_NAMES))
    given = {
        _OLD_NAMES.get(name, name): value for name, value in given.items() if value is not None
    }
    for name in given.keys() & _IMPLIED.keys():
        choice(given[name], *_IMPLIED[name].split())
    if "Format" in given:
        letters = re.findall(r"%[\d.]*([^\d.])", to_text(given.pop("Format")))
        given["VariableTypes"] = cell(
            _FORMAT_TYPES[choice(letter, *_FORMAT_TYPES)] for letter in letters
        )
    return given


def _passed(settings: dict[str, Value]) -> list[Value]:
    """The name-value pairs for matclust's readers."""
    given = {name: settings[name] for name in _PASSED if name in settings}
    if type(given.get("Delimiter")) is Cell or not is_text(given.get("Delimiter", "")):
        given["Delimiter"] = to_texts(given["Delimiter"])[0]
    if "DataRange" in settings:
        given |= {"Range": settings["DataRange"], "ReadVariableNames": False}
    if "DataLines" in settings:
        given |= {
            "NumHeaderLines": float(flat(settings["DataLines"])[0] - 1),
            "ReadVariableNames": False,
        }
    return [part for pair in given.items() for part in pair]


def _converted(items: Value, kind: str, session: Session) -> Value:
    if kind == class_of(items) or (kind == "char" and type(items) is Cell):
        return items
    if kind in ("char", "string", "categorical", "datetime"):
        if class_of(items) == "double" and kind != "categorical":
            items = cell((f"{x:.15g}" if x == x else "" for x in flat(items)), (-1, 1))
        return session.call("cellstr" if kind == "char" else kind, items)[0]
    numbers = session.call("str2double", items)[0] if type(items) is Cell else items
    return session.call(choice(kind, *DTYPES), numbers)[0]


def _read(name: Value, settings: dict[str, Value], session: Session, quiet: bool = False) -> Table:
    path = str(readable(session, name, TABLE_FILES))
    table = call("readtable", [path, *_passed(settings)], 1)[0]
    titles, columns = list(table.columns), list(table.columns.values())
    rule = "preserve" if is_true(settings.get("PreserveVariableNames", False)) else "modify"
    names, properties = titles, {}
    if "VariableNames" in settings:
        names = [
            *to_texts(settings["VariableNames"]),
            *titles[len(to_texts(settings["VariableNames"])) :],
        ][: len(titles)]
    elif choice(settings.get("VariableNamingRule", rule), "modify", "preserve") == "modify":
        names = distinct_names(map(valid_name, titles))
        if names != titles:
            properties["VariableDescriptions"] = cell(titles)
        if names != titles and not quiet:
            session.warn(
                "MATLAB:table:ModifiedAndSavedVarnames",
                "The file's headers were changed into valid names; VariableDescriptions has the "
                "originals. To keep them, set 'VariableNamingRule' to 'preserve'.",
                "文件的列标题已改为有效的名称，原标题保存在 VariableDescriptions 中。"
                "要保留原标题，请将 'VariableNamingRule' 设为 'preserve'。",
            )
    kinds = to_texts(settings.get("VariableTypes", cell([])))
    as_text = choice(settings.get("TextType", "char"), "char", "string")
    for place, items in enumerate(columns):
        kind = (
            kinds[place]
            if place < len(kinds)
            else as_text
            if type(items) is Cell
            else class_of(items)
        )
        columns[place] = _converted(items, kind, session)
    table = Table(dict(zip(names, columns, strict=True)), table.height, table.row_names, properties)
    if len(lines := flat(settings.get("DataLines", 1.0))) == 2:
        table = take_rows(table, np.arange(int(min(table.height, lines[1] - lines[0] + 1))))
    if "SelectedVariableNames" in settings:
        table = select(table, variable_names(table, settings["SelectedVariableNames"]))
    return table


def readtable(name: Value, *args: Value, session: Session) -> Table:
    return _read(name, _settings(args), session)


def readmatrix(name: Value, *args: Value, session: Session) -> Value:
    if args and isinstance(args[0], ImportOptions):
        columns = readtable(name, *args, session=session).columns.values()
        return concatenate([_converted(items, "double", session) for items in columns], 1)
    return call("readmatrix", [str(readable(session, name, TABLE_FILES)), *args], 1)


def detectImportOptions(name: Value, *args: Value, session: Session) -> ImportOptions:
    settings = _settings(args)
    table = _read(name, settings, session, quiet=True)
    kinds = (class_of(items).replace("cell", "char") for items in table.columns.values())
    return ImportOptions(
        settings | {"VariableNames": cell(table.columns), "VariableTypes": cell(kinds)}
    )


def _new_options(*args: Value) -> ImportOptions:
    settings = _settings(args)
    count = to_int(settings.get("NumVariables", 1.0))
    names = cell(f"Var{k + 1}" for k in range(count))
    return ImportOptions(
        {"VariableNames": names, "VariableTypes": cell(["char"] * count)} | settings
    )


def _chosen(opts: ImportOptions, which: Value) -> list[str]:
    return variable_names(Table(dict.fromkeys(to_texts(opts.get("VariableNames"))), 0), which)


def setvartype(opts: ImportOptions, *args: Value) -> Value:
    chosen, wanted = _chosen(opts, args[0] if len(args) > 1 else None), to_texts(args[-1])
    kinds = dict(zip(_chosen(opts, None), to_texts(opts.get("VariableTypes")), strict=True))
    kinds |= zip(chosen, wanted * len(chosen), strict=False)
    return opts.set("VariableTypes", cell(kinds.values()))


def setvaropts(opts: ImportOptions, *args: Value) -> Value:
    """The Import Tool writes the two rules, at values that change nothing here."""
    which, pairs = (args[0], args[1:]) if len(args) % 2 else (None, args)
    given = options(pairs, Type=None, WhitespaceRule="trim", EmptyFieldRule="auto")
    choice(given["EmptyFieldRule"], "auto", "missing")
    return (
        opts
        if given["Type"] is None
        else setvartype(opts, cell(_chosen(opts, which)), given["Type"])
    )


def readvars(name: Value, *args: Value, session: Session) -> tuple[Value, ...]:
    return tuple(_read(name, _settings(args), session, quiet=True).columns.values())


def preview(name: Value, opts: Value, *, session: Session) -> Table:
    table = readtable(name, opts, session=session)
    return take_rows(table, np.arange(min(table.height, 8)))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "delimitedTextImportOptions": _new_options,
    "spreadsheetImportOptions": _new_options,
}
