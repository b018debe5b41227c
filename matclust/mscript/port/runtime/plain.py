"""The runner's values in the plain forms that a port holds, and back. See `matclust.matlab`."""

from __future__ import annotations

import atexit
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas
from matclust.mscript import values as v
from matclust.mscript.errors import ScriptError
from matclust.mscript.evaluator.functions import Builtin
from matclust.mscript.library import bridge
from matclust.mscript.port.kinds import fits_data_frame
from matclust.mscript.session import Session

# The outputs, counted from 0, that are positions or counts, and so come back as integers.
WHOLE_OUTPUTS = {
    "find": (0, 1),
    **dict.fromkeys(["ind2sub", "size"], (0, 1, 2, 3)),
    **dict.fromkeys(["sub2ind", "numel", "length", "ndims", "nnz", "height", "width"], (0,)),
    "convhull": (0,),
    **dict.fromkeys(["sort", "sortrows", "max", "min", "maxk", "mink", "ismember"], (1,)),
    **dict.fromkeys(["unique", "intersect", "union", "setdiff"], (1, 2)),
}


class _StandardOutput:
    """Whatever standard output is at the time."""

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stdout, name)


def session() -> Session:
    """The open files, figures and settings that the functions of `matclust.matlab` share."""
    return _session_of(sys.modules["__main__"])


@lru_cache(maxsize=1)
def _session_of(program: ModuleType) -> Session:
    """Each program that a check runs in this process starts afresh."""
    file = getattr(program, "__file__", None)
    new = Session(Path(file) if file else None, stdout=_StandardOutput())  # type: ignore[arg-type]
    if program.__loader__:  # A checked program has none, and must write no file once it is over.
        atexit.register(new.cleanup.close)
    return new


class CharRows(list):
    """Texts that stand for the rows of a char array, where a plain list would be a cell array."""


class Callback(v.Function):
    """A Python function as a function handle."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.name = function, getattr(function, "__name__", "function")

    def call(self, args: Sequence[v.Value], nargout: int) -> Sequence[v.Value]:
        result = self.function(*map(to_plain, args))
        results = result if type(result) is tuple else () if result is None else (result,)
        return [from_plain(each) for each in results[: max(nargout, 1)]]


def to_plain(value: v.Value, keepdims: bool = False) -> Any:
    """A value as a port holds it. With `keepdims`, arrays and numbers have two dimensions."""
    if type(value) in (float, bool):
        return np.array([[value]]) if keepdims else value
    if v.is_text(value):
        return v.to_text(value)
    if v.is_char(value):
        return CharRows(v.char_rows(value))
    if type(value) is dict:
        return {name: to_plain(item) for name, item in value.items()}
    if isinstance(value, Callback):
        return value.function
    if type(value) is v.Categorical and value.data.shape[1:] != (1,):
        return value  # In pandas, only a column can be categorical.
    if type(value) is v.Table:
        return _data_frame(value) if fits_data_frame(value) else value
    if isinstance(value, (v.Categorical, bridge.Model)):
        return bridge.to_python(value)
    if isinstance(value, v.Object):
        return value  # Unwrapped, it would come back as another class.
    if isinstance(value, v.Function):
        return lambda *args: to_plain(value(*map(from_plain, args)))
    if type(value) is v.Strings:
        array = np.array(v.to_texts(value), dtype=str).reshape(value.data.shape, order="F")
    elif isinstance(value, v.Boxed):
        array = v.objects(map(to_plain, value.items()), value.data.shape)
    else:
        array = value if value.flags.owndata and value.flags.writeable else value.copy("K")
    if keepdims or array.ndim > 2 or not (1 in array.shape or array.shape == (0, 0)):
        return array
    return array.flat[0] if array.size == 1 and array.dtype != object else array.ravel()


def _data_frame(table: v.Table) -> Any:
    """Strings get pandas' "string" type, which tells them from a cell array of text."""
    import pandas as pd

    frame = bridge.to_python(table)
    for name, column in table.columns.items():
        if type(column) is v.Strings:
            frame[name] = pd.array(column.items(), dtype="string")
    if table.properties:
        frame.attrs["Properties"] = table.properties
    return frame


def _table(frame: Any) -> v.Table:
    strings = [name for name, dtype in frame.dtypes.items() if str(dtype) == "string"]
    table = bridge.from_python(frame.fillna(dict.fromkeys(strings, "")))
    for name in strings:
        table.columns[str(name)] = v.strings(frame[name].to_numpy(object, na_value=None), (-1, 1))
    table.properties = frame.attrs.get("Properties", {})
    return table


def from_plain(value: Any) -> v.Value:
    """A port's value as the runner takes it."""
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, (float, int, np.int64)):
        return float(value)
    if value is None:
        return v.EMPTY
    if isinstance(value, (v.Object, v.Function, v.Boxed, v.Table)):
        return value
    if isinstance(value, CharRows):
        return v.char_matrix(value)
    if isinstance(value, (list, tuple, range)):
        if not len(value):
            return v.EMPTY
        is_numbers = all(isinstance(item, (int, float, np.number, np.bool_)) for item in value)
        return from_plain(np.array([value])) if is_numbers else v.cell(map(from_plain, value))
    if isinstance(value, dict):
        return {name: from_plain(item) for name, item in value.items()}
    if isinstance(value, np.ndarray):
        return _from_array(value)
    if isinstance(value, Exception):
        if not isinstance(value, ScriptError):
            value = ScriptError(getattr(value, "identifier", ""), str(value))
        return session().caught(value)
    if is_pandas(value, "DataFrame"):
        return _table(value)
    if name := getattr(value, "matlab_name", None):
        return session().function(name)
    if callable(value):
        return Callback(value)
    return bridge.from_python(str(value) if isinstance(value, (str, Path)) else value)


def _from_array(array: np.ndarray) -> v.Value:
    if array.ndim < 2:
        array = array.reshape((-1, 1) if array.size else (0, 0))
    if array.dtype.kind in "UT":
        return v.Strings(array.astype(object))
    if array.dtype != object:
        # A view, so that `to_plain` copies it if it comes back.
        return v.normal(array.astype(float) if array.dtype == np.int64 else array.view())
    items = [from_plain(item) for item in array.ravel(order="F")]
    if items and all(type(item) is dict and item.keys() == items[0].keys() for item in items):
        return v.normal(v.StructArray(v.objects(items, array.shape), tuple(items[0])))
    return v.cell(items, array.shape)


def copied(value: Any) -> Any:
    """A copy of a struct or cell array and of all that it holds, in which no two parts are one."""
    if isinstance(value, dict):
        return {name: copied(item) for name, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype == object:
        return v.objects(map(copied, value.ravel("F")), value.shape)
    return value.copy() if isinstance(value, np.ndarray) or hasattr(value, "iloc") else value


def called(function: v.Function | Callable[..., Any], args: Sequence[Any], nargout: int) -> Any:
    """The outputs, as the runner holds them, of one of its functions on a port's values."""
    if not isinstance(function, v.Function):
        function = Builtin(function.__name__, function, None)
    with np.errstate(all="ignore"):
        return function.call([from_plain(arg) for arg in args], nargout)
