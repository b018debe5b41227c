"""MATLAB's functions that NumPy has no short equal of, for ports.

Every function that ``matclust run`` knows is here under its own name, with ``_`` in place of a dot
and after a name that is taken: ``matlab.containers_Map``, ``matlab.class_``, ``matlab.append_``.

Values are plain. Vectors are 1-D, text is a ``str``, a cell array is an object array, a struct is
a ``dict`` and a table is a DataFrame. Among arguments, a 1-D array is a column; ``x[np.newaxis]``
and a list are rows. The calling line decides the number of outputs, as for matclust's other
functions. ``keepdims=True`` keeps a result 2-D, and ``names=`` gives the names of the arguments,
for functions such as ``table`` that use them. ``variables=`` is the workspace, for ``save``.

Examples
--------
>>> from matclust import matlab
>>> matlab.int2str([1, 2, 10])
'1   2  10'
>>> [values, first] = matlab.unique([3, 1, 3])
>>> first
array([2, 1])
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from matclust._compat.outputs import outputs
from matclust.mscript import indexing, nesting, registry
from matclust.mscript import values as v
from matclust.mscript.evaluator import runtime
from matclust.mscript.port.runtime.charts import draw, fonts, new_axes, show
from matclust.mscript.port.runtime.growing import append, as_matrix, grow, grow_structs
from matclust.mscript.port.runtime.plain import (
    WHOLE_OUTPUTS,
    called,
    copied,
    from_plain,
    session,
    to_plain,
)

__all__ = [
    "append",
    "as_matrix",
    "as_row",
    "assign",
    "cell_array",
    "cells",
    "content",
    "contents",
    "copied",
    "draw",
    "echo",
    "field",
    "fields",
    "fonts",
    "grow",
    "grow_structs",
    "index",
    "is_true",
    "method",
    "new_axes",
    "rows",
    "show",
    "variables_in",
]
_MOST_OUTPUTS = 255
# Functions that only objects have.
_METHODS = ("predict", "random", "pdf", "keys", "values", "isKey", "remove", "training", "test")


@cache
def __getattr__(name: str) -> Callable[..., Any]:
    """One of the runner's functions, wrapped to take and give plain values."""
    spellings = (name, name.removesuffix("_"), name.replace("_", "."))
    own = next((spelling for spelling in spellings if spelling in registry.homes()), None)
    if own is None and name not in _METHODS:
        raise AttributeError(f"module 'matclust.matlab' has no attribute {name!r}")

    def function(
        *args: Any,
        nargout: int | None = None,
        keepdims: bool = False,
        names: Sequence[str] = (),
        variables: Mapping[str, Any] | None = None,
    ) -> Any:
        wanted = outputs(name, _MOST_OUTPUTS, nargout).count
        if variables is not None:  # What one `eval` sets, a later one may fetch.
            kept = session().frame.variables if name == "eval" else {}
            session().frame.variables = kept | from_plain(dict(variables))
        if names:
            session().naming([*names, *[""] * (len(args) - len(names))], *args)
        results = called(session().function(own or name), args, wanted)
        plain = [to_plain(result, keepdims) for result in results]
        for place, value in enumerate(plain):
            if place in WHOLE_OUTPUTS.get(name, ()):
                plain[place] = value.astype(int) if isinstance(value, np.ndarray) else int(value)
        return tuple(plain) if wanted > 1 else plain[0] if plain else None

    function.__name__, function.__doc__ = name, f"MATLAB's ``{own}``, on plain values."
    function.matlab_name = own  # type: ignore[attr-defined]
    return function


def __dir__() -> list[str]:
    return [*__all__, *(name.replace(".", "_") for name in registry.homes())]


def index(array: Any, *subscripts: Any, keepdims: bool = False) -> Any:
    """``array(subscripts)``, counting from 1, with ``":"`` for a colon."""
    [result] = called(runtime.paren, [array, *subscripts], 1)
    return to_plain(result, keepdims)


def contents(cells: Any, *subscripts: Any) -> list[Any]:
    """``cells{subscripts}``, as a list."""
    found = indexing.contents(from_plain(cells), [*map(from_plain, subscripts)])
    return [to_plain(item) for item in found]


def content(cells: Any, *subscripts: Any, keepdims: bool = False) -> Any:
    """``cells{subscripts}``, where that is one value."""
    [found] = indexing.contents(from_plain(cells), [*map(from_plain, subscripts)])
    return to_plain(found, keepdims)


def fields(structs: Any, name: str) -> list[Any]:
    """``structs.name``, as a list."""
    return [to_plain(item) for item in indexing.field(from_plain(structs), name)]


def field(value: Any, name: str | int, *, keepdims: bool = False) -> Any:
    """``value.name``, where that is one value. It may be a property, or a method's result."""
    [found] = runtime.dot(session(), from_plain(value), from_plain(name), 1)
    return to_plain(found, keepdims)


def method(owner: Any, name: str, *args: Any) -> Any:
    """``owner.name(args)``, for an object such as a ``containers.Map``."""
    wanted = outputs(name, _MOST_OUTPUTS, None).count
    results = called(runtime.callee(session(), from_plain(owner), name), args, wanted)
    return tuple(map(to_plain, results)) if wanted > 1 else next(map(to_plain, results), None)


def cell_array(*rows: Sequence[Any]) -> np.ndarray:
    """``{a, b; c, d}`` is ``cell_array([a, b], [c, d])``."""
    items = v.objects(copied(item) for row in rows for item in row).reshape(len(rows), -1)
    return items.ravel() if 1 in items.shape else items


def as_row(value: Any) -> Any:
    """A 1-D array as an argument that is a row. Text and any other value stay as they are."""
    is_vector = isinstance(value, np.ndarray) and value.ndim == 1 and value.size
    return value[np.newaxis] if is_vector else value


def rows(container: Any, *places: str) -> Any:
    """A struct or cell array as an argument, with the 1-D arrays in it as rows, not columns.

    `places` limits that to some fields. ``"a{}"`` stands for the contents of the cells in field a.
    """

    def laid(value: Any, place: str) -> Any:
        if isinstance(value, dict):
            return {name: laid(item, name) for name, item in value.items()}
        if not isinstance(value, np.ndarray):
            return value
        if value.dtype == object:
            items = (laid(item, f"{place}{{}}") for item in value.ravel("F"))
            value = v.objects(items, value.shape)
        is_row = place and (place in places or not places) and value.ndim == 1 and value.size
        return value[np.newaxis] if is_row else value

    if isinstance(container, list):  # The values of ``c{:}`` or ``s.a``.
        container = v.objects(container, (-1,))
    return laid(container, "")


def cells(structs: np.ndarray) -> Any:
    """An array of dicts as an argument that is a cell array, and not a struct array."""
    shape = structs.shape if structs.ndim > 1 else (-1, 1)
    return v.cell(map(from_plain, structs.ravel("F")), shape)


def assign(
    target: Any, steps: Sequence[tuple[str, Any]], new: Any, *, keepdims: bool = False
) -> Any:
    """What `target` becomes after an assignment to part of it. None as `new` deletes that part.

    ``s(2).a = 5`` is ``s = assign(s, [("()", [2]), (".", "a")], 5)``.
    """
    value = None if new is None else from_plain(new)
    old = from_plain(target)
    path: list[nesting.Step] = []
    for kind, key in steps:
        if kind == ".":
            path.append((kind, runtime.field_in(from_plain(key), old, path)))
        else:
            path.append((kind[0], [*map(from_plain, key)]))
    # The plain forms do not tell an empty struct array from {}, nor an empty row from [].
    if not v.numel(old) and [kind for kind, _ in path[:2]] == ["(", "."]:
        old = v.EMPTY
    elif v.shape_of(old) == (1, 0) and path[0][0] == "(" and len(path[0][1]) > 1:
        old = indexing.index(old, [v.EMPTY, v.EMPTY])
    return to_plain(v.normal(nesting.store(value, path, False, old)), keepdims)


def is_true(value: Any) -> bool:
    """What ``if`` makes of a value: true when it is not empty, and has no zero."""
    return v.is_true(from_plain(value))


def echo(name: str, value: Any) -> None:
    """Print a variable as MATLAB does when no semicolon ends the line."""
    session().echo(name, from_plain(value))


def variables_in(*args: str) -> dict[str, Any]:
    """The variables that ``load(args)`` with no output would set, by name."""
    workspace = session().variables()
    workspace.clear()
    called(session().function("load"), args, 0)
    return to_plain(dict(workspace))
