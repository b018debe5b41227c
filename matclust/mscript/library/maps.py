"""containers.Map, and inputParser."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.library._args import choice, invalid, method_only, mismatch, options
from matclust.mscript.library._objects import Record
from matclust.mscript.library.cells import cell_data, elements_of
from matclust.mscript.values import (
    Cell,
    Value,
    cell,
    class_of,
    is_numeric,
    is_text,
    is_true,
    normal,
    numel,
    shape_of,
    to_float,
    to_text,
)


class Map(Record):
    """A table of values by key. It is a handle: copies share it."""

    class_name = "containers.Map"

    def __init__(self, key_type: str, value_type: str) -> None:
        self.key_type, self.value_type = key_type, value_type
        self.items: dict[Any, Value] = {}

    def key(self, value: Value) -> str | float:
        """A value as one of this map's keys."""
        return to_text(value) if self.key_type == "char" else to_float(value)

    def known_key(self, value: Value) -> str | float:
        """A key that must be present."""
        key = self.key(value)
        if key not in self.items:
            raise ScriptError(
                "MATLAB:Containers:Map:NoKey",
                f"The map has no key {key!r}.",
                f"映射中没有键 {key!r}。",
            )
        return key

    def index(self, subscripts: Sequence[Value]) -> Value:
        (key,) = subscripts
        return self.items[self.known_key(key)]

    def assign(self, subscripts: Sequence[Value], value: Value) -> Value:
        (key,) = subscripts
        self.items[self.key(key)] = np.zeros((0, 0)) if value is None else value
        return self

    def properties(self) -> dict[str, Value]:
        count = normal(np.uint64(len(self.items)))
        return {"Count": count, "KeyType": self.key_type, "ValueType": self.value_type}

    def method(self, name: str) -> Callable[..., Any] | None:
        return _MAP_METHODS.get(name)

    # A port uses it as a dict. Values are copied, since a port changes its arrays in place.
    # The imports are local, so that a script's run does not load the porter.

    def __getitem__(self, key: Any) -> Any:
        from matclust.mscript.port.runtime.plain import copied, from_plain, to_plain

        return copied(to_plain(self.index([from_plain(key)])))

    def __setitem__(self, key: Any, value: Any) -> None:
        from matclust.mscript.port.runtime.plain import copied, from_plain

        self.assign([from_plain(key)], from_plain(copied(value)))

    def __contains__(self, key: Any) -> bool:
        from matclust.mscript.port.runtime.plain import from_plain

        return bool(_has_key(self, from_plain(key)))


def _new_map(*args: Value) -> Map:
    if not args or (
        len(args) == 4 and is_text(args[0]) and to_text(args[0]).lower().endswith("type")
    ):
        types = options(args, KeyType="char", ValueType="any")
        return Map(to_text(types["KeyType"]), to_text(types["ValueType"]))
    keys, values = args[:2]
    given = options(args[2:], UniformValues=True)
    names = (
        keys.items() if type(keys) is Cell else [keys] if type(keys) is str else elements_of(keys)
    )
    if type(values) is Cell and numel(values) == len(names):
        items = values.items()
    else:
        items = [values] if len(names) == 1 else elements_of(values)
    if len(items) != len(names):
        raise mismatch(keys, values)
    classes = {class_of(item) if is_text(item) or numel(item) == 1 else "any" for item in items}
    uniform = (
        is_true(given["UniformValues"])
        and len(classes) == 1
        and classes <= {"char", "double", "logical"}
    )
    result = Map(
        "char" if not names or is_text(names[0]) else "double", classes.pop() if uniform else "any"
    )
    result.items = dict(zip(map(result.key, names), items, strict=True))
    return result


def _keys(table: Map) -> Value:
    return cell(sorted(table.items))


def _values(table: Map, wanted: Value = None) -> Value:
    wanted = _keys(table) if wanted is None else wanted
    return cell(
        (table.index([key]) for key in cell_data(wanted).ravel(order="F")), shape_of(wanted)
    )


def _has_key(table: Map, key: Value) -> Value:
    if type(key) is Cell:
        return np.reshape([_has_key(table, item) for item in key.data.flat], key.data.shape)
    fits = is_text(key) if table.key_type == "char" else is_numeric(key)
    return fits and table.key(key) in table.items


def _remove(table: Map, key: Value) -> Value:
    for item in key.items() if type(key) is Cell else [key]:
        del table.items[table.known_key(item)]
    return table


_MAP_METHODS: dict[str, Callable[..., Any]] = {
    "keys": _keys,
    "values": _values,
    "isKey": _has_key,
    "remove": _remove,
    "length": lambda table: len(table.items),
    "numel": lambda table: len(table.items),
    "isempty": lambda table: not table.items,
}


class InputParser(Record):
    """Reads a function's required, optional and named arguments."""

    class_name = "inputParser"

    def __init__(self) -> None:
        self.kinds: dict[str, str] = {}
        self.checks: dict[str, Value] = {}
        self.defaults: dict[str, Value] = {}
        self.settings: dict[str, Value] = {
            "FunctionName": "",
            "CaseSensitive": False,
            "KeepUnmatched": False,
            "PartialMatching": True,
            "StructExpand": True,
            "Results": {},
            "Unmatched": {},
            "UsingDefaults": cell([]),
        }

    def properties(self) -> dict[str, Value]:
        return self.settings

    def set(self, name: str, value: Value) -> Value:
        self.get(name)
        self.settings[name] = value
        return self

    def method(self, name: str) -> Callable[..., Any] | None:
        return _PARSER_METHODS.get(name)

    def add(self, kind: str, name: Value, default: Value, check: Value) -> None:
        """Declare an argument."""
        self.kinds[to_text(name)], self.checks[to_text(name)] = kind, check
        self.defaults[to_text(name)] = default

    def passes(self, name: str, value: Value) -> bool:
        """Whether an argument's check accepts a value."""
        outputs = self.checks[name].call([value], 0) if self.checks[name] else ()
        return not outputs or is_true(outputs[0])

    def parse(self, *args: Value) -> None:
        """Fill in Results, Unmatched and UsingDefaults."""
        rest, given, unmatched = list(args), {}, {}
        named = {name.lower(): name for name, kind in self.kinds.items() if kind != "required"}
        for name, kind in self.kinds.items():
            if kind == "required" and not rest:
                raise invalid(f"The argument '{name}' is required.", f"缺少必需的参数 '{name}'。")
            is_name = rest and is_text(rest[0]) and to_text(rest[0]).lower() in named
            if kind == "required" or (kind == "optional" and rest and not is_name):
                given[name] = rest.pop(0)
        if rest and type(rest[0]) is dict and is_true(self.settings["StructExpand"]):
            rest[:1] = [part for pair in rest[0].items() for part in pair]
        for key, value in zip(map(to_text, rest[::2]), rest[1::2], strict=True):
            if is_true(self.settings["KeepUnmatched"]) and key.lower() not in named:
                unmatched[key] = value
            else:
                given[choice(key, *named.values())] = value
        for name, value in given.items():
            if not self.passes(name, value):
                raise ScriptError(
                    "MATLAB:InputParser:ArgumentFailedValidation",
                    f"The value of '{name}' is not valid.",
                    f"'{name}' 的值无效。",
                )
        self.settings["Results"] = dict(sorted((self.defaults | given).items()))
        self.settings["Unmatched"] = unmatched
        self.settings["UsingDefaults"] = cell(name for name in self.kinds if name not in given)


def _adder(kind: str) -> Callable[..., None]:
    return lambda parser, name, default, check=None: parser.add(kind, name, default, check)


_PARSER_METHODS: dict[str, Callable[..., Any]] = {
    "addRequired": lambda parser, name, check=None: parser.add("required", name, None, check),
    "addOptional": _adder("optional"),
    "addParameter": _adder("named"),
    "addParamValue": _adder("named"),
    "parse": InputParser.parse,
}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "containers.Map": _new_map,
    "inputParser": InputParser,
    **method_only("containers.Map", ["keys", "values", "isKey", "remove"]),
    **method_only("inputParser", _PARSER_METHODS),
}
