"""MATLAB's string, categorical, date and table classes, to and from their stored properties."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from matclust.io._mat.values import Opaque, Unreadable, cell_array, char_codes, map_cells

Properties = dict[str, Any]

_MISSING_STRING = 2**64 - 1  # In place of its length.
_MILLISECOND = np.timedelta64(1, "ms")
_EPOCH = np.datetime64(0, "us")
_NO_CELLS = np.empty((0, 0), object)
_NO_NUMBERS = np.empty((0, 0))
_FALSE = np.zeros((1, 1), bool)


class Categorical:
    """Codes from 1, with 0 for undefined. A table keeps them; anywhere else they become text."""

    def __init__(self, properties: Properties) -> None:
        self.names = [str(name) for name in np.ravel(properties.get("categoryNames", ()))]
        self.codes = np.asarray(properties.get("codes", _NO_NUMBERS), np.int64)
        self.texts = np.array(["", *self.names], object)[self.codes]
        self.ordered = bool(np.any(properties.get("isOrdinal", False)))


def plain(value: Any) -> Any:
    """`value`, with each categorical array as text."""
    if isinstance(value, dict):
        value |= {name: plain(value[name]) for name in value}
    elif isinstance(value, np.ndarray) and value.dtype == object:
        return map_cells(plain, value)
    return value.texts if isinstance(value, Categorical) else value


def _string(properties: Properties) -> Any:
    """The words are a version, ndims, the dimensions, each text's length, and then UTF-16."""
    words = properties["any"].ravel()
    first = 2 + int(words[1])
    shape = words[2:first].tolist()
    stop = first + int(np.prod(shape))
    lengths = [0 if n == _MISSING_STRING else 2 * n for n in words[first:stop].tolist()]
    data = words[stop:].astype("<u8").tobytes()
    spans = pairwise(accumulate(lengths, initial=0))
    texts = cell_array((data[a:b].decode("utf-16-le", "replace") for a, b in spans), shape)
    return texts.item() if texts.size == 1 else texts


def _duration(properties: Properties) -> np.ndarray:
    with np.errstate(invalid="ignore"):  # NaN becomes NaT.
        return np.round(1000 * properties.get("millis", _NO_NUMBERS)).astype("m8[us]")


def _datetime(properties: Properties) -> np.ndarray:
    """Milliseconds since 1970, as the clock showed them in their time zone."""
    milliseconds = properties.get("data", _NO_NUMBERS)
    times = _EPOCH + _duration({"millis": milliseconds.real + milliseconds.imag})
    if (zone := properties.get("tz", "")) in ("", "UTCLeapSeconds"):
        return times
    import pandas as pd

    local = pd.DatetimeIndex(times.ravel(), tz="UTC").tz_convert(zone).tz_localize(None)
    return local.to_numpy().reshape(times.shape)


def _table(properties: Properties) -> Any:
    names = np.ravel(properties.get("rownames", ())).tolist()
    rows = int(properties["nrows"].item())
    return _frame(properties.get("data", _NO_CELLS), properties["varnames"], names or range(rows))


def _timetable(properties: Properties) -> Any:
    import pandas as pd

    fields = properties["any"]
    times = fields["rowTimes"]
    if isinstance(times, dict):  # A start and a step.
        origin, step = times["origin"].flat[0], times["stepSize"]
        steps = range(int(fields["numRows"].item()))
        step = step.flat[0] if isinstance(step, np.ndarray) else _calendar_step(step)
        times = pd.Index([pd.Index([origin])[0] + step * number for number in steps])
    index = pd.Index(np.ravel(times), name=fields["dimNames"].flat[0])
    return _frame(fields["data"], fields["varNames"], index)


class _CalendarDuration(Unreadable):
    """Of use only as a timetable's step."""

    components: Properties


def _calendar_duration(properties: Properties) -> Unreadable:
    span = _CalendarDuration("calendarDuration")
    span.components = properties["components"]
    return span


def _calendar_step(step: _CalendarDuration) -> Any:
    import pandas as pd

    months, days, millis = (int(step.components[k].item()) for k in ("months", "days", "millis"))
    return pd.DateOffset(months=months, days=days, microseconds=1000 * millis)


def _frame(variables: np.ndarray, titles: np.ndarray, index: Sequence[Any]) -> Any:
    """A DataFrame, in which a variable of several columns becomes name_1, name_2 and so on."""
    import pandas as pd

    columns = []
    for title, variable in zip(titles.flat, variables.flat, strict=True):
        parts = _columns(variable, len(index))
        for number, part in enumerate(parts, 1):
            columns.append(pd.Series(part, name=f"{title}_{number}" if len(parts) > 1 else title))
    return pd.concat(columns, axis=1).set_axis(index) if columns else pd.DataFrame(index=index)


def _columns(variable: Any, rows: int) -> list[Any]:
    import pandas as pd

    if isinstance(variable, pd.DataFrame):
        return [series.array for _, series in variable.items()]
    if isinstance(variable, Categorical):
        codes = _columns(variable.codes - 1, rows)
        return [pd.Categorical.from_codes(c, variable.names, variable.ordered) for c in codes]
    if not isinstance(variable, np.ndarray):
        return [cell_array([variable] * rows, (rows,))]
    return list(plain(variable).reshape(rows, -1, order="F").T) if rows else [variable.ravel()]


CONVERTERS: dict[str, Callable[[Properties], Any]] = {
    "calendarDuration": _calendar_duration,
    "categorical": Categorical,
    "datetime": _datetime,
    "duration": _duration,
    "string": _string,
    "table": _table,
    "timetable": _timetable,
}


def from_times(times: np.ndarray) -> Opaque:
    """A datetime or duration array."""
    if times.dtype.kind == "m":
        return Opaque("duration", {"millis": times / _MILLISECOND, "fmt": "s"})
    return Opaque("datetime", {"fmt": "", "tz": "", "data": (times - _EPOCH) / _MILLISECOND})


def from_frame(frame: Any, convert: Callable[[np.ndarray], Any]) -> Opaque:
    """A table, or a timetable if times index the rows. `convert` prepares a column of values."""
    data = _row([_from_series(series, convert) for _, series in frame.items()])
    titles = _row(list(map(str, frame.columns)))
    rows, width = (np.full((1, 1), float(size)) for size in frame.shape)
    common = {"CustomProps": {}, "VariableCustomProps": {}, "incompatibilityMsg": ""}
    one = np.ones((1, 1))
    if frame.index.dtype.kind in "Mm":
        fields = common | {"versionSavedFrom": 6 * one, "minCompatibleVersion": 2 * one}
        fields["Props"] = {"Description": "", "UserData": _NO_NUMBERS, "TableCustomProperties": {}}
        fields |= {"data": data, "varNames": titles, "numRows": rows, "numVars": width}
        fields |= {"numDims": 2 * one, "useVarNamesOrig": _FALSE, "useDimNamesOrig": _FALSE}
        fields["dimNames"] = _row([str(frame.index.name or "Time"), "Variables"])
        fields |= {"rowTimes": _from_series(frame.index, convert), "timeEvents": _NO_NUMBERS}
        unset = ("dimNamesOrig", "varNamesOrig", "varDescriptions", "varUnits", "varContinuity")
        return Opaque("timetable", {"any": fields | dict.fromkeys(unset, _NO_CELLS)})
    props = common | {"versionSavedFrom": 4 * one, "VersionSavedFrom": 4 * one}
    props |= {"minCompatibleVersion": one, "Description": "", "UserData": _NO_NUMBERS}
    props |= {"useVariableNamesOriginal": _FALSE, "useDimensionNamesOriginal": _FALSE}
    props["DimensionNames"] = _row(["Row", "Variables"])
    props |= dict.fromkeys(("VariableNamesOriginal", "DimensionNamesOriginal"), _NO_CELLS)
    props |= dict.fromkeys(("VariableDescriptions", "VariableUnits"), _NO_CELLS)
    props["VariableContinuity"] = _NO_CELLS
    numbered = frame.index.tolist() == list(range(len(frame)))
    names = _NO_CELLS if numbered else _row(list(map(str, frame.index))).T
    sizes = {"ndims": 2 * one, "nrows": rows, "nvars": width}
    return Opaque(
        "table", {"data": data, **sizes, "rownames": names, "varnames": titles, "props": props}
    )


def _row(items: Sequence[Any]) -> np.ndarray:
    return cell_array(items, (1, len(items)))


def _from_series(series: Any, convert: Callable[[np.ndarray], Any]) -> Any:
    values = series.array
    if series.dtype == "category":
        codes = (values.codes + 1).astype(np.min_scalar_type(len(values.categories) + 1))
        names = _row(list(map(str, values.categories))).T
        flags = {"isProtected": _FALSE | values.ordered, "isOrdinal": _FALSE | values.ordered}
        return Opaque("categorical", {"categoryNames": names, "codes": codes[:, None], **flags})
    if series.dtype.kind == "M":
        values = values.tz_localize(None)
    elif series.dtype.kind == "O":
        values = series.to_numpy(object, na_value=None)
        if all(text is None or isinstance(text, str) for text in values):
            return from_texts(values[:, np.newaxis])
    elif series.dtype.kind in "biu" and series.hasnans:
        values = series.to_numpy(np.float64, na_value=np.nan)
    return convert(np.asarray(values)[:, np.newaxis])


def from_texts(array: np.ndarray) -> Opaque:
    """A string array, from an object array in which None is a missing string."""
    texts = array.ravel("F")
    sizes = [array.ndim, *array.shape]
    encoded = [char_codes(text or "").tobytes() for text in texts]
    pairs = zip(texts, encoded, strict=True)
    lengths = [_MISSING_STRING if text is None else len(data) // 2 for text, data in pairs]
    packed = b"".join([np.array([1, *sizes, *lengths], "<u8").tobytes(), *encoded])
    words = np.frombuffer(packed + bytes(-len(packed) % 8), "<u8")
    return Opaque("string", {"any": words[np.newaxis]})
