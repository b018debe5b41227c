"""Reading, changing, finding and deleting graphics objects."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from matclust.mscript.errors import unsupported
from matclust.mscript.graphics.call import as_pairs
from matclust.mscript.graphics.model.handles import Graphics, Handle, HandleArray, as_numbers
from matclust.mscript.graphics.model.labelled import Label
from matclust.mscript.graphics.model.properties import bad_argument, choice, read_property, vector
from matclust.mscript.graphics.model.scene import Scene
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import (
    EMPTY,
    Cell,
    Object,
    Value,
    cell,
    elements,
    is_numeric,
    is_text,
    shape_of,
    to_text,
    to_texts,
)


class _Condition(NamedTuple):
    name: str
    value: Value
    holds: bool


def _targets(value: Value, session: Session) -> Sequence[Object]:
    if isinstance(value, Object) and not isinstance(value, Graphics):
        return [value]
    return session.state(Scene).handles(value)


def set_(objects: Value, *args: Value, session: Session) -> None:
    """Set properties, from pairs, structures, or a cell of names and a cell of values."""
    targets, pairs = _targets(objects, session), as_pairs(args)
    if len(pairs) % 2:
        raise bad_argument("set needs a value after each name.", "set 的每个属性名后都需要一个值。")
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        if type(name) is not Cell:
            for target in targets:
                target.set(to_text(name), value)
            continue
        names = to_texts(name)
        shapes = (len(targets), len(names)), (1, len(names))
        if type(value) is not Cell or shape_of(value) not in shapes:
            raise bad_argument(
                "The cell of values needs a row for each object, and a column for each name.",
                "值元胞数组必须每个对象一行、每个属性名一列。",
            )
        for row, target in enumerate(targets):
            for each, item in zip(names, value.data[row % len(value.data)], strict=True):
                target.set(each, item)


def get(objects: Value, name: Value = None, *, session: Session) -> Value:
    """One property, a cell of them for several objects or names, or a structure of all."""
    targets = _targets(objects, session)
    if not targets:
        return EMPTY
    if name is None:
        first = targets[0]
        if not isinstance(first, Handle):
            return first.properties()
        return {name: first.get(name) for name in sorted(first.kind.defaults)}
    if len(targets) == 1 and is_text(name):
        return targets[0].get(to_text(name))
    return cell((each.get(n) for n in to_texts(name) for each in targets), (len(targets), -1))


def _has_value(name: str, wanted: Value, handle: Handle) -> bool:
    if not handle.knows(name):
        return False
    name = handle.property_name(name)
    stored = handle[name]
    if name == "Type" or (isinstance(stored, str) and name in ("Tag", "Name", "DisplayName")):
        text = to_text(wanted)
        return stored == (text.lower() if name == "Type" else text)
    if isinstance(stored, Object) or isinstance(wanted, Object):
        return stored is wanted
    return np.array_equal(stored, read_property(name, wanted, handle.kind.defaults[name]))


def _meets(handle: Handle, condition: _Condition) -> bool:
    if condition.name == "-property":
        return handle.knows(to_text(condition.value)) == condition.holds
    return _has_value(condition.name, condition.value, handle) == condition.holds


def _conditions(args: list[Value]) -> list[list[_Condition]]:
    """Alternatives, each a list of conditions that must all be met."""
    alternatives: list[list[_Condition]] = [[]]
    holds = True
    while args:
        word = to_text(args.pop(0)).lower()
        if word == "-or":
            alternatives.append([])
        elif word == "-not":
            holds = False
        elif word != "-and":
            if not args or (word.startswith("-") and word != "-property"):
                raise unsupported(f"findobj's '{word}' in this form")
            alternatives[-1].append(_Condition(word, args.pop(0), holds))
            holds = True
    return alternatives


def findobj(*args: Value, session: Session, hidden: bool = False) -> Value:
    """The objects at or below some that have given property values."""
    scene, rest = session.state(Scene), list(args)
    roots = scene.handles(rest.pop(0)) if rest and not is_text(rest[0]) else [scene.root]
    depth = np.inf
    if rest and to_text(rest[0]) == "flat":
        depth, rest = 0, rest[1:]
    words = [arg if type(arg) is str else "" for arg in rest]
    if "-depth" in words:
        at = words.index("-depth")
        depth = vector(rest.pop(at + 1))[0]
        del rest[at]
    found: list[Handle] = []
    level = roots
    while level and depth >= 0:
        found += level
        level, depth = [child for each in level for child in _children(each, hidden)], depth - 1
    alternatives = _conditions(rest)
    return scene.array(
        [h for h in found if any(all(_meets(h, c) for c in each) for each in alternatives)]
    )


def _children(handle: Handle, hidden: bool) -> list[Handle]:
    if not hidden:
        return [child for child in handle.children[::-1] if child["HandleVisibility"] == "on"]
    return handle.children[::-1] + [x for x in handle.values.values() if isinstance(x, Label)]


def allchild(objects: Value, *, session: Session) -> Value:
    """The children, hidden ones included."""
    scene = session.state(Scene)
    return scene.array([child for h in scene.handles(objects) for child in h.children[::-1]])


def delete(*objects: Value, session: Session) -> None:
    """Delete graphics objects. A script may not delete files."""
    if any(is_text(value) for value in objects):
        raise unsupported("deleting files", "删除文件")
    scene = session.state(Scene)
    for value in objects:
        for number in vector(as_numbers(value)).tolist():
            if (handle := scene.find(number)) and handle is not scene.root:
                handle.delete()


def isgraphics(value: Value, kind: Value = None, *, session: Session) -> Value:
    """Which elements are graphics objects that still exist, and perhaps of one Type."""
    numbers = as_numbers(value)
    if not is_numeric(numbers):
        return np.zeros(shape_of(value), bool)
    found = map(session.state(Scene).find, elements(numbers).ravel().tolist())
    tests = [
        h is not None and (kind is None or h.kind.name == to_text(kind).lower()) for h in found
    ]
    return np.array(tests, bool).reshape(shape_of(value))


def gobjects(*size: Value, session: Session) -> Value:
    """An array with room for graphics objects."""
    shape = [max(int(length), 0) for value in size for length in vector(value)] or [1]
    shape *= 2 if len(shape) == 1 else 1
    check_size(tuple(shape))
    return HandleArray(session.state(Scene), np.full(shape, np.nan))


def ancestor(value: Value, kind: Value, *toplevel: Value, session: Session) -> Value:
    """The nearest enclosing object of a Type."""
    return session.state(Scene).handles(value)[0].ancestor(to_text(kind).lower()) or EMPTY


def isprop(value: Value, name: Value) -> bool:
    """Whether an object has a property."""
    if isinstance(value, Handle):
        return to_text(name).lower() in map(str.lower, value.kind.defaults)
    return isinstance(value, Object) and to_text(name) in value.properties()


def uistack(objects: Value, move: Value = "up", steps: Value = 1.0, *, session: Session) -> None:
    """Move objects towards the front or the back."""
    count = int(vector(steps)[0])
    shifts = {"up": count, "down": -count, "top": 10**9, "bottom": -(10**9)}
    shift = shifts[choice(move, shifts, "The direction")]
    for handle in session.state(Scene).handles(objects):
        siblings = handle.parent.children
        place = siblings.index(handle)
        siblings.insert(max(place + shift, 0), siblings.pop(place))


FUNCTIONS = {
    "findall": partial(findobj, hidden=True),
    **dict.fromkeys(("ishandle", "ishghandle", "isvalid"), isgraphics),
}
