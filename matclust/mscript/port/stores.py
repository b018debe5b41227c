"""Assignments to part of a variable, with MATLAB's growth and deletion made explicit."""

from __future__ import annotations

import ast
from dataclasses import replace

from matclust.mscript import syntax as s
from matclust.mscript.port import indexing, kinds
from matclust.mscript.port.calls import Calls
from matclust.mscript.port.code import (
    Code,
    assigned,
    call,
    callee,
    empty,
    listed,
    need,
    py,
    updated,
)
from matclust.mscript.port.fallback import library_call, oriented
from matclust.mscript.port.flow import Variable, part_name
from matclust.mscript.port.indexing import Subscript
from matclust.mscript.port.kinds import Kind


class _NoIdiom(Exception):
    """The assignment must be left to `matlab.assign`."""


class Stores(Calls):
    """Translates ``a.b(i).c = value``: first the lines that make room, and then the assignment."""

    def store_in_part(self, variable: Variable, target: s.Expression, value: Code) -> list[Code]:
        """Give a value to an element, field or cell of a variable."""
        root = target
        while isinstance(root, (s.Index, s.Field)):
            root = root.base
        after, grew = self.record.kind(root), "grew" in self.record.events[root]
        if not grew and variable.kind.layouts:
            after = Kind(after.classes, inside=after.inside, names=after.names)
        is_fractional = value.kind.fractional and value.kind != kinds.EMPTY
        varies = grew and after.layout == "matrix"
        variable.kind |= replace(after, fractional=is_fractional, varies=varies)
        base = self.name(s.root_name(root) or "").of(variable.kind)
        if self.has_artist(base):
            if isinstance(target, s.Field):
                return [self.set_property(target, value)]
            base = base.of(base.kind.laid("row"))
        lines: list[Code] = []
        try:
            lines.append(self._native(base, target, value, variable, lines))
        except _NoIdiom:
            need(not self.has_artist(base, value))
            return [self._general_store(base, target, value)]
        return lines

    def _native(
        self, base: Code, target: s.Expression, value: Code, variable: Variable, room: list[Code]
    ) -> Code:
        if value.cls == "handle" and not self.project.style.matplotlib:
            raise _NoIdiom
        part = part_name(target)
        kept = self.contained(value, part, variable.is_changed_inside)
        if isinstance(target, s.Field):
            holder = self._container(base, target.base, room, target.name)
            key = self.value(target.name)
            if holder.cls == "structs" and holder.is_vector and callee(value) == "matlab.deal":
                assert isinstance(value.source, s.Index)
                return self._dealing(holder, key, part, self.values(value.source.arguments))
            if holder.cls == "structs" and holder.is_vector and value.is_list:
                return self._dealing(holder, key, part, [value])
            if key.is_number:  # It may name a table's variable that is yet to be made.
                raise _NoIdiom
            return assigned(py("_0[_1]", holder, key), _in_field(holder, kept))
        assert isinstance(target, s.Index)
        array = self._container(base, target.base, room)
        if not isinstance(target.base, s.Name):
            self.note_form(replace(array, seen=array.kind), part_name(target.base))
        subs = self.subscripts(array, target.arguments)
        if len(subs) == 1 and indexing.is_map_key(array, subs[0].value):
            return _in_map(py("_0[_1]", array, subs[0].value), value)
        if _is_deletion(target, value):
            return assigned(array, _needed(indexing.deletion(array, subs)))
        is_one = all(sub.form == "one" for sub in subs)
        needed = "cell" if target.braces else {"struct": "structs"}.get(value.cls, value.cls)
        is_byte = array.cls == "uint8" and (value.cls == "uint8" or value.value in range(256))
        is_numeric = ((array.is_number and value.is_number) or is_byte) and not target.braces
        if is_numeric:
            kept = value
        elif not (is_one and array.cls == needed and needed in ("cell", "structs", "handle")):
            raise _NoIdiom
        if _is_appended(array, target, value):
            item = listed(kept) if array.is_number else kept
            return assigned(array, call("matlab.append", array, item))
        place = _needed(indexing.element(array, subs, storing=True))
        if is_numeric:
            kept = listed(indexing.fitted(value, place))
            place = _by_mask(array, subs, value) or place
        if "grew" in self.record.events[target.base] and target not in self.preallocated:
            kept = self._make_room_for(array, subs, kept, room)
        is_in_place = place.is_number and (place.is_scalar or not place.is_copy)
        return updated(place, kept) if is_in_place else assigned(place, kept)

    def _dealing(self, structs: Code, key: Code, part: str, args: list[Code]) -> Code:
        """``[s.x] = deal(0)`` or ``[s.x] = c{:}``, with or without ``deal``."""
        first = _needed(args[0] if len(args) == 1 else None)
        each, item = self.helper("each"), self.helper("item")
        if first.is_list:
            pairs = call("zip", structs, first.tree.value, strict=True)
            return py("for _0, _1 in _2: _0[_3] = _1", each, item, pairs, key)
        if first.value is None and first.kind != kinds.EMPTY:
            # It is worked out once, and each struct gets its own copy.
            first = self.contained(_needed(self.once(first, "value")), part)
            first = first.then("matlab.copied(_0)")
        return py("for _0 in _1: _0[_2] = _3", each, structs, key, first)

    def _container(
        self, base: Code, part: s.Expression, room: list[Code], field: s.Expression | None = None
    ) -> Code:
        """The array or struct that a part of a target names, once `room` has made it exist."""
        if isinstance(part, s.Name):
            return base
        seen, events = self.record.kind(part), self.record.events[part]
        if "converted" in events or seen.cls in ("unknown", "mixed"):
            raise _NoIdiom
        if isinstance(part, s.Field):
            holder, key = self._container(base, part.base, room, part.name), self.value(part.name)
            if holder.cls != "struct":
                raise _NoIdiom
            if "created" in events:
                made = py("_0.setdefault(_1, _2)", holder, key, empty(seen)).of(seen)
                if seen.cls == "struct":
                    return made
                room.append(made)
            return self._as_array(py("_0[_1]", holder, key), seen, events)
        assert isinstance(part, s.Index)
        array = self._container(base, part.base, room)
        subs = self.subscripts(array, part.arguments)
        if array.cls == "struct" and not part.braces:  # The run only ever made its first element.
            return _needed(indexing.element(array, subs))
        is_one = all(sub.form == "one" for sub in subs)
        if not is_one or array.cls != ("cell" if part.braces else "structs"):
            raise _NoIdiom
        has_new_field = "new field" in self.record.events[part.base]
        if has_new_field or "grew" in self.record.events[part.base]:
            if part.braces or len(subs) > 1 or not array.is_vector or _moves(array, subs):
                raise _NoIdiom
            names = [self.value(field)] if has_new_field and field else []
            room.append(assigned(array, call("matlab.grow_structs", array, subs[0].top, *names)))
        return self._as_array(_needed(indexing.element(array, subs, storing=True)), seen, events)

    @staticmethod
    def _as_array(place: Code, seen: Kind, events: set[str]) -> Code:
        """What a field or cell holds has the dimensions of its size, until it is made to grow."""
        if len(seen.layouts) > 1 and "grew" not in events and seen.cls != "struct":
            raise _NoIdiom
        if seen.classes == {"struct", "structs"} and "created" not in events:
            raise _NoIdiom
        return place.of(seen)

    def _make_room_for(
        self, array: Code, subs: list[Subscript], value: Code, room: list[Code]
    ) -> Code:
        """Add the line that grows an array, and give the value, which that line may have named."""
        if array.is_vector and len(subs) == 2:
            subs = subs[:1] if array.layout == "column" else subs[1:]
        dimensions = {"matrix": 2, "pages": 3}.get(array.layout, 1)
        if len(subs) != dimensions or any(x.form == "mask" for x in subs) or _moves(array, subs):
            raise _NoIdiom
        if array.cls == "structs" and dimensions > 1:
            raise _NoIdiom
        if colons := sum(sub.top is None for sub in subs):  # Their sizes are the value's.
            if colons != (2 if value.is_true_matrix else 1 if value.is_vector else None):
                raise _NoIdiom
            if not value.is_name:
                name = self.helper(f"new_{value.layout}").of(value.kind)
                room.append(assigned(name, value))
                value = name
        lengths = iter([call("len", value), py("_0.shape[1]", value)])
        sizes = [sub.top or next(lengths) for sub in subs]
        function = "matlab.grow_structs" if array.cls == "structs" else "matlab.grow"
        room.append(assigned(array, call(function, array, *sizes)))
        return value

    def _general_store(self, base: Code, target: s.Expression, value: Code) -> Code:
        steps: list[tuple[str, object]] = []
        part = target
        while isinstance(part, (s.Index, s.Field)):
            if isinstance(part, s.Field):
                steps.insert(0, (".", self.value(part.name)))
            else:
                has_end = any(isinstance(node, s.End) for node in s.walk(part.arguments))
                is_inner = has_end and not isinstance(part.base, s.Name)
                outer = self.value(part.base) if is_inner else base
                if is_inner and len(part.arguments) == 1:  # Before it grows, it may be one number.
                    outer = outer.of(replace(outer.kind, layouts=frozenset()))
                keys = [oriented(sub.value) for sub in self.subscripts(outer, part.arguments)]
                steps.insert(0, ("{}" if part.braces else "()", keys))
            part = part.base
        new = py("None") if _is_deletion(target, value) else value
        return assigned(base, library_call("assign", [base, py("_0", steps), new], base.kind))


def _needed(code: Code | None) -> Code:
    if code is None:
        raise _NoIdiom
    return code


def _in_field(holder: Code, value: Code) -> Code:
    """A value as a struct's field, or as a table's column."""
    if holder.cls == "struct":
        return value
    is_plain = value.is_number or value.cls in ("string", "categorical", "cell")
    if holder.cls != "table" or value.layout != "column" or not is_plain:
        raise _NoIdiom
    return call("pd.array", value, dtype="string") if value.cls == "string" else value


def _in_map(entry: Code, value: Code) -> Code:
    """The map copies what it is given. In Python it could not tell a string from a char row."""
    if value.cls in ("string", "handle"):
        raise _NoIdiom
    return updated(entry, value) if value.is_scalar else assigned(entry, oriented(value))


def _is_deletion(target: s.Expression, value: Code) -> bool:
    is_brackets = isinstance(value.source, s.Matrix) and value.kind == kinds.EMPTY
    return is_brackets and isinstance(target, s.Index) and not target.braces


def _is_appended(array: Code, target: s.Index, value: Code) -> bool:
    subscripts = ",".join(map(s.source_text, target.arguments))
    if array.is_vector:
        is_last = subscripts in ("end+1", "end+1,1" if array.layout == "column" else "1,end+1")
        return is_last and (value.is_scalar or target.braces)
    return subscripts == "end+1,:" and array.is_number and value.is_vector


def _moves(array: Code, subs: list[Subscript]) -> bool:
    """Whether the place that subscripts name would move as the array grew."""
    name = ast.dump(array.tree)
    return any(ast.dump(x) == name for sub in subs if sub.top for x in ast.walk(sub.top.tree))


def _by_mask(array: Code, subs: list[Subscript], value: Code) -> Code | None:
    """Where every element gets the same value, their order does not matter."""
    is_mask = len(subs) == 1 and subs[0].form == "mask" and subs[0].key.layout == array.layout
    return py("_0[_1]", array, subs[0].key) if is_mask and value.is_scalar else None
