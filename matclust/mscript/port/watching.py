"""What the record needs of some statements, beyond the values of their expressions.

A watcher is called before the statement, and may return a function to be called after it.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from matclust.mscript import indexing, registry
from matclust.mscript import syntax as s
from matclust.mscript import values as v
from matclust.mscript.errors import ScriptError
from matclust.mscript.evaluator.functions import Frame

if TYPE_CHECKING:
    from matclust.mscript.port.record import Record

Finish = Callable[[], None] | None
Watcher = Callable[["Record", Any, Frame], Finish]
WORKSPACE_READERS = ("save", "who", "whos")


def called_name(node: s.Statement) -> str:
    """The name that a statement calls or indexes outermost, or ""."""
    value = getattr(node, "expression", None) or getattr(node, "value", None)
    base = value.base if isinstance(value, s.Index) else value
    return base.name if isinstance(base, s.Name) else ""


def arguments_of(node: s.Statement) -> list[s.Expression]:
    """The arguments of that call."""
    value = getattr(node, "expression", None) or getattr(node, "value", None)
    return value.arguments if isinstance(value, s.Index) else []


def is_graphics(name: str) -> bool:
    """Whether a built-in function belongs to the runner's figures."""
    return ".graphics." in registry.homes().get(name, "")


def text_in(value: v.Value) -> str:
    """The text that a value is, or "" if it is none."""
    return v.to_text(value) if v.is_text(value) else ""


def watchers(record: Record, node: s.Statement) -> list[Watcher]:
    """The watchers of a statement that is about to run for the first time."""
    if not isinstance(node, (s.Assign, s.Evaluate)):
        return []
    found: list[Watcher] = []
    name = called_name(node)
    if name in WORKSPACE_READERS:
        found.append(_readable_variables)
    elif name in ("load", "eval") and isinstance(node, s.Evaluate):
        found.append(_assigned_variables)
    elif is_graphics(name) or _labels_ticks(node):
        found.append(_axes)
    for part in getattr(node, "targets", []):
        while isinstance(part, (s.Index, s.Field)):
            part = part.base
            found.append(partial(_container, part))
    for part in s.walk(node):
        if isinstance(part, s.Index) and s.dotted_name(part.base) == "eval" and part.arguments:
            record.texts[part.arguments[0]] = set()
    return found


def names_in_text(record: Record, node: s.Node) -> list[str]:
    """The words in all the text that was given to an ``eval``."""
    return sorted({*re.findall(r"[A-Za-z]\w*", " ".join(record.texts.get(node, ())), re.ASCII)})


def _readable_variables(record: Record, node: s.Statement, frame: Frame) -> Finish:
    known = record.named.get(node, frame.variables)
    record.named[node] = [name for name in known if name in frame.variables]
    return None


def _assigned_variables(record: Record, node: s.Statement, frame: Frame) -> Finish:
    before = dict(frame.variables)

    def finish() -> None:
        changed = [name for name, value in frame.variables.items() if value is not before.get(name)]
        earlier = record.assigned[node]
        always = {name: earlier.get(name, not earlier) for name in changed}
        record.assigned[node] = dict.fromkeys(earlier, False) | always
        for name in changed:
            record.note(node, name, frame.variables[name])

    return finish


def _labels_ticks(node: s.Statement) -> bool:
    words = (x.name if isinstance(x, s.Name) else getattr(x, "value", "") for x in s.walk(node))
    return any("ticklabel" in word.lower() for word in words if isinstance(word, str))


def _axes(record: Record, node: s.Statement, frame: Frame) -> Finish:
    """Note what a drawing finds: "no axes", "empty axes", or a plot that is "replaced" or "added"
    to; whether they have "3-D", "a legend" or "a chart"; and whether their figure has "other axes"
    or "a colormap". For tick labels, also note whether the ticks are at 1, 2, ... ("x counted") or
    were set ("x ticked").
    """
    from matclust.mscript.graphics.model.axes import Axes
    from matclust.mscript.graphics.model.scene import Scene

    arguments = arguments_of(node)
    axes = _looked_up(arguments[0], frame) if arguments else None
    if not isinstance(axes, Axes):
        figure = frame.file.session.state(Scene).root["CurrentFigure"]
        axes = figure["CurrentAxes"] if hasattr(figure, "children") else None
    events = record.events[node]
    if not isinstance(axes, Axes):
        events.add("no axes")
        return None
    is_chart = axes.kind.name != "axes"
    if axes.children or is_chart:
        events.add("added" if axes.held else "replaced")
    else:
        events.add("empty axes")
    states = {"3-D": axes.is_3d, "a chart": is_chart, "a legend": axes.legend is not None}
    states["other axes"] = len(axes.parent.children) > 1
    states["a colormap"] = "Colormap" in axes.parent.values
    for axis in "XY" if _labels_ticks(node) and not is_chart else "":
        ticks = axes[f"{axis}Tick"]
        states[f"{axis.lower()} counted"] = np.array_equal(ticks, np.arange(1, len(ticks) + 1))
        states[f"{axis.lower()} ticked"] = f"{axis}Tick" in axes.values
    events.update(state for state, holds in states.items() if holds)
    return None


class _Outline(NamedTuple):
    """What is kept of a value. A reference to it would make the assignment copy it."""

    cls: str
    shape: tuple[int, ...]
    fields: int


def _outline(value: v.Value) -> _Outline | None:
    if value is None:
        return None
    if type(value) is np.ndarray:  # The commonest, in a loop that fills an array.
        return _Outline(v.class_of(value), value.shape, 0)
    fields = value if type(value) is dict else getattr(value, "fields", ())
    return _Outline(v.class_of(value), v.shape_of(value), len(fields) if fields else 0)


def _container(part: s.Expression, record: Record, node: s.Assign, frame: Frame) -> Finish:
    """For ``a.b(i).c = x``, note the kind of a, a.b or a.b(i), and what befell it: it was
    "created", "grew", was "converted" to another class, or, as a struct array, got a "new field".
    """
    old = _outline(_looked_up(part, frame))

    def finish() -> None:
        value = _looked_up(part, frame)
        if (new := _outline(value)) is None:
            record.events[part].add("converted")
            return
        record.expression(part, [value])
        if new != old:
            record.events[part].update(_changes(old, new))

    return finish


def _changes(old: _Outline | None, new: _Outline) -> list[str]:
    was_column = old is not None and old.shape[0] > 1 and old.shape[1:] == (1,)
    changes = {
        "created": old is None,
        "grew": old is None or old.shape != new.shape,
        "converted": old and (old.cls != new.cls or (was_column and new.shape[1:] != (1,))),
        "new field": new.shape != (1, 1) and new.fields > (old.fields if old else 0),
    }
    return [change for change, happened in changes.items() if happened]


def _looked_up(node: s.Expression, frame: Frame) -> v.Value:
    """The value of a variable or of a plain part of one, or None. No code of the script runs."""
    match node:
        case s.Name(name=name):
            return frame.declared.get(name, frame.variables).get(name)
        case s.Number(value=value) | s.Text(value=value):
            return value
        case s.Binary(operator="+" | "-"):
            a, b = _looked_up(node.left, frame), _looked_up(node.right, frame)
            if type(a) is type(b) is float:
                return a + b if node.operator == "+" else a - b
        case s.Field():
            struct, name = _looked_up(node.base, frame), _looked_up(node.name, frame)
            return struct.get(text_in(name)) if type(struct) is dict else None
        case s.Index():
            return _element(node, frame)
    return None


def _element(node: s.Index, frame: Frame) -> v.Value:
    array, places = _looked_up(node.base, frame), [_looked_up(x, frame) for x in node.arguments]
    if array is None or isinstance(array, v.Function) or {*map(type, places)} != {float}:
        return None
    try:
        return indexing.contents(array, places)[0] if node.braces else indexing.index(array, places)
    except ScriptError:
        return None
