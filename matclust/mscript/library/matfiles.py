"""load and save."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.library._args import choice, matrix
from matclust.mscript.library.bridge import call, from_python, to_python
from matclust.mscript.library.paths import locate, readable, writable
from matclust.mscript.session import Session
from matclust.mscript.values import (
    Boxed,
    Categorical,
    Cell,
    Function,
    Object,
    Strings,
    StructArray,
    Table,
    Value,
    cell,
    char_matrix,
    class_of,
    elements,
    normal,
    objects,
    to_text,
)

_FLAGS = """-mat -ascii -double -tabs -append -struct -regexp -v6 -v7 -v7.3
    -nocompression""".split()


def _loaded(stored: Any) -> Value:
    """A MAT-file's variable as a value."""
    if isinstance(stored, (Boxed, Table)):
        return stored
    if isinstance(stored, dict):
        return {name: _loaded(item) for name, item in dict.items(stored)}
    if not isinstance(stored, np.ndarray) or stored.dtype.kind in "Mm":
        return from_python(stored)
    if stored.dtype != object:
        return normal(stored)
    if stored.ndim == 1:
        return char_matrix(stored.tolist())
    items = [_loaded(item) for item in stored.ravel(order="F")]
    if items and stored.dtype.metadata:
        return StructArray(objects(items, stored.shape), tuple(items[0]))
    return cell(items, stored.shape)


def _string(properties: dict[str, Any]) -> Strings:
    from matclust.io._mat.classes import CONVERTERS

    return Strings(np.array(CONVERTERS["string"](properties), object, ndmin=2))


def _categorical(properties: dict[str, Any]) -> Categorical:
    from matclust.io._mat import classes

    stored = classes.Categorical(properties)
    return Categorical(stored.codes, tuple(stored.names), stored.ordered)


def _table(properties: dict[str, Any]) -> Table:
    columns = zip(properties["varnames"].flat, map(_loaded, properties["data"].flat), strict=True)
    row_names = tuple(np.ravel(properties.get("rownames", ())).tolist())
    return Table(dict(columns), int(properties["nrows"].item()), row_names)


_CONVERTERS = {"string": _string, "categorical": _categorical, "table": _table}


def read_variables(path: Path, session: Session | None = None) -> dict[str, Value]:
    """The variables of a MAT-file."""
    from matclust.io._matfile import Unreadable, read_workspace

    variables = {}
    for name, stored in read_workspace(path, None, _CONVERTERS).items():
        if not isinstance(stored, Unreadable):
            variables[name] = _loaded(stored)
        elif session:
            session.notice(
                f"{name} in {path.name} was not loaded: it is a {stored.what}.",
                f"{path.name} 中的 {name} 未载入：无法读取 {stored.what}。",
            )
    return variables


def _stored(value: Value) -> Any:
    """A value as the MAT-file writer takes it. An object is stored as a struct."""
    from matclust.io._mat import classes
    from matclust.io._mat.values import Opaque

    kind = type(value)
    if kind is dict:
        return {name: _stored(item) for name, item in value.items()}
    if kind is Cell:
        return objects(map(_stored, value.items()), value.data.shape)
    if kind is StructArray:
        records = np.empty(value.data.shape, [(name, object) for name in value.fields])
        for name in value.fields:
            records[name] = objects((_stored(x[name]) for x in value.items()), records.shape)
        return records
    if kind is Strings:
        return classes.from_texts(value.data)
    if kind is Categorical:
        codes = value.data.astype(np.min_scalar_type(len(value.categories) + 1))
        flags = dict.fromkeys(["isProtected", "isOrdinal"], elements(value.ordinal))
        names = objects(value.categories, (-1, 1))
        return Opaque("categorical", {"categoryNames": names, "codes": codes, **flags})
    if kind is Table:
        outline = Table(dict.fromkeys(value.columns, 0.0), value.height, value.row_names)
        fields = classes.from_frame(to_python(outline), lambda column: column).data
        return Opaque("table", fields | {"data": objects(map(_stored, value.columns.values()))})
    if class_of(value) in ("datetime", "duration"):
        return classes.from_times(value.wrapped)
    if isinstance(value, (Object, Function)):
        return value.name if isinstance(value, Function) else _stored(value.properties())
    return value if kind is str else elements(value)


def write_variables(path: Path, variables: Mapping[str, Value], version: str = "v7") -> None:
    """Write variables as a MAT-file."""
    from matclust.io._matfile import write_stored

    write_stored(path, _stored(dict(variables)), version)


def _arguments(args: Sequence[Value]) -> tuple[list[str], set[str]]:
    words = [to_text(arg) for arg in args]
    flags = {choice(word, *_FLAGS) for word in words if word.startswith("-")}
    return [word for word in words if not word.startswith("-")], flags


def _matching(
    variables: Mapping[str, Value], patterns: Sequence[str], flags: set[str]
) -> tuple[dict[str, Value], list[str]]:
    """The variables that patterns name, and the patterns that name none."""

    def fits(name: str, pattern: str) -> bool:
        return bool(re.search(pattern, name)) if "-regexp" in flags else fnmatchcase(name, pattern)

    if not patterns:
        return dict(variables), []
    found = {
        name: variables[name] for pattern in patterns for name in variables if fits(name, pattern)
    }
    return found, [
        pattern for pattern in patterns if not any(fits(name, pattern) for name in found)
    ]


def _text_matrix(path: Path) -> Value:
    """Plain numbers are read here, since that is quick; anything else by matclust's `load`."""
    lines = re.sub(rb"%[^\r\n]*", b"", path.read_bytes()).splitlines()
    try:
        # With both commas and another separator, the commas may be decimal marks.
        comma = not any(
            re.search(rb"\d,\d", line) and re.search(rb";|\d\s+[-\d]", line) for line in lines[:100]
        )
        rows = [
            line.replace(b",", b" ").split() if comma and b",," not in line else line.split()
            for line in lines
        ]
        numbers = np.array([[float(field) for field in row] for row in rows if row])
        if numbers.size:
            return normal(numbers)
    except ValueError:
        pass
    return call("load", [str(path)], 1)[0]


def load(*args: Value, nargout: int, session: Session) -> Value:
    words, flags = _arguments(args)
    name, *patterns = words or ["matlab.mat"]
    result = None
    if name in ("fisheriris", "fisheriris.mat") and not locate(session, name, [".mat"]):
        from matclust.datasets import fisheriris

        meas, species = fisheriris()
        variables = {"meas": meas, "species": from_python(species)}
    else:
        path = readable(session, name, [".mat"], "MATLAB:load:couldNotReadFile")
        with path.open("rb") as file:
            is_mat = file.read(6) == b"MATLAB" or path.suffix.lower() == ".mat" or "-mat" in flags
        if is_mat and "-ascii" not in flags:
            variables = read_variables(path, session)
        else:
            stem = re.sub(r"\W", "_", path.stem, flags=re.A)
            result, patterns = _text_matrix(path), []
            variables = {stem if stem[:1].isalpha() else "X" + stem: result}
    variables, absent = _matching(variables, patterns, flags)
    for pattern in absent:
        session.warn(
            "MATLAB:load:variableNotFound",
            f"Variable '{pattern}' not found.",
            f"未找到变量 '{pattern}'。",
        )
    if nargout:
        return variables if result is None else result
    session.frame.assign(variables)
    return None


def save(*args: Value, session: Session) -> None:
    words, flags = _arguments(args)
    name, *patterns = words or ["matlab.mat"]
    source = session.frame.visible()
    if "-struct" in flags:
        source = source[patterns.pop(0)]
    variables, absent = _matching(source, patterns, flags)
    if absent:
        raise ScriptError(
            "MATLAB:save:variableNotFound",
            f"There is no variable '{absent[0]}' to save.",
            f"未找到要保存的变量 '{absent[0]}'。",
        )
    if "-ascii" in flags:
        from matclust.mscript.library.writing import save_text

        form = "{:25.16e}" if "-double" in flags else "{:16.7e}"
        if "-tabs" in flags:
            form += "\t"
        rows = [row for value in variables.values() for row in matrix(value).tolist()]
        text = "".join("".join(map(form.format, row)) + "\n" for row in rows)
        save_text(
            session, name, text.replace("nan", "NaN").replace("inf", "Inf"), "-append" in flags
        )
        return
    path = writable(session, name if Path(name).suffix else name + ".mat")
    if "-append" in flags and path.exists():
        variables = read_variables(path) | variables
    for title, value in variables.items():
        if isinstance(value, (Object, Function)) and class_of(value) not in (
            "datetime",
            "duration",
        ):
            session.notice(
                f"{title}, a {class_of(value)}, is saved only as plain data.",
                f"{title}（{class_of(value)}）仅以普通数据的形式保存。",
            )
    write_variables(path, variables, "v7.3" if "-v7.3" in flags else "v7")
