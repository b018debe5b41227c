"""Applying a function to each element or group."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from matclust.mscript import operators
from matclust.mscript.concat import concatenate
from matclust.mscript.errors import ScriptError
from matclust.mscript.library._args import (
    flat,
    invalid,
    is_empty,
    is_vector,
    mismatch,
    options,
    positions,
    reshaped,
    whole_numbers,
)
from matclust.mscript.library.cells import cell_, cell_data, elements_of, records_of
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import (
    Cell,
    Function,
    Shape,
    Strings,
    Value,
    cell,
    class_of,
    elements,
    is_text,
    is_true,
    normal,
    numel,
    shape_of,
    to_numeric,
    to_text,
    to_texts,
)


def _function(f: Value, session: Session | None) -> Function:
    """Outside a script there are no names to look up, so `f` must be a handle."""
    return session.function(f) if session else f


def _split(args: Sequence[Value]) -> tuple[Sequence[Value], bool, Function | None]:
    """The arrays, whether the results are to be an array, and the error handler."""
    names = ("uniformoutput", "errorhandler")
    count = len(args)
    while count > 2 and is_text(name := args[count - 2]):
        if len(to_text(name)) < 2 or not any(
            known.startswith(to_text(name).lower()) for known in names
        ):
            break
        count -= 2
    given = options(args[count:], UniformOutput=True, ErrorHandler=None)
    for other in args[1:count]:
        if shape_of(other) != shape_of(args[0]):
            raise mismatch(args[0], other)
    return args[:count], is_true(given["UniformOutput"]), given["ErrorHandler"]


def _stacked(results: list[Value], shape: Shape) -> Value:
    """Scalar results as one array."""
    if (kinds := set(map(type, results))) <= {float} or kinds == {bool}:
        return np.array(results).reshape(shape, order="F")
    for place, result in enumerate(results, 1):
        if numel(result) != 1 or class_of(result) != class_of(results[0]):
            raise invalid(
                f"Result {place} is not a scalar of the first one's class. "
                "Set 'UniformOutput' to false.",
                f"第 {place} 个结果不是与第一个同类型的标量。请将 'UniformOutput' 设为 false。",
            )
    return reshaped(concatenate(results, 1), shape)


def _apply(
    function: Function,
    calls: Iterable[Sequence[Value]],
    shape: Shape,
    uniform: bool,
    handler: Function | None,
    nargout: int,
) -> tuple[Value, ...] | None:
    results = []
    for place, args in enumerate(calls, 1):
        try:
            results.append(function.call(args, nargout))
        except ScriptError as error:
            if handler is None:
                raise
            report = {
                "message": error.message,
                "identifier": error.identifier,
                "index": float(place),
            }
            results.append(handler.call([report, *args], nargout))
    if not all(results):
        return None
    gather = _stacked if uniform else cell
    return tuple(gather([outputs[k] for outputs in results], shape) for k in range(max(nargout, 1)))


def cellfun(
    f: Value, first: Value, *args: Value, nargout: int, session: Session | None = None
) -> Value:
    if type(f) is str and f in ("isclass", "size") and len(args) == 1:
        args = (cell([args[0]] * numel(first), shape_of(first)),)
    name = {"isclass": "isa", "prodofsize": "numel"}.get(f, f) if type(f) is str else f
    arrays, uniform, handler = _split([first, *args])
    contents = (to_texts(x) if type(x) is Strings else cell_data(x).ravel("F") for x in arrays)
    calls = zip(*contents, strict=True)
    return _apply(_function(name, session), calls, shape_of(first), uniform, handler, nargout)


def arrayfun(
    f: Value, first: Value, *args: Value, nargout: int, session: Session | None = None
) -> Value:
    arrays, uniform, handler = _split([first, *args])
    calls = zip(*map(elements_of, arrays), strict=True)
    return _apply(_function(f, session), calls, shape_of(first), uniform, handler, nargout)


def structfun(
    f: Value, x: Value, *args: Value, nargout: int, session: Session | None = None
) -> Value:
    _, uniform, handler = _split([x, *args])
    (record,) = records_of(x)
    calls = [[value] for value in record.values()]
    results = _apply(_function(f, session), calls, (len(calls), 1), uniform, handler, nargout)
    if uniform or results is None:
        return results
    return tuple(dict(zip(record, result.items(), strict=True)) for result in results)


def bsxfun(f: Value, a: Value, b: Value, *, session: Session | None = None) -> Value:
    function = _function(f, session)
    if not function.name.startswith("@"):
        return function(a, b)
    # An anonymous function is promised only columns and scalars.
    x, y = np.broadcast_arrays(*operators.expand(elements(a), elements(b)))
    columns = [z.reshape(len(z), -1, order="F").T[:, :, None] for z in (x, y)]
    results = [function(normal(u.copy()), normal(v.copy())) for u, v in zip(*columns, strict=True)]
    return reshaped(concatenate(results, 1), x.shape)


def group_rows(codes: np.ndarray, count: int) -> list[np.ndarray]:
    """For each code from 0 to `count` - 1, the rows that have it."""
    order = codes.argsort(kind="stable")
    ends = codes[order].searchsorted(np.arange(count + 1))
    return [order[start:stop] for start, stop in itertools.pairwise(ends)]


def accumarray(
    subs: Value,
    values: Value,
    size: Value = None,
    f: Value = None,
    fill: Value = None,
    sparse: Value = None,
    *,
    session: Session | None = None,
) -> Value:
    if type(subs) is Cell:
        subs = np.column_stack([flat(part) for part in subs.items()])
    places = positions(subs)
    if not places.size or (len(places) == 1 and numel(values) == places.size):
        places = places.reshape(-1, 1)
    if numel(values) not in (1, len(places)) or (not is_vector(values) and numel(values)):
        raise mismatch(subs, values)
    needed = places.max(axis=0, initial=-1) + 1
    shape = (*needed, 1)[: max(len(needed), 2)] if is_empty(size) else tuple(whole_numbers(size))
    check_size(shape)
    lengths = (math.prod(shape),) if len(needed) == 1 else shape
    if (needed > lengths).any():
        raise invalid("A subscript lies outside the given size.", "下标超出了给定的大小。")
    codes = np.ravel_multi_index(tuple(places.T), lengths, order="F")
    data = np.broadcast_to(elements(values).ravel(), codes.shape)
    count = math.prod(shape)
    if is_empty(f):
        result = np.bincount(codes, to_numeric(data[None])[0], count).astype(float)
        if not is_empty(fill):
            result[np.bincount(codes, minlength=count) == 0] = fill
        return result.reshape(shape, order="F")
    function = _function(f, session)
    used, codes = np.unique(codes, return_inverse=True)
    found = _stacked(
        [function(normal(data[rows, None])) for rows in group_rows(codes, len(used))], (-1, 1)
    )
    if type(found) is Cell:
        result = cell_(float(count), 1.0).data
    else:
        result = np.full((count, 1), 0 if is_empty(fill) else fill, elements(found).dtype)
    result[used] = elements(found)
    return result.reshape(shape, order="F")


_CONSTANTS = {"i", "j", "pi", "eps", "Inf", "inf", "NaN", "nan"}


def inline(formula: Value, *names: Value, session: Session) -> Value:
    """An anonymous function. Its inputs are by default the formula's variables, in order."""
    text = to_text(formula)
    found = set(re.findall(r"\b[A-Za-z]\w*\b(?!\s*\()", text)) - _CONSTANTS
    inputs = list(map(to_text, names)) or sorted(found) or ["x"]
    return session.call("str2func", f"@({','.join(inputs)}){text}")[0]
