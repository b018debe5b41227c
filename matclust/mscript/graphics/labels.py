"""Titles, axis labels, texts, legends and annotations."""

from __future__ import annotations

from functools import partial

import numpy as np

from matclust.mscript.graphics.call import Call, size_mismatch
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Graphics, Handle
from matclust.mscript.graphics.model.kinds import COSMETIC, KINDS
from matclust.mscript.graphics.model.labelled import Legend
from matclust.mscript.graphics.model.properties import bad_argument, choice, lines_of_text, matching
from matclust.mscript.graphics.primitives import add_text, show_legend
from matclust.mscript.graphics.rulers import all_axes
from matclust.mscript.session import Session
from matclust.mscript.values import EMPTY, Cell, Value, is_numeric, to_float

_OLD_LOCATIONS = dict(enumerate(("neo", "b", "ne", "nw", "sw", "se"), -1))
_LEGEND_OPTIONS = {*KINDS["legend"].defaults, *COSMETIC} - {"Type", "Parent", "Children", "Title"}


def _label(role: str, *args: Value, session: Session, nargout: int) -> Value:
    call = Call(session, args)
    if call.target and not isinstance(call.target, Axes):
        owners = [call.target]
    else:
        owners = [axes.active if role == "YLabel" else axes for axes in all_axes(call)]
    text = call.first("the text", "文本")
    subtitle = call.args.pop(0) if role == "Title" and len(call.args) % 2 else None
    for owner in owners:
        owner.set(role if owner.has(role) else "Label", text)
        if subtitle is not None:
            owner.set("Subtitle", subtitle)
    labels = [owner[role if owner.has(role) else "Label"] for owner in owners]
    result = call.finish(labels, nargout)
    return (result, owners[0]["Subtitle"]) if nargout > 1 else result


def sgtitle(*args: Value, session: Session, nargout: int) -> Value:
    """Write a title above all of a figure's axes."""
    call = Call(session, args)
    figure = call.figure()
    figure["Title"].set("String", call.args.pop(0) if call.args else "")
    return call.finish([figure["Title"]], nargout)


def text(*args: Value, session: Session, nargout: int) -> Value:
    """Write a text at each of some points."""
    call = Call(session, args)
    axes = call.axes().active
    if call.args and type(call.args[0]) is str:
        return call.finish([axes.add("text")], nargout)
    count = 3 if len(call.args) > 3 and is_numeric(call.args[2]) and len(call.args) % 2 == 0 else 2
    if len(call.args) <= count:
        raise bad_argument("text needs x, y and the text.", "text 需要 x、y 和文本。")
    places = [axes.coordinates(call.args.pop(0), axis).ravel("F") for axis in "XYZ"[:count]]
    given = call.args.pop(0)
    if len({len(each) for each in places} - {1}) > 1:
        raise size_mismatch(*(each[None] for each in places))
    points = np.column_stack(np.broadcast_arrays(*places))
    items = given.items() if type(given) is Cell else lines_of_text(given)
    texts = list(map(lines_of_text, items))
    if len(points) == 1 or len(texts) < 2:
        texts = [[line for lines in texts for line in lines]] * len(points)
    if len(texts) != len(points):
        raise bad_argument(
            f"There are {len(points)} points, but {len(texts)} texts.",
            f"有 {len(points)} 个点，但有 {len(texts)} 段文本。",
        )
    made = [add_text(axes, point, lines) for point, lines in zip(points, texts, strict=True)]
    return call.finish(made, nargout)


def gtext(*args: Value, session: Session, nargout: int) -> Value:
    """Write a text that MATLAB would let the mouse place. Each goes below the last."""
    call = Call(session, args)
    session.notice(
        "gtext cannot wait for the mouse, so its texts are put at the top left.",
        "gtext 无法等待鼠标点击，文本已放在左上角。",
    )
    axes = call.axes()
    earlier = sum(plot["Tag"] == "gtext" for plot in axes.children)
    place, lines = (0.04, 0.95 - 0.06 * earlier), lines_of_text(call.first("the text", "文本"))
    return call.finish([add_text(axes, place, lines, Units="normalized", Tag="gtext")], nargout)


def _options_start(args: list[Value]) -> int:
    """Where a legend's labels end. A label may look like an option, unless a value follows it."""
    for place, arg in enumerate(args):
        if type(arg) is not str or len(arg) < 3 or (len(args) - place) % 2:
            continue
        name = next(iter(matching(arg, _LEGEND_OPTIONS)), "")
        # As the first of several texts, 'Color' or 'Position' is more likely a label.
        is_likely = place > 0 or name == "Interpreter" or type(args[1]) is not str
        if name in ("Location", "Orientation") or (name.lower() == arg.lower() and is_likely):
            return place
    return len(args)


def _listed_plots(call: Call) -> list[Handle] | None:
    """Take the plots that a legend is to list, if given, and aim the call at their axes."""
    plots = None
    if call.target and not isinstance(call.target, Axes):
        call.args.insert(0, call.target)
        call.target = None
    if call.args and (
        isinstance(call.args[0], Graphics) or (is_numeric(call.args[0]) and len(call.args) > 1)
    ):
        plots = call.scene.handles(call.args.pop(0))
        if plots and isinstance(plots[0], Legend):
            call.target, plots = plots[0].axes, None
        elif plots:
            call.target = plots[0].ancestor("axes") or call.target
    return plots


def legend(*args: Value, session: Session, nargout: int) -> Value:
    """Name the plots."""
    call = Call(session, args)
    plots, axes = _listed_plots(call), call.axes()
    word = call.args[0].lower() if len(call.args) == 1 and type(call.args[0]) is str else ""
    if word == "off":
        if axes.legend:
            axes.legend.delete()
        axes.legend = None
        return EMPTY if nargout else None
    if word in ("show", "on", "hide", "toggle", "boxon", "boxoff"):
        was_shown = bool(axes.legend and axes.legend["Visible"])
        on = not was_shown if word == "toggle" else word not in ("hide", "boxoff")
        made = show_legend(axes)
        made.values["Box" if "box" in word else "Visible"] = on
        return made if nargout else None
    start = _options_start(call.args)
    labels, call.args = call.args[:start], call.args[start:]
    if len(labels) > 1 and type(labels[-1]) is float and labels[-1] in _OLD_LOCATIONS:
        call.args += ["Location", _OLD_LOCATIONS[int(labels.pop())]]
    names = [name for label in labels for name in lines_of_text(label) or [""]]
    made = show_legend(axes, plots, names or None)
    if type(position := call.option("Location")) is str:
        made.set("Location", position)
    elif position is not None:
        made.set("Position", position)
    if nargout > 1:  # The old outputs. The samples are not objects here.
        call.scene.ignore("[legend, icons]")
        shown = call.scene.array(made.entries)
        return call.finish([made], 1), call.scene.array([]), shown, made.get("String")
    return call.finish([made], nargout)


def annotation(*args: Value, session: Session, nargout: int) -> Value:
    """Draw a box, line or arrow, at fractions of the figure."""
    call = Call(session, args)
    figure = call.figure()
    shapes = ("textbox", "rectangle", "ellipse", "line", "arrow", "doublearrow", "textarrow")
    shape = choice(call.args.pop(0) if call.args else "", shapes, "The annotation")
    data = call.data(least=0, most=2)
    if shape in shapes[:3]:
        made = figure.add("textboxshape" if shape == "textbox" else "rectangleshape")
        made.values["Curvature"] = np.full(2, float(shape == "ellipse"))
        names: tuple[str, ...] = ("Position",)
    else:
        heads = {"line": "-", "doublearrow": "<|-|>"}.get(shape, "-|>")
        made = figure.add("arrowshape", Heads=heads)
        names = ("X", "Y")
    made.values["HandleVisibility"] = "off"
    for name, value in zip(names, data, strict=False):
        made.set(name, value)
    return call.finish([made], nargout)


def _set_font(name: str, *args: Value, session: Session) -> None:
    call = Call(session, args)
    call.flag("points", "pixels")
    step = {"increase": 1.1, "decrease": 0.9}.get(call.flag("increase", "decrease") or "")
    scale = call.option("scale", step)
    for handle in (call.target or call.scene.figure()).descendants():
        if handle.has(name):
            handle.set(name, call.args[0] if scale is None else handle[name] * to_float(scale))


FUNCTIONS = {
    **{
        role.lower(): partial(_label, role)
        for role in ("Title", "Subtitle", "XLabel", "YLabel", "ZLabel")
    },
    **{name.lower(): partial(_set_font, name) for name in ("FontSize", "FontName")},
    "suptitle": sgtitle,
}
