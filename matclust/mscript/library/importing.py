"""readtable, readmatrix, and their import options."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from matclust.io.readtable import read_variables
from matclust.mscript.concat import concatenate
from matclust.mscript.library._args import choice, flat, options, take_rows
from matclust.mscript.library._objects import Record
from matclust.mscript.library.bridge import call, from_column, to_python
from matclust.mscript.library.cleaning import fillmissing, rmmissing, standardizeMissing
from matclust.mscript.library.conversion import str2double
from matclust.mscript.library.paths import readable
from matclust.mscript.library.reading import TABLE_FILES
from matclust.mscript.library.scanning import REAL
from matclust.mscript.library.tables import ruled_names, select, variable_names
from matclust.mscript.library.text import cellstr, map_text, strrep
from matclust.mscript.session import Session
from matclust.mscript.values import (
    DTYPES,
    Cell,
    Table,
    Value,
    cell,
    class_of,
    is_numeric,
    is_text,
    is_true,
    normal,
    strings,
    to_int,
    to_text,
    to_texts,
)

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
    VariableNamesLine VariableNamesRange ExtraColumnsRule MissingRule EmptyValue""".split()
# The readers do as these ask in any case.
_IMPLIED = {
    "EmptyLineRule": "read skip",
    "ConsecutiveDelimitersRule": "join split",
    "LeadingDelimitersRule": "ignore keep",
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
    "D": "datetime",
}


@dataclass(eq=False)
class ImportOptions(Record):
    """How to read a table. Setting a property gives a new object."""

    settings: dict[str, Value]
    detected: dict[str, Value]  # What was found in a file, or is usual. Settings override it.
    by_variable: dict[int, dict[str, Value]] = field(default_factory=dict)  # From `setvaropts`.
    class_name = "ImportOptions"

    def properties(self) -> dict[str, Value]:
        known = self.detected | self.settings
        return {"SelectedVariableNames": known["VariableNames"]} | known

    def set(self, name: str, value: Value) -> Value:
        return replace(self, settings=self.settings | _settings([name, value]))

    def places(self, which: Value) -> list[int]:
        """The places of some variables, from 0."""
        names = to_texts(self.get("VariableNames"))
        return [*map(names.index, variable_names(Table(dict.fromkeys(names), 0), which))]


def _settings(args: Sequence[Value]) -> dict[str, Value]:
    given = options(args, **dict.fromkeys(_NAMES))
    given = {
        _OLD_NAMES.get(name, name): value for name, value in given.items() if value is not None
    }
    for name in given.keys() & _IMPLIED.keys():
        choice(given[name], *_IMPLIED[name].split())
    return given


def _options(args: Sequence[Value]) -> ImportOptions:
    """Name-value pairs, which may follow an object."""
    if args and isinstance(args[0], ImportOptions):
        return replace(args[0], settings=args[0].settings | _settings(args[1:]))
    settings = _settings(args)
    fields = re.findall(r"%[\d.]*(?:{(.*?)})?([^\d.])", to_text(settings.get("Format", "")))
    kinds = cell(_FORMAT_TYPES.get(letter) or choice(letter) for _, letter in fields)
    dates = {place: {"InputFormat": form} for place, (form, _) in enumerate(fields) if form}
    return ImportOptions(settings, {"VariableTypes": kinds}, dates)


def _file_table(path: str, settings: dict[str, Value], **changes: Value) -> Table:
    """What matclust's own reader makes of a file."""
    given = {name: settings[name] for name in _PASSED if name in settings} | changes
    if not is_text(given.get("Delimiter", "")):
        given["Delimiter"] = to_texts(given["Delimiter"])[0]
    variables, row_names = read_variables(path, *map(to_python, itertools.chain(*given.items())))
    names = () if row_names is None else tuple(map(str, row_names))
    height = len(next(iter(variables.values()), names))
    return Table({title: from_column(items) for title, items in variables.items()}, height, names)


def _titles_and_rows(path: str, opts: ImportOptions) -> tuple[list[str], Table]:
    """The titles and the data may each have been given a place of their own."""
    settings, rows, titled = opts.settings, None, None
    if line := to_int(settings.get("VariableNamesLine", 0.0)):
        titled = _file_table(path, settings, NumHeaderLines=line - 1.0, ReadVariableNames=True)
    elif is_text(area := settings.get("VariableNamesRange", "")) and to_text(area):
        titled = _file_table(path, settings, Range=area, ReadVariableNames=True)
    if "DataRange" in settings:
        rows = _file_table(path, settings, Range=settings["DataRange"], ReadVariableNames=False)
    elif "DataLines" in settings:
        first, last = np.append(flat(settings["DataLines"]), np.inf)[:2].tolist()
        rows = _file_table(path, settings, NumHeaderLines=first - 1, ReadVariableNames=False)
        rows = take_rows(rows, np.arange(int(min(rows.height, last - first + 1))))
    if titled:
        return list(titled.columns), rows or titled
    if rows and "VariableNames" in opts.detected:
        return to_texts(opts.detected["VariableNames"]), rows
    rows = rows or _file_table(path, settings)
    return list(rows.columns), rows


def _numbers(texts: Cell, own: dict[str, Value]) -> Value:
    """Text as numbers, under a variable's own options."""
    for name, mark in (("ThousandsSeparator", ""), ("DecimalSeparator", ".")):
        texts = strrep(texts, own[name], mark) if name in own else texts
    if is_true(own.get("TrimNonNumeric", False)):
        texts = map_text(texts, lambda text: "".join(REAL.findall(text)[:1]))
    return normal(str2double(texts))


def _converted(items: Value, kind: str, own: dict[str, Value], session: Session) -> Value:
    """A variable in the class `kind`."""
    if "TreatAsMissing" in own:
        marks = cellstr(own["TreatAsMissing"])
        items = standardizeMissing(items, marks if type(items) is Cell else str2double(marks))
    if kind == "datetime" and type(items) is Cell and "InputFormat" in own:
        items = session.call(kind, items, "InputFormat", own["InputFormat"])[0]
    elif kind in ("char", "string", "categorical", "datetime"):
        if class_of(items) == "double" and kind != "categorical":
            items = cell((f"{x:.15g}" if x == x else "" for x in flat(items)), (-1, 1))
        if kind != class_of(items):
            items = session.call("cellstr" if kind == "char" else kind, items)[0]
        if kind == "string":
            items = strings((text or None for text in items.items()), (-1, 1))
    elif kind != class_of(items):
        numbers = _numbers(items, own) if type(items) is Cell else items
        items = session.call(choice(kind, *DTYPES), numbers)[0]
    return fillmissing(items, "constant", own["FillValue"])[0] if "FillValue" in own else items


def _read(name: Value, opts: ImportOptions, session: Session, quiet: bool = False) -> Table:
    titles, rows = _titles_and_rows(str(readable(session, name, TABLE_FILES)), opts)
    settings, properties = opts.detected | opts.settings, {}
    rule = "preserve" if is_true(settings.get("PreserveVariableNames", False)) else "modify"
    if "VariableNames" in opts.settings:
        names = to_texts(settings["VariableNames"])
    elif (names := ruled_names(titles, settings.get("VariableNamingRule", rule))) != titles:
        properties["VariableDescriptions"] = cell(titles)
        if not quiet:
            session.warn(
                "MATLAB:table:ModifiedAndSavedVarnames",
                "The file's headers were changed into valid names; VariableDescriptions has the "
                "originals. To keep them, set 'VariableNamingRule' to 'preserve'.",
                "文件的列标题已改为有效的名称，原标题保存在 VariableDescriptions 中。"
                "要保留原标题，请将 'VariableNamingRule' 设为 'preserve'。",
            )
    if choice(settings.get("ExtraColumnsRule", "addvars"), "addvars", "ignore") == "addvars":
        names = [*names, *(f"ExtraVar{k + 1}" for k in range(len(rows.columns) - len(names)))]
    kinds, columns = dict(enumerate(to_texts(settings.get("VariableTypes", cell([]))))), {}
    as_text = choice(settings.get("TextType", "char"), "char", "string")
    for place, (title, items) in enumerate(zip(names, rows.columns.values(), strict=False)):
        own = opts.by_variable.get(place, {})
        if "EmptyValue" in settings and is_numeric(items):
            own = own | {"FillValue": settings["EmptyValue"]}
        kind = kinds.get(place, as_text if type(items) is Cell else class_of(items))
        columns[title] = _converted(items, kind, own, session)
    table = Table(columns, rows.height, rows.row_names, properties)
    if "SelectedVariableNames" in settings:
        table = select(table, variable_names(table, settings["SelectedVariableNames"]))
    is_filled = choice(settings.get("MissingRule", "fill"), "fill", "omitrow") == "fill"
    return table if is_filled else rmmissing(table)[0]


def readtable(name: Value, *args: Value, session: Session) -> Table:
    return _read(name, _options(args), session)


def readmatrix(name: Value, *args: Value, session: Session) -> Value:
    if args and isinstance(args[0], ImportOptions):
        columns = readvars(name, *args, session=session)
        return concatenate([_converted(items, "double", {}, session) for items in columns], 1)
    return call("readmatrix", [str(readable(session, name, TABLE_FILES)), *args], 1)


def readvars(name: Value, *args: Value, session: Session) -> tuple[Value, ...]:
    return tuple(_read(name, _options(args), session, quiet=True).columns.values())


def preview(name: Value, opts: Value, *, session: Session) -> Table:
    table = readtable(name, opts, session=session)
    return take_rows(table, np.arange(min(table.height, 8)))


def detectImportOptions(name: Value, *args: Value, session: Session) -> ImportOptions:
    opts = _options(args)
    table = _read(name, opts, session, quiet=True)
    kinds = (class_of(items).replace("cell", "char") for items in table.columns.values())
    return replace(
        opts, detected={"VariableNames": cell(table.columns), "VariableTypes": cell(kinds)}
    )


def _new_options(*args: Value) -> ImportOptions:
    settings = _settings(args)
    count = to_int(settings.get("NumVariables", 1.0))
    names = cell(f"Var{k + 1}" for k in range(count))
    return ImportOptions(
        settings, {"VariableNames": names, "VariableTypes": cell(["char"] * count)}
    )


def setvartype(opts: ImportOptions, *args: Value) -> Value:
    chosen, wanted = opts.places(args[0] if len(args) > 1 else None), to_texts(args[-1])
    kinds = dict(enumerate(to_texts(opts.get("VariableTypes"))))
    kinds |= zip(chosen, wanted * len(chosen), strict=False)
    return opts.set("VariableTypes", cell(kinds.values()))


_VARIABLE_OPTIONS = """Type FillValue TreatAsMissing InputFormat TrimNonNumeric ThousandsSeparator
    DecimalSeparator WhitespaceRule EmptyFieldRule""".split()


def setvaropts(opts: ImportOptions, *args: Value, session: Session) -> Value:
    which, pairs = (args[0], args[1:]) if len(args) % 2 else (None, args)
    given = options(pairs, **dict.fromkeys(_VARIABLE_OPTIONS))
    given = {name: value for name, value in given.items() if value is not None}
    choice(given.get("EmptyFieldRule", "auto"), "auto", "missing")
    if choice(given.get("WhitespaceRule", "trim"), "trim", "preserve") == "preserve":
        session.notice("Text is read without its outer spaces.", "读入的文本不保留首尾空格。")
    changed = {place: opts.by_variable.get(place, {}) | given for place in opts.places(which)}
    # The reader takes one pair of separators for the whole file.
    marks = {name: value for name, value in given.items() if name.endswith("Separator")}
    opts = replace(opts, settings=opts.settings | marks, by_variable=opts.by_variable | changed)
    return setvartype(opts, which, given["Type"]) if "Type" in given else opts


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "delimitedTextImportOptions": _new_options,
    "spreadsheetImportOptions": _new_options,
}
