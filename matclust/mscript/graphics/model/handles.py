"""Graphics objects and arrays of them, as values in a script."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript import assignment, concat, indexing, operators
from matclust.mscript.errors import ScriptError
from matclust.mscript.graphics.model.kinds import ALIASES, COSMETIC, COSMETIC_DEFAULTS, KINDS
from matclust.mscript.graphics.model.properties import (
    bad_argument,
    choice,
    matching,
    read_property,
    script_value,
)
from matclust.mscript.values import EMPTY, Object, Value, elements, normal, numel, to_int, to_text

if TYPE_CHECKING:
    from matclust.mscript.graphics.model.scene import Scene
    from matclust.mscript.session import Session

_READ_ONLY = "Type Number Values XEndPoints YEndPoints NormalizedValues Extent".split()
_DISPLAYED = """Number Name String Color FaceColor LineStyle LineWidth Marker MarkerSize XLim YLim
    Position XData YData""".split()
_REARRANGING = "flip fliplr flipud reshape repmat circshift unique setdiff union intersect".split()


class Graphics(Object):
    """One graphics object or an array of them. Arrays are indexed and joined by their numbers."""

    scene: Scene

    def numbers(self) -> Value:
        """MATLAB's ``double(h)``. NaN stands for an element that was never set."""
        raise NotImplementedError

    def index(self, subscripts: Sequence[Value]) -> Value:
        return self.scene.objects(indexing.index(self.numbers(), subscripts))

    def assign(self, subscripts: Sequence[Value], value: Value) -> Value:
        # Growth fills with 0, which is the root's number, so all are shifted by 1 meanwhile.
        old = normal(np.array(elements(self.numbers()) + 1))
        if value is None:
            new = assignment.remove(old, subscripts)
        else:
            new = assignment.assign(old, subscripts, normal(elements(as_numbers(value)) + 1))
        return self.scene.objects(np.where(elements(new) == 0, np.nan, elements(new) - 1))

    def assign_into(self, target: Value, subscripts: Sequence[Value]) -> Value:
        if numel(target):
            return assignment.assign(target, subscripts, self.numbers())
        return HandleArray(self.scene, EMPTY).assign(subscripts, self)

    def concatenate(self, values: Sequence[Value], axis: int) -> Value:
        return self.scene.objects(concat.concatenate(list(map(as_numbers, values)), axis))

    def method(self, name: str) -> Callable[..., Any] | None:
        if name in ("eq", "ne"):
            return lambda a, b: getattr(operators, name)(as_numbers(a), as_numbers(b))
        if name == "double":
            return as_numbers
        if name in ("transpose", "ctranspose"):
            return lambda h: self.scene.objects(elements(h.numbers()).T)
        if name in _REARRANGING or name == "ismember":
            return partial(self._by_numbers, name)
        return None

    def _by_numbers(self, function: str, *args: Value) -> Value:
        result = self.scene.session.call(function, *map(as_numbers, args))[0]
        return result if function == "ismember" else self.scene.objects(result)


def as_numbers(value: Value) -> Value:
    """Graphics objects as their numbers, and any other value as it is."""
    return value.numbers() if isinstance(value, Graphics) else value


class HandleArray(Graphics):
    """Any number of graphics objects but one."""

    is_list = True

    def __init__(self, scene: Scene, numbers: np.ndarray) -> None:
        self.scene, self._numbers, self.shape = scene, numbers, numbers.shape

    def numbers(self) -> Value:
        return normal(self._numbers)

    def _class_names(self) -> list[str]:
        found = map(self.scene.numbered.get, self._numbers.ravel("F").tolist())
        return [h.class_name if h else "matlab.graphics.GraphicsPlaceholder" for h in found]

    @property
    def class_name(self) -> str:  # type: ignore[override]
        """The elements' class, if they have one in common."""
        names = set(self._class_names())
        return names.pop() if len(names) == 1 else "matlab.graphics.Graphics"

    def get(self, name: str) -> Value:
        return tuple(handle.get(name) for handle in self.scene.handles(self))

    def display(self, session: Session) -> list[str]:
        return [f"  {name.rpartition('.')[2]}" for name in self._class_names()]


@cache
def _candidates(kind: str, text: str) -> tuple[str, ...]:
    """The properties that `text` could name, those that are drawn coming before cosmetic ones."""
    own, aliases = KINDS[kind].defaults, ALIASES.get(kind, {})
    modes = [f"{name}Mode" for name in own]
    every = [*own, *aliases, *modes, *COSMETIC]
    found = [name for name in every if name.lower() == text.lower()][:1]
    found = found or matching(text, [*own, *aliases]) or matching(text, [*modes, *COSMETIC])
    return tuple(aliases.get(name, name) for name in found)


class Handle(Graphics):
    """A graphics object. ``handle[name]`` is a property in its stored form.

    Attributes
    ----------
    values : dict
        The properties that have been set. The others have their kind's defaults.
    children : list of Handle
        In the order of drawing, which is the reverse of MATLAB's Children.
    line : int
        The script's line that made it.
    """

    def __init__(self, kind: str, parent: Handle, **values: Any) -> None:
        self.kind, self.parent, self.scene = KINDS[kind], parent, parent.scene
        self.values = self.scene.defaults.get(kind, {}) | values
        self.children: list[Handle] = []
        self.deleted = False
        self.line: int = getattr(self.scene.session, "line", 0)
        self._number: float | None = None

    @property
    def class_name(self) -> str:  # type: ignore[override]
        """MATLAB's name for this kind."""
        return self.kind.class_name

    def __getitem__(self, name: str) -> Any:
        value = self.values.get(name, self.kind.defaults.get(name))
        return self.automatic(name) if value is None else value

    def exists(self) -> bool:
        """Whether neither this object nor one that holds it has been deleted or closed."""
        return not self.deleted and (self.parent is self or self.parent.exists())

    def has(self, name: str) -> bool:
        """Whether this kind has a property of exactly that name."""
        return name in self.kind.defaults

    def automatic(self, name: str) -> Any:
        """The value of a property that has not been set, and has no fixed default."""
        if name == "Children":
            shown = [child for child in self.children if child["HandleVisibility"] == "on"]
            return self.scene.array(shown[::-1])
        if name == "Parent":
            return None if self.parent is self else self.parent
        if name == "Annotation":
            return self.values.setdefault(name, Handle("entry", self))
        if name == "LegendInformation":
            return self
        return self.kind.name if name == "Type" else None

    def parts(self) -> list[Handle]:
        """The simple plots as which this one is drawn."""
        return [self]

    def store(self, name: str, value: Value) -> None:
        """Set a property by its full name, from a script's value."""
        if name == "Children":
            ordered = self.scene.handles(value)[::-1]
            if not set(ordered) <= set(self.children):
                raise bad_argument("Children may only be reordered.", "Children 只能重新排序。")
            self.children = [child for child in self.children if child not in ordered] + ordered
        elif name.endswith("Position") and self.kind.name != "text" and numel(value) != 4:
            raise bad_argument(f"{name} must have 4 elements.", f"{name} 必须有 4 个元素。")
        elif name == "SeriesIndex":
            order, index = self.parent["ColorOrder"], to_int(value)
            self.values |= {name: float(index), "Color": tuple(order[(index - 1) % len(order)])}
        elif name == "Parent":
            self.parent.children.remove(self)
            (self.parent,) = self.scene.handles(value)
            self.parent.children.append(self)
        else:
            self.values[name] = read_property(name, value, self.kind.defaults[name])

    def property_name(self, text: str) -> str:
        """The full name of a property."""
        found = _candidates(self.kind.name, text)
        if not self.exists():
            raise invalid_handle()
        if len(found) == 1:
            return found[0]
        kind = self.class_name.rpartition(".")[2]
        if found:
            raise ScriptError(
                "MATLAB:class:AmbiguousProperty",
                f"'{text}' is short for several properties of {kind}: {', '.join(found)}.",
                f"'{text}' 可能指 {kind} 的多个属性：{'、'.join(found)}。",
            )
        raise ScriptError(
            "MATLAB:hg:InvalidProperty",
            f"The class {kind} has no property '{text}' that matclust supports.",
            f"{kind} 没有 matclust 支持的属性 '{text}'。",
        )

    def knows(self, text: str) -> bool:
        """Whether `text` names one of this object's own properties."""
        return any(map(self.has, _candidates(self.kind.name, text)))

    def get(self, name: str) -> Value:
        name = self.property_name(name)
        if name.endswith("Mode") and self.has(name[:-4]):
            return "auto" if self.values.get(name[:-4]) is None else "manual"
        if not self.has(name):
            self.scene.ignore(name)
            return self.values.get(name, COSMETIC_DEFAULTS.get(name, EMPTY))
        return EMPTY if (stored := self[name]) is None else script_value(name, stored)

    def set(self, name: str, value: Value) -> Value:
        if name.lower().startswith("default"):
            self.scene.set_default(name, value)
            return self
        name = self.property_name(name)
        if name in _READ_ONLY:
            raise bad_argument(f"The property {name} is read-only.", f"属性 {name} 是只读的。")
        if name.endswith("Mode") and self.has(base := name[:-4]):
            frozen = self[base]
            self.values.pop(base, None)
            if choice(value, ("auto", "manual"), name) == "manual":
                self.values[base] = frozen
        elif not self.has(name):
            self.values[name] = value
            self.scene.ignore(name)
        elif not (isinstance(value, Object) and self[name] is value):  # As in ax.Title.Color = c.
            self.store(name, value)
        return self

    def set_pairs(self, pairs: Sequence[Value]) -> None:
        """Set properties from names and values in turn."""
        if len(pairs) % 2:
            raise bad_argument(
                f"'{pairs[-1]}' is neither a line code nor a property followed by its value."
                if type(pairs[-1]) is str
                else "Property names and values must come in pairs.",
                "属性名和属性值必须成对出现，线型代码必须有效。",
            )
        for name, value in zip(pairs[::2], pairs[1::2], strict=True):
            self.set(to_text(name), value)

    def properties(self) -> dict[str, Value]:
        return {name: self.get(name) for name in _DISPLAYED if self.has(name) and self.exists()}

    def numbers(self) -> float:
        if self._number is None:
            self._number = self.scene.register(self)
        return self._number

    def add(self, kind: str, **values: Any) -> Handle:
        """Make a child."""
        self.children.append(Handle(kind, self, **values))
        return self.children[-1]

    def descendants(self) -> Iterator[Handle]:
        """This object and all below it, in the order of `findobj`."""
        level = [self]
        while level:
            yield from level
            level = [child for each in level for child in each.children[::-1]]

    def ancestor(self, kind: str) -> Any:
        """The nearest object of a kind, from this one upwards, or None."""
        if self.kind.name == kind:
            return self
        return None if self.parent is self else self.parent.ancestor(kind)

    def clear(self) -> None:
        """Delete the children."""
        for each in list(self.descendants())[1:]:
            each.deleted = True
        self.children = []

    def delete(self) -> None:
        """Take this object out of its figure."""
        self.clear()
        self.deleted = True
        if self in self.parent.children:
            self.parent.children.remove(self)


def invalid_handle() -> ScriptError:
    """The error for a value that is no graphics object, or one that is gone."""
    return ScriptError(
        "MATLAB:class:InvalidHandle",
        "This is not a graphics object, or it has been deleted.",
        "这不是图形对象，或者该对象已被删除。",
    )
