"""matclust's own functions: clustering, distances, projections and sampling."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from datetime import date
from functools import partial
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

import matclust
from matclust.mscript.library._args import is_row, is_vector
from matclust.mscript.library._objects import Record
from matclust.mscript.session import Session
from matclust.mscript.text import codes_in, with_categories
from matclust.mscript.values import (
    EMPTY,
    Categorical,
    Cell,
    Function,
    Object,
    Strings,
    StructArray,
    Table,
    Value,
    cell,
    is_cellstr,
    is_char,
    is_text,
    normal,
    objects,
    shape_of,
    to_text,
    to_texts,
)

# How each output lies if Python gives it in one dimension: as a row (r), a column (c), or as the
# first argument does (x). Any further outputs are columns.
SHAPES = {
    **dict.fromkeys(
        """addK cluster clusterdata cmdscale compact confusionmat corr corrcoef
            crosstab dbscan evalclusters fcmOptions fitgmdist gmdistribution
            gmdistribution.fit grp2idx grpstats increaseB inconsistent ismetric
            kldiv kmeans kmedoids knnsearch linkage mahal mapminmax members pcacov
            posterior rangesearch spectralcluster statget statset tabulate vdm""".split(),
        "c",
    ),
    **dict.fromkeys(
        ["mvnrnd", "normrnd", "optimalleaforder", "pdist", "squareform", "unifrnd"],
        "r",
    ),
    **dict.fromkeys(["pdist2", "cophenet", "subclust"], "rr"),
    **dict.fromkeys(["zscore", "normalize"], "xrr"),
    **dict.fromkeys(["pca", "princomp"], "cccccr"),
    "fcm": "rrcr",
    "mdscale": "ccr",
    "tsne": "c",
    "randsample": "x",
    "datasample": "xr",
}
_PRINTING = ("tabulate", "members")  # With no output, these print.
_COLUMN_PROPERTIES = ("OptimalY", "Missing")


class Model(Object):
    """One of matclust's result objects, such as a fitted mixture. `wrapped` is the object."""

    def __init__(self, wrapped: Any) -> None:
        self.wrapped = wrapped
        self.class_name = type(wrapped).__name__

    def _names(self) -> list[str]:
        return [name for name in dir(self.wrapped) if not name.startswith("_")]

    def _is_method(self, name: str) -> bool:
        return callable(getattr(type(self.wrapped), name, None))

    def get(self, name: str) -> Value:
        if name not in self._names() or self._is_method(name):
            return super().get(name)
        return from_python(getattr(self.wrapped, name), "c" if name in _COLUMN_PROPERTIES else "r")

    def set(self, name: str, value: Value) -> Value:
        if not self.class_name.endswith("Options") or name not in self.properties():
            raise self.cannot(f".{name} = ...")
        changed = copy(self.wrapped)
        setattr(changed, name, to_python(value))
        return Model(changed)

    def properties(self) -> dict[str, Value]:
        return {name: self.get(name) for name in self._names() if not self._is_method(name)}

    def method(self, name: str) -> Callable[..., Any] | None:
        is_function = name in SHAPES or name in ("pdf", "random")
        return (
            FUNCTIONS.get(name, partial(_bridged, name))
            if is_function and self._is_method(name)
            else None
        )

    def display(self, session: Session) -> list[str]:
        return repr(self.wrapped).splitlines()


def to_python(value: Value) -> Any:
    """A value as matclust's functions take it."""
    kind = type(value)
    if kind in (float, bool, str):
        return value
    if is_text(value):
        return to_text(value)
    if is_char(value):
        return to_texts(value)
    if kind is Strings or (kind is Cell and value.data.size and is_cellstr(value)):
        texts = to_texts(value)
        return texts if is_vector(value) else objects(texts, value.data.shape)
    if kind in (Cell, StructArray):
        items = [to_python(item) for item in value.items()]
        return items if is_vector(value) or not items else objects(items, value.data.shape)
    if kind is dict:
        return {name: to_python(item) for name, item in value.items()}
    if kind is Categorical:
        import pandas as pd

        codes = value.data.ravel(order="F").astype(int) - 1
        return pd.Categorical.from_codes(codes, list(value.categories), value.ordinal)
    if kind is Table:
        return _frame(value)
    if isinstance(value, Function):
        return _Callback(value)
    if isinstance(value, Object):
        return getattr(value, "wrapped", value)
    return value


class _Callback:
    """A function handle that Python can call."""

    def __init__(self, handle: Function) -> None:
        self.handle, self.__name__ = handle, handle.name

    def __call__(self, *args: Any) -> Any:
        # Copies, since the script may keep them, and the caller may use its buffers again.
        return to_python(self.handle(*(from_python(copy(arg)) for arg in args)))


def _frame(table: Table) -> Any:
    """A DataFrame, in which a variable of several columns becomes name_1, name_2 and so on."""
    import pandas as pd

    from matclust.mscript.library.tables import splitvars

    columns = {}
    for name, items in splitvars(table).columns.items():
        values = to_python(items)
        columns[name] = values.ravel() if type(values) is np.ndarray else values
    return pd.DataFrame(columns, index=list(table.row_names) or range(table.height))


def from_python(result: Any, lie: str = "c") -> Value:
    """One of matclust's results as a value. A 1-D array is a row if `lie` is "r"."""
    shape = (1, -1) if lie == "r" else (-1, 1)
    if result is None:
        return EMPTY
    if isinstance(result, (float, bool, int, str, complex)):
        return normal(result)
    if isinstance(result, (np.ndarray, np.generic)):
        array = np.asarray(result)
        array = array.reshape(shape if array.size else (0, 0)) if array.ndim < 2 else array
        if array.dtype.kind in "OUT":
            cells = array.ravel(order="F").tolist()
            return cell((x if type(x) is str else from_python(x, "r") for x in cells), array.shape)
        if array.dtype.kind in "Mm":
            from matclust.mscript.library.dates import from_numpy

            return from_numpy(array)
        return normal(array.astype(float) if array.dtype == np.int64 else array)
    if isinstance(result, date):
        return from_python(np.datetime64(result))
    if isinstance(result, SimpleNamespace) or hasattr(result, "_asdict"):
        result = vars(result) if isinstance(result, SimpleNamespace) else result._asdict()
    if isinstance(result, dict) and all(isinstance(key, str) for key in result):
        return {name: from_python(item, lie) for name, item in dict.items(result)}
    if isinstance(result, (list, tuple, Mapping)):
        items = result.values() if isinstance(result, Mapping) else result
        return cell((from_python(item, "c" if lie == "r" else "r") for item in items), shape)
    if isinstance(result, _Callback):
        return result.handle
    return _from_pandas(result) if hasattr(result, "to_numpy") else Model(result)


def _from_pandas(result: Any) -> Value:
    if result.ndim == 1:
        return from_column(result)
    columns = {str(name): from_column(series) for name, series in result.items()}
    names = () if result.index.dtype.kind == "i" else tuple(map(str, result.index))
    return Table(columns, len(result), names)


def from_column(result: Any) -> Value:
    """A 1-D array, of NumPy's or of pandas's, as a table's variable."""
    if isinstance(result, np.ndarray):
        return from_python(result[:, None])
    values = getattr(result, "array", result)
    if values.dtype.name == "category":
        codes = values.codes.astype(np.intp)[:, None] + 1
        return Categorical(codes, tuple(map(str, values.categories)), bool(values.ordered))
    return from_python(values.to_numpy()[:, None])


def _output(result: Any, lie: str) -> Value:
    if type(result) is np.ndarray and result.shape == (0,) and lie == "r":
        result = result[None]
    return result if lie == "-" else from_python(result, lie)


def call(
    name: str,
    args: Sequence[Value],
    nargout: int,
    shapes: str = "",
    **keywords: Any,
) -> tuple[Value, ...]:
    """The outputs of the function `name`. `shapes` is as in `SHAPES`; "-" leaves one in Python."""
    results = attrgetter(name)(matclust)(*map(to_python, args), nargout=nargout, **keywords)
    results = () if nargout == 0 else (results,) if nargout == 1 else results
    first = "r" if args and is_row(args[0]) and shape_of(args[0]) != (1, 1) else "c"
    lies = shapes.replace(" ", "").replace("x", first).ljust(nargout, "c")
    pairs = zip(results, lies, strict=False)
    return tuple(_output(result, lie) for result, lie in pairs)


def _bridged(name: str, *args: Value, nargout: int = 1) -> Value:
    silent = name in _PRINTING
    return call(name, args, nargout if silent else max(nargout, 1), SHAPES.get(name, "")) or None


def save_workspace(path: str | Path, variables: Mapping[str, Value]) -> None:
    """Write a script's variables as a MAT-file."""
    from matclust.mscript.library.matfiles import write_variables

    write_variables(Path(path), variables)


def ties(*args: Value) -> Value:
    return from_python(matclust.ties(*map(to_python, args)))


def grpstats(*args: Value, nargout: int = 1, session: Session | None = None) -> Value:
    if len(args) == 3 and type(args[2]) is float and session:
        from matclust.mscript.graphics.clustering import plot_group_means

        plot_group_means(args[0], args[1], args[2], session)
        args = args[:2]
    return _bridged("grpstats", *args, nargout=nargout)


def _with_levels(name: str, place: int, *args: Value, nargout: int = 1) -> Value:
    """The output at `place` lists the groups, in the class in which they were given."""
    results = list(_bridged(name, *args, nargout=nargout))
    if len(results) > place and type(args[0]) is Strings:
        results[place] = Strings(results[place].data)
    elif len(results) > place and type(args[0]) is Categorical:
        levels = with_categories(args[0], [results[place]])
        results[place] = levels.like(codes_in(levels, results[place]))
    return tuple(results)


class Searcher(Record):
    """Points to search among. matclust chooses its own way to do that."""

    def __init__(self, class_name: str, x: Value, *args: Value) -> None:
        self.class_name, self.x, self.args = class_name, x, args

    def properties(self) -> dict[str, Value]:
        return {"X": self.x}

    def method(self, name: str) -> Callable[..., Any] | None:
        if name not in ("knnsearch", "rangesearch"):
            return None
        return lambda _, *args, nargout: _bridged(name, self.x, *args, *self.args, nargout=nargout)


FUNCTIONS: dict[str, Callable[..., Any]] = {name: partial(_bridged, name) for name in SHAPES}
FUNCTIONS |= {name: partial(Searcher, name) for name in ("KDTreeSearcher", "ExhaustiveSearcher")}
FUNCTIONS["createns"] = FUNCTIONS["KDTreeSearcher"]
FUNCTIONS["grpstats"] = grpstats
FUNCTIONS["grp2idx"] = partial(_with_levels, "grp2idx", 2)
FUNCTIONS["confusionmat"] = partial(_with_levels, "confusionmat", 1)
FUNCTIONS |= {
    f"mapminmax.{way}": partial(_bridged, "mapminmax", way) for way in ("apply", "reverse")
}
