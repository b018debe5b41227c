"""Making, choosing, clearing and closing figures and axes."""

from __future__ import annotations

from functools import partial

import numpy as np

from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.placement import Tile, overlap
from matclust.mscript.graphics.model.properties import bad_argument, numbers, vector
from matclust.mscript.graphics.model.scene import Figure, Scene
from matclust.mscript.graphics.model.tiles import TiledLayout
from matclust.mscript.session import Session
from matclust.mscript.values import Value, is_numeric, is_text, to_int, to_text

_MOST_TILES = 10_000


def figure(*args: Value, session: Session, nargout: int) -> Value:
    """Make a figure, or make one current."""
    call = Call(session, args)
    scene, chosen = call.scene, call.target
    if chosen is None and call.args and is_numeric(call.args[0]):
        if (number := to_int(call.args.pop(0))) < 1:
            raise bad_argument("A figure's number must be 1 or more.", "图窗编号必须是正整数。")
        chosen = scene.find(number) or scene.new_figure(number)
    chosen = chosen if chosen and chosen is not scene.root else scene.new_figure()
    scene.select(chosen if isinstance(chosen, Figure) else None)
    return call.finish([chosen], nargout)


def gcf(*, session: Session) -> Value:
    """The current figure."""
    return session.state(Scene).figure()


def gca(*parent: Value, session: Session) -> Value:
    """The current axes."""
    call = Call(session, parent)
    return (call.target and call.target["CurrentAxes"]) or call.scene.axes()


def groot(*, session: Session) -> Value:
    """The root object."""
    return session.state(Scene).root


def clf(*args: Value, session: Session, nargout: int) -> Value:
    """Empty a figure."""
    call = Call(session, args)
    reset = call.flag("reset")
    if call.args:
        call.target = call.scene.handles(call.args[0])[0]
    cleared = call.figure()
    cleared.clear()
    if reset:
        kept = ("Number", "Position", "Units")
        cleared.values = {name: value for name, value in cleared.values.items() if name in kept}
    return cleared if nargout else None


def cla(*args: Value, session: Session) -> None:
    """Empty some axes."""
    call = Call(session, args)
    if call.flag("reset"):
        call.axes().reset()
    else:
        call.axes().active.clear()
        call.axes().values.pop("ColorOrderIndex", None)


def close(*args: Value, session: Session, nargout: int) -> Value:
    """Close figures: the current one, all, or those given by handle, number or name."""
    scene = session.state(Scene)
    opened = scene.root.children
    args = tuple(a for a in args if not is_text(a) or to_text(a).lower() not in ("force", "hidden"))
    chosen = [] if args else opened[-1:]
    for arg in args:
        text = to_text(arg) if is_text(arg) else None
        if text is None or text.isdigit():
            chosen += scene.handles(arg if text is None else float(text))
        else:
            chosen += [each for each in opened if text.lower() == "all" or each["Name"] == text]
    for each in dict.fromkeys(chosen):
        each.ancestor("figure").delete()
    return True if nargout else None


def axes(*args: Value, session: Session, nargout: int, kind: str = "axes") -> Value:
    """Make axes, or make some current."""
    call = Call(session, args)
    if len(call.args) == 1 and is_numeric(call.args[0]):
        call.target = call.scene.handles(call.args.pop())[0]
    if isinstance(call.target, Axes):
        made = call.figure().select(call.target)
    else:
        made = call.figure().new_axes()
        made.reset(kind)
    return call.finish([made], nargout)


def newplot(*args: Value, session: Session, nargout: int) -> Value:
    """Get the axes ready for a plot."""
    call = Call(session, args)
    return call.finish([call.axes().prepare().left], nargout)


def _subplot_tile(data: list[Value]) -> Tile:
    if len(data) == 1:
        digits = to_int(data[0])
        data = [float(digits // 100), float(digits // 10 % 10), float(digits % 10)]
    if len(data) != 3:
        raise bad_argument(
            "subplot takes rows, columns and a place.", "subplot 需要行数、列数和位置。"
        )
    rows, columns, places = to_int(data[0]), to_int(data[1]), vector(data[2]) - 1
    if min(rows, columns, places.size) < 1 or places.min() < 0 or places.max() >= rows * columns:
        raise bad_argument(
            f"A {rows}-by-{columns} grid has no subplot {places.max(initial=-1) + 1:g}.",
            f"{rows}×{columns} 的网格中没有第 {places.max(initial=-1) + 1:g} 个子图。",
        )
    down, across = np.divmod(places, columns)
    return Tile(rows, columns, down.min(), across.min(), np.ptp(down) + 1, np.ptp(across) + 1)


def _lies_in(axes: Axes, tile: Tile, box: np.ndarray) -> bool:
    """Whether axes are those of a subplot. They keep its number when they are moved."""
    return axes.tile == tile != Tile(1, 1) or abs(axes.box() - box).max() < 1e-6


def subplot(*args: Value, session: Session, nargout: int) -> Value:
    """Choose axes in a grid: those already there, or new ones that replace any they overlap."""
    call = Call(session, args)
    owner = call.figure()
    if isinstance(call.target, Axes):
        return call.finish([owner.select(call.target)], nargout)
    replace = call.flag("replace", "align") == "replace"
    if call.args and type(call.args[0]) is str and call.args[0].isdigit():
        call.args[0] = float(call.args[0])
    position = call.option("Position")
    data = call.data(least=int(position is None), most=4)
    given = data.pop() if data and isinstance(data[-1], Axes) else None
    tile = _subplot_tile(data) if data else Tile(1, 1)
    box = tile.box() if position is None else vector(position)
    if layout := owner.layout():
        layout.delete()
    for old in owner.all_axes():
        if old is given or (not (replace or given) and _lies_in(old, tile, box)):
            old.tile = tile
            if old is given:
                old.values.pop("Position", None)
            return call.finish([owner.select(old)], nargout)
    for old in owner.all_axes():
        if overlap(old.box(), box):
            old.delete()
    made = owner.new_axes(tile)
    if position is not None:
        made.set("Position", position)
    return call.finish([made], nargout)


def tiledlayout(*args: Value, session: Session, nargout: int) -> Value:
    """Replace a figure's contents with a grid for `nexttile`."""
    call = Call(session, args)
    if isinstance(call.target, TiledLayout):
        raise bad_argument(
            "matclust does not nest tiled layouts.", "matclust 不支持嵌套的分块布局。"
        )
    owner = call.figure()
    flow = call.flag("flow", "vertical", "horizontal") or ""
    size = [to_int(value) for value in call.data(least=0, most=2)]
    rows, columns = size if len(size) == 2 else (1, 1)
    if min(rows, columns) < 1 or rows * columns > _MOST_TILES:
        raise bad_argument(
            f"A layout has 1 to {_MOST_TILES:,} tiles.",
            f"布局的图块数必须在 1 到 {_MOST_TILES} 之间。",
        )
    owner.clear()
    layout = TiledLayout(owner, rows, columns, flow or ("" if size else "flow"))
    owner.children.append(layout)
    return call.finish([layout], nargout)


def nexttile(*args: Value, session: Session, nargout: int) -> Value:
    """Choose axes in the tiled layout."""
    call = Call(session, args)
    layout = call.figure().layout() or tiledlayout(call.figure(), session=session, nargout=1)
    number, span = None, None
    for value in map(numbers, call.data(least=0, most=2)):
        if value.size == 2:
            span = (int(value.flat[0]), int(value.flat[1]))
        else:
            number = to_int(value)
    return call.finish([layout.next_tile(number, span)], nargout)


FUNCTIONS = {"polaraxes": partial(axes, kind="polaraxes"), "geoaxes": axes}
