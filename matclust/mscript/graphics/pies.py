"""Pie charts."""

from __future__ import annotations

import numpy as np

from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.properties import bad_argument, lines_of_text, vector
from matclust.mscript.graphics.primitives import add_polygons, add_text
from matclust.mscript.printf import sprintf
from matclust.mscript.session import Session
from matclust.mscript.values import Categorical, Cell, Strings, Value, is_char, numel


def _sizes(call: Call) -> tuple[np.ndarray, list[str]]:
    """Take the slices' sizes, and their names if they are the counts of categories."""
    given = call.first("the slices' sizes", "各扇区的大小")
    if type(given) is not Categorical:
        return np.maximum(np.nan_to_num(vector(given)), 0), []
    counts = np.bincount(given.data.ravel(), minlength=len(given.categories) + 1)
    return counts[1:], list(given.categories)


def _percentages(shares: np.ndarray, names: list[str]) -> list[str]:
    labels = ["< 1%" if 0 < share < 0.01 else f"{100 * share:.0f}%" for share in shares]
    return [f"{name} ({label})" for name, label in zip(names, labels, strict=False)] or labels


def _add_slice(axes: Axes, turns: np.ndarray, label: str, out: float) -> list[Handle]:
    """A patch and its text. `turns` are its two edges, anticlockwise from the top."""
    arc = 1j * np.exp(2j * np.pi * np.linspace(turns[0], turns[1], 3 + int(100 * np.ptp(turns))))
    middle = 1j * np.exp(2j * np.pi * turns.mean())
    outline = np.append(0, arc) + out * middle
    place = (1.1 + out) * middle
    side = "center" if abs(middle.real) < 0.2 else "left" if middle.real > 0 else "right"
    patch = add_polygons(axes, outline[:, None], FaceColor="flat")
    return [patch, add_text(axes, (place.real, place.imag), label, HorizontalAlignment=side)]


def pie(*args: Value, session: Session, nargout: int) -> Value:
    """Draw slices, anticlockwise from the top, each with its label."""
    call = Call(session, args)
    sizes, names = _sizes(call)
    shares = sizes / max(sizes.sum(), 1)
    labels, apart = _percentages(shares, names), np.zeros(len(sizes))
    for value in call.args:
        if type(value) is str and "%" in value:
            labels = [sprintf(value, [100 * share]) for share in shares.tolist()]
        elif is_char(value) or type(value) in (Cell, Strings, Categorical):
            labels = lines_of_text(value)
        elif numel(value):
            apart = vector(value) != 0
    if not len(labels) == len(apart) == len(sizes):
        raise bad_argument(
            "pie needs a label and an offset for each slice.", "每个扇区都需要标签和偏移量。"
        )
    frame = np.array([-1.2, 1.2])
    axes = call.axes().prepare(Visible=False, DataAspectRatio=np.ones(3), XLim=frame, YLim=frame)
    made, edges = [], np.append(0, shares.cumsum())
    for number, label in enumerate(labels):
        made += _add_slice(axes, edges[number : number + 2], label, 0.1 * apart[number])
        made[-2].values["CData"] = np.array([[number + 1.0]])
    return call.scene.array(made, (1, -1)) if nargout else None


def pie3(*args: Value, session: Session, nargout: int) -> Value:
    """Draw a pie, which is flat here."""
    Call(session, []).scene.ignore("pie3's depth")
    return pie(*args, session=session, nargout=nargout)
