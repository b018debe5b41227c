"""Objects, such as tables and strings, which a MAT-file keeps apart from its variables.

MathWorks does not document this part; the layout below is that of files that MATLAB wrote. A
variable holds only a reference: the words 0xDD000000, ndims, the dimensions, each object's number,
and the class's. The subsystem is a column of cells: an index, a placeholder, the values of all
properties, and three cells about classes, of which the last holds default properties.

The index is 32-bit words: a version, the number of names, and eight offsets. Then come the names,
each ending in a zero byte, and these regions, each of which begins with an unused entry:

0. classes: namespace, name, 0, 0;
1. property lists of objects whose class saves itself, as string and timetable do;
2. objects: class, 0, 0, list in region 1, list in region 3, last object that it depends on;
3. property lists of the other objects;
4. dynamic properties, which are not read.

A property list is a count and that many (name, kind, value), padded to eight bytes.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from matclust.io._mat.values import NO_STRUCT, Opaque, Struct, Unreadable, cell_array, map_cells

_REFERENCE = 0xDD000000
_VERSION = 4
_NAME, _CELL = 0, 1  # What a property's value is the number of. Of any other kind, it is itself.
_SAVE_THEMSELVES = ("string", "timetable")

Converters = Mapping[str, Callable[[dict[str, Any]], Any]]


class SubsystemReader:
    """Replaces references by what `converters` make of each class's properties."""

    def __init__(self, cells: np.ndarray | None, converters: Converters) -> None:
        self.converters = converters
        self.converted: dict[int, Any] = {}
        self.is_absent = cells is None
        if cells is None:
            return
        self.cells = cells.ravel()
        index = self.cells[0].tobytes()
        offsets = np.frombuffer(index, "<u4", 8, offset=8).tolist()
        self.names = ["", *index[40 : offsets[0]].decode().split("\0")]
        regions = [np.frombuffer(index[a:b], "<u4") for a, b in pairwise(offsets[:5])]
        self.classes = regions[0].reshape(-1, 4).tolist()
        self.objects = regions[2].reshape(-1, 6).tolist()
        self.saved_lists = _property_lists(regions[1])
        self.plain_lists = _property_lists(regions[3])

    def resolve(self, value: Any, nested: bool = False) -> Any:
        """`value` with its objects converted. Inside an object, a reference is a bare array."""
        if isinstance(value, Opaque):
            if self.is_absent or not _is_reference(value.data):
                return Unreadable(value.classname)
            return self.dereference(value.data.ravel().tolist())
        if isinstance(value, dict):
            return Struct((name, self.resolve(value[name], nested)) for name in value)
        if isinstance(value, np.ndarray) and value.dtype == object:
            return map_cells(lambda item: self.resolve(item, nested), value)
        if nested and _is_reference(value):
            return self.dereference(value.ravel().tolist())
        return value

    def dereference(self, words: list[int]) -> Any:
        *numbers, class_number = words[2 + words[1] :]
        namespace, name = (self.names[at] for at in self.classes[class_number][:2])
        classname = f"{namespace}.{name}" if namespace else name
        if classname not in self.converters or len(numbers) != 1:
            return Unreadable(classname)
        [number] = numbers
        if number not in self.converted:
            self.converted[number] = Unreadable(classname)  # If it holds itself, or is malformed.
            properties = self.properties(number)
            # One object in an unknown form should not cost the other variables.
            with suppress(LookupError, ValueError, TypeError, AttributeError):
                self.converted[number] = self.converters[classname](properties)
        return self.converted[number]

    def properties(self, number: int) -> dict[str, Any]:
        class_number, _, _, saved, plain, _ = self.objects[number]
        defaults = self.cells[-1].ravel()[class_number]
        found = dict(dict.items(defaults)) if isinstance(defaults, dict) else {}
        for name, kind, value in self.saved_lists[saved] if saved else self.plain_lists[plain]:
            if kind == _CELL:
                value = self.cells[value + 2]
            found[self.names[name]] = self.names[value] if kind == _NAME else value
        return {name: self.resolve(value, nested=True) for name, value in found.items()}


def _is_reference(value: Any) -> bool:
    words = isinstance(value, np.ndarray) and value.dtype == np.uint32 and value.size > 4
    return bool(words and value.flat[0] == _REFERENCE)


def _property_lists(region: np.ndarray) -> list[list[list[int]]]:
    lists, at = [], 0
    while at < len(region):
        stop = at + 1 + 3 * int(region[at])
        lists.append(region[at + 1 : stop].reshape(-1, 3).tolist())
        at = stop + stop % 2
    return lists


class SubsystemWriter:
    """Collects objects, and lays them out as `SubsystemReader` expects."""

    def __init__(self) -> None:
        self.names: dict[str, int] = {}
        self.classes: dict[str, int] = {}
        self.values: list[Any] = []
        self.objects = [[0] * 6]
        self.saved_lists, self.plain_lists = [[0, 0]], [[0, 0]]

    def store(self, value: Any, nested: bool = False) -> Any:
        """`value`, with a reference in place of each `Opaque` that holds properties."""
        if isinstance(value, Opaque):
            reference = self.add(value.classname, value.data)
            return reference if nested else Opaque(value.classname, reference)
        if isinstance(value, dict):
            return {name: self.store(value[name], nested) for name in value}
        if isinstance(value, np.ndarray) and value.dtype == object:
            return map_cells(lambda item: self.store(item, nested), value)
        if isinstance(value, np.ndarray) and value.dtype.names:
            value = value.copy()
            for name in value.dtype.names:
                value[name] = self.store(value[name], nested)
        return value

    def name(self, text: str) -> int:
        return self.names.setdefault(text, len(self.names) + 1)

    def add(self, classname: str, properties: dict[str, Any]) -> np.ndarray:
        class_number = self.classes.setdefault(classname, len(self.classes) + 1)
        saves_itself = classname in _SAVE_THEMSELVES
        lists = self.saved_lists if saves_itself else self.plain_lists
        number = len(self.objects)
        words = [len(properties)]
        entry = [class_number, 0, 0, 0, 0, 0]
        entry[3 if saves_itself else 4] = len(lists)
        self.objects.append(entry)
        lists.append(words)
        for name, value in properties.items():
            self.values.append(self.store(value, nested=True))
            words += [self.name(name), _CELL, len(self.values) - 1]
        words += [0] * (len(words) % 2)
        entry[5] = len(self.objects) - 1
        return np.array([_REFERENCE, 2, 1, 1, number, class_number], np.uint32)[:, np.newaxis]

    def cells(self) -> np.ndarray | None:
        """The subsystem, or None if no object was stored."""
        if not self.classes:
            return None
        classes = [[0] * 4] + [[0, self.name(classname), 0, 0] for classname in self.classes]
        dynamic = [[0, 0]] * len(self.objects)
        tables = (classes, self.saved_lists, self.objects, self.plain_lists, dynamic)
        regions = [np.concatenate(table).astype("<u4").tobytes() for table in tables]
        names = b"".join(name.encode() + b"\0" for name in self.names)
        parts = [names + bytes(-len(names) % 8), *regions, b"", bytes(8)]
        offsets = list(accumulate(map(len, parts), initial=40))[1:]
        header = np.array([_VERSION, len(self.names), *offsets], "<u4").tobytes()
        index = np.frombuffer(b"".join([header, *parts]), np.uint8)[:, np.newaxis]
        no_structs = cell_array([NO_STRUCT] * len(classes), (-1, 1))
        aliases = np.zeros((len(classes), 1), np.int32)
        return cell_array([index, None, *self.values, no_structs, aliases, no_structs], (-1, 1))
