"""clustergram, as a value in a script. `matclust.hierarchy` arranges and draws it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.hierarchy.clustergram import Clustergram
from matclust.hierarchy.clustergram import clustergram as make
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.scene import Scene
from matclust.mscript.library import bridge
from matclust.mscript.session import Session
from matclust.mscript.values import Object, Value, cell, to_text, wrong_class


class ClustergramObject(Object):
    """A clustergram, as a value in a script."""

    class_name = "clustergram"

    def __init__(self, wrapped: Clustergram) -> None:
        self.wrapped = wrapped

    def get(self, name: str) -> Value:
        value = self.wrapped.get(name)
        if isinstance(value, list) and name.lower().endswith("labels"):
            return cell(value, (-1, 1) if name.lower().startswith("row") else (1, -1))
        return bridge.from_python(value)

    def set(self, name: str, value: Value) -> Value:
        self.wrapped.set(name, bridge.to_python(value))
        return self

    def properties(self) -> dict[str, Value]:
        shown = ("RowLabels", "ColumnLabels", "Standardize", "Cluster", "Linkage")
        return {name: self.get(name) for name in shown}

    def display(self, session: Session) -> list[str]:
        return [repr(self.wrapped)]

    def method(self, name: str) -> Callable[..., Any] | None:
        return _show if name in ("plot", "view") else FUNCTIONS.get(name)


def _show(shown: ClustergramObject, *figure: Value, session: Session, nargout: int = 0) -> Value:
    """Put a clustergram in a figure, by default one of its own that does not become current."""
    scene = session.state(Scene)
    owner = scene.handles(figure[0])[0] if figure else scene.new_figure()
    owner.clear()
    owner.add("clustergram", Source=shown.wrapped)
    owner.values.setdefault("Position", np.array([100.0, 100, 680, 580]))
    if len(scene.root.children) > 1:
        scene.select(scene.root.children[-2] if not figure else owner)
    if not nargout:
        return None
    scene.ignore("axes = plot(clustergram)")  # These are not drawn, so nor are changes to them.
    return Axes(owner)


def clustergram(*args: Value, session: Session) -> Value:
    """Draw a heat map with its trees."""
    made = ClustergramObject(make(*map(bridge.to_python, args), Draw=False, nargout=1))
    _show(made, session=session)
    return made


def _wrapped(value: Value) -> Clustergram:
    if not isinstance(value, ClustergramObject):
        raise wrong_class(value, "a clustergram", "clustergram 对象")
    return value.wrapped


def _add_text(method: str, shown: Value, text: Value, *style: Value, session: Session) -> None:
    getattr(_wrapped(shown), method)(to_text(text))
    if style:
        session.state(Scene).ignore(f"{method}(..., Name, Value)")


def _cluster_group(shown: Value, index: Value, dimension: Value, *, session: Session) -> Value:
    made = ClustergramObject(
        _wrapped(shown).clusterGroup(*map(bridge.to_python, (index, dimension)))
    )
    _show(made, session=session)
    return made


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(_add_text, name) for name in ("addTitle", "addXLabel", "addYLabel")},
    "clusterGroup": _cluster_group,
}
