"""The dataset array, which came before tables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from matclust.mscript import tables
from matclust.mscript.library._args import choice, method_only, options, split_options
from matclust.mscript.library.tables import array2table, table
from matclust.mscript.session import Session
from matclust.mscript.values import Object, Table, Value, cell, shape_of, to_text

_NEW_NAMES = {
    "VarNames": "VariableNames",
    "ObsNames": "RowNames",
    "ReadVarNames": "ReadVariableNames",
    "ReadObsNames": "ReadRowNames",
    **{name: name for name in ("Delimiter", "HeaderLines", "Sheet", "Range", "TreatAsEmpty")},
}


class Dataset(Object):
    """A table that can be read, under the older names of its properties."""

    class_name = "dataset"

    def __init__(self, rows: Table) -> None:
        self.rows, self.shape = rows, shape_of(rows)

    def properties(self) -> dict[str, Value]:
        return {"VarNames": cell(self.rows.columns), "ObsNames": tables.get(self.rows, "Row")}

    def get(self, name: str) -> Value:
        return self.properties() if name == "Properties" else tables.get(self.rows, name)

    def index(self, subscripts: Sequence[Value]) -> Value:
        return Dataset(tables.index(self.rows, subscripts))

    def method(self, name: str) -> Callable[..., Any] | None:
        return _METHODS.get(name)

    def display(self, session: Session) -> list[str]:
        from matclust.mscript.display import disp_text

        return disp_text(self.rows, session).rstrip("\n").splitlines()


def _renamed(given: dict[str, Value]) -> list[Value]:
    return [
        x for name, value in given.items() if value is not None for x in (_NEW_NAMES[name], value)
    ]


def dataset(*args: Value, session: Session) -> Dataset:
    columns, given = split_options(args, File=None, XLSFile=None, **dict.fromkeys(_NEW_NAMES))
    files = [name for name in (given.pop("File"), given.pop("XLSFile")) if name is not None]
    if files:
        return Dataset(session.call("readtable", to_text(files[0]), *_renamed(given))[0])
    return Dataset(table(*columns, *_renamed(given)))


def mat2dataset(x: Value, *args: Value) -> Dataset:
    return Dataset(array2table(x, *_renamed(options(args, VarNames=None, ObsNames=None))))


_METHODS: dict[str, Callable[..., Any]] = {
    "double": lambda x: tables.contents(x.rows),
    "get": lambda x, name: x.properties()[choice(name, "VarNames", "ObsNames")],
    "dataset2table": lambda x: x.rows,
}

FUNCTIONS = method_only("dataset", {"dataset2table": _METHODS["dataset2table"]})
