"""dictionary."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.library._args import invalid, method_only, mismatch, options
from matclust.mscript.values import (
    DTYPES,
    Object,
    Strings,
    Table,
    Value,
    cast,
    class_of,
    elements,
    is_char,
    normal,
    objects,
    rebuilt,
    shape_of,
    strings,
    to_numeric,
    wrong_class,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session


def _conformed(value: Value, model: Value) -> Value:
    """Keys or values in the class of `model`, if there is one. Char becomes a string."""
    value = strings([value]) if type(value) is str else value
    if model is None or class_of(value) == class_of(model):
        return value
    if class_of(model) in DTYPES and class_of(value) in DTYPES:
        return normal(cast(to_numeric(value), DTYPES[class_of(model)]))
    raise wrong_class(value, f"a {class_of(model)}", f" {class_of(model)}")


def _listed(value: Value) -> list[Any]:
    return elements(value).ravel("F").tolist()


def _array(items: Any, model: Value, shape: tuple[int, ...] = (-1, 1)) -> Value:
    if model is None:
        raise invalid("The dictionary has never had an entry.", "字典尚未配置键和值。")
    return rebuilt(model, objects(items, shape).astype(elements(model).dtype))


@dataclass(eq=False)
class Dictionary(Object):
    """Values by key, in the order of entry. The models, from the first entry, fix the classes."""

    items: dict[Any, Any]
    key_model: Value = None
    value_model: Value = None

    class_name = "dictionary"

    def keys_in(self, value: Value) -> tuple[list[Any], tuple[int, ...]]:
        """The keys in an array, and its shape."""
        keys = _conformed(value, self.key_model)
        if type(keys) not in (Strings, float, bool, np.ndarray) or is_char(keys):
            raise wrong_class(keys, "numbers or strings as keys", "数值或字符串作为键")
        return [key if key == key else np.nan for key in _listed(keys)], shape_of(keys)

    def index(self, subscripts: Sequence[Value]) -> Value:
        keys, shape = self.keys_in(*subscripts)
        for key in keys:
            if key not in self.items:
                raise ScriptError(
                    "MATLAB:dictionary:ScalarKeyNotFound",
                    f"The dictionary has no key {key!r}.",
                    f"字典中没有键 {key!r}。",
                )
        return _array(map(self.items.get, keys), self.value_model, shape)

    def assign(self, subscripts: Sequence[Value], value: Value) -> Dictionary:
        (keys, _), items = self.keys_in(*subscripts), self.items.copy()
        if value is None:
            for key in keys:
                items.pop(key, None)
            return Dictionary(items, self.key_model, self.value_model)
        values = _conformed(value, self.value_model)
        if class_of(values) == "categorical":
            raise self.cannot("categorical values")
        new = _listed(values)
        if len(new) not in (1, len(keys)):
            raise mismatch(subscripts[0], value)
        items.update(zip(keys, new * len(keys) if len(new) == 1 else new, strict=True))
        return Dictionary(items, _conformed(subscripts[0], self.key_model), values)

    def properties(self) -> dict[str, Value]:
        return {"Entries": float(len(self.items))}

    def method(self, name: str) -> Callable[..., Any] | None:
        return _METHODS.get(name)

    def display(self, session: Session) -> list[str]:
        if self.key_model is None:
            return ["  dictionary with unset key and value types."]
        count = len(self.items)
        size = "no entries." if not count else "1 entry:" if count == 1 else f"{count} entries:"
        keys = [_brief(key) for key in self.items]
        width = max(map(len, keys), default=0)
        values = [_brief(value) for value in self.items.values()]
        return [
            f"  dictionary ({class_of(self.key_model)} ⟼ {class_of(self.value_model)}) with {size}",
            "",
            *(f"    {key:{width}} ⟼ {value}" for key, value in zip(keys, values, strict=True)),
        ]


def _brief(item: Any) -> str:
    if type(item) in (int, float):
        return f"{item:.0f}" if float(item).is_integer() else f"{item:.4f}"
    if type(item) is bool:
        return str(item).lower()
    size = "×".join(map(str, shape_of(item)))
    return f'"{item}"' if type(item) is str else f"{size} {class_of(item)}"


def dictionary(*args: Value) -> Dictionary:
    if len(args) % 2:
        raise invalid("Keys and values must come in pairs.", "键和值必须成对给出。")
    result = Dictionary({})
    for keys, values in zip(args[::2], args[1::2], strict=True):
        result = result.assign([keys], values)
    return result


def _has_key(d: Dictionary, value: Value) -> Value:
    keys, shape = d.keys_in(value)
    return np.array([key in d.items for key in keys], bool).reshape(shape, order="F")


def _lookup(d: Dictionary, value: Value, *args: Value) -> Value:
    fallback = options(args, FallbackValue=None)["FallbackValue"]
    if fallback is None:
        return d.index([value])
    (keys, shape), (other,) = d.keys_in(value), _listed(_conformed(fallback, d.value_model))
    return _array((d.items.get(key, other) for key in keys), d.value_model, shape)


def _entries(d: Dictionary) -> Table:
    columns = {"Key": _METHODS["keys"](d), "Value": _METHODS["values"](d)}
    return Table(columns, len(d.items))


_METHODS: dict[str, Callable[..., Any]] = {
    "keys": lambda d: _array(d.items, d.key_model),
    "values": lambda d: _array(d.items.values(), d.value_model),
    "isKey": _has_key,
    "remove": lambda d, keys: d.assign([keys], None),
    "insert": lambda d, keys, values: d.assign([keys], values),
    "lookup": _lookup,
    "entries": _entries,
    "numEntries": lambda d: len(d.items),
    "isConfigured": lambda d: d.key_model is not None,
}

FUNCTIONS = method_only("dictionary", _METHODS)
