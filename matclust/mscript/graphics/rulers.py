"""hold, and the limits, ticks, grid, shape and view of axes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.model.axes import VIEW_3D, Axes
from matclust.mscript.graphics.model.handles import HandleArray
from matclust.mscript.graphics.model.properties import bad_argument, choice, switch, vector
from matclust.mscript.session import Session
from matclust.mscript.values import Value, normal, to_text

_STYLES = ("auto", "manual", "tight", "padded", "tickaligned", "fill", "equal", "image", "square")
_AXIS_WORDS = (*_STYLES, "normal", "vis3d", "ij", "xy", "on", "off")
_FORMATS = {"usd": "$%.2f", "percentage": "%g%%", "degrees": "%g°", "auto": ""}


def all_axes(call: Call) -> list[Axes]:
    """The axes that a call applies to, which may be given as an array."""
    if not (call.args and isinstance(call.args[0], HandleArray)):
        return [call.axes()]
    return [Call(call.session, [handle]).axes() for handle in call.scene.handles(call.args.pop(0))]


def hold(*args: Value, session: Session) -> None:
    """Keep what is drawn when more is added, or stop doing so."""
    call = Call(session, args)
    for axes in all_axes(call):
        if not call.args:
            held = not axes.held
            session.write(f"Current plot {'held' if held else 'released'}\n")
        else:
            held = str(call.args[0]).lower() == "all" or switch(call.args[0], "hold's argument")
        axes.left.values["NextPlot"] = "add" if held else "replace"


def ishold(*args: Value, session: Session) -> bool:
    """Whether hold is on."""
    return Call(session, args).axes().held


def _set_limit_method(axes: Axes, method: str, directions: str = "XYZ") -> None:
    for axis in directions:
        side = axes.active if axis == "Y" else axes
        side.values.pop(f"{axis}Lim", None)
        side.values[f"{axis}LimitMethod"] = method


def _apply_axis_word(axes: Axes, word: str, directions: str) -> None:
    values = axes.values
    if word in ("equal", "image"):
        values["DataAspectRatio"] = np.ones(3)
        values.pop("PlotBoxAspectRatio", None)
    if word in ("tight", "image", "fill", "padded", "tickaligned", "auto"):
        method = {"auto": "tickaligned", "image": "tight", "fill": "tight"}.get(word, word)
        _set_limit_method(axes, method, directions)
    elif word == "manual":
        values.update({f"{axis}Lim": axes[f"{axis}Lim"] for axis in "XYZ"})
    elif word in ("square", "normal"):
        values.pop("DataAspectRatio", None)
        values.pop("PlotBoxAspectRatio", None)
        if word == "square":
            values["PlotBoxAspectRatio"] = np.ones(3)
    elif word in ("ij", "xy"):
        values["YDir"] = "reverse" if word == "ij" else "normal"
    elif word in ("on", "off"):
        values["Visible"] = word == "on"


def axis(*args: Value, session: Session, nargout: int) -> Value:
    """Set the limits and the style of axes, or give the limits."""
    call = Call(session, args)
    chosen = all_axes(call)
    for axes in chosen:
        words = " ".join(arg for arg in call.args if type(arg) is str).lower().split()
        for limits in (vector(arg) for arg in call.args if type(arg) is not str):
            if len(limits) not in (4, 6, 8):
                raise bad_argument("axis takes 4, 6 or 8 limits.", "axis 需要 4、6 或 8 个范围值。")
            for name, pair in zip("XYZC", limits.reshape(-1, 2), strict=False):
                axes.set(f"{name}Lim", normal(pair))
        names_some = words[:1] == ["auto"] and set(words[-1]) <= set("xyz")
        directions = words.pop().upper() if names_some else "XYZ"
        for word in words:
            _apply_axis_word(axes, choice(word, _AXIS_WORDS, "axis's argument"), directions)
    if call.args and not nargout:
        return None
    return np.hstack([chosen[0].get(f"{name}Lim") for name in "XYZ"[: 2 + chosen[0].is_3d]])


def grid(*args: Value, session: Session) -> None:
    """Show, hide or toggle the grid."""
    call = Call(session, args)
    for axes in all_axes(call):
        word = choice(call.args[0], ("on", "off", "minor"), "grid's argument") if call.args else ""
        name = "MinorGrid" if word == "minor" else "Grid"
        shown = word == "on" or (word != "off" and not axes[f"X{name}"])
        for direction in "XYZ":
            axes.values[direction + name] = shown
            if word == "off":
                axes.values[f"{direction}MinorGrid"] = False


def box(*args: Value, session: Session) -> None:
    """Show, hide or toggle the outline."""
    call = Call(session, args)
    for axes in all_axes(call):
        axes.values["Box"] = switch(call.args[0], "box") if call.args else not axes["Box"]


def view(*args: Value, session: Session, nargout: int) -> Value:
    """Set or give the azimuth and the elevation."""
    call = Call(session, args)
    axes = call.axes()
    given = np.hstack([vector(value) for value in call.data(least=0, most=2)] or [np.zeros(0)])
    if len(given) == 3:
        x, y, z = given
        given = np.degrees([np.arctan2(x, -y) if x or y else 0, np.arctan2(z, np.hypot(x, y))])
    elif len(given) == 1 and given[0] in (2, 3):
        given = VIEW_3D if given[0] == 3 else np.array([0.0, 90])
    if len(given):
        axes.set("View", normal(given))
    return tuple(axes["View"].tolist()) if nargout else None


def property_function(name: str, *args: Value, session: Session, nargout: int) -> Value:
    """A function such as `xlim`, which sets or gives one property of axes, or its mode."""
    call = Call(session, args)
    chosen = all_axes(call)
    if not call.args:
        return chosen[0].get(name)
    value = call.args[0]
    word = value.lower() if type(value) is str else ""
    if word == "mode":
        return chosen[0].get(f"{name}Mode")
    for axes in chosen:
        if name.endswith("Format"):
            axes.set(name, _FORMATS.get(word, value))
        elif word in ("auto", "manual"):
            axes.set(f"{name}Mode", word)
        elif word in ("tight", "padded", "tickaligned") and name[1:] == "Lim":
            _set_limit_method(axes, word, name[0])
        else:
            axes.set(name, value)
            if name[1:] == "TickLabel":
                axes.set(f"{name[0]}TickMode", "manual")
                side = axes.active if name[0] == "Y" else axes
                side.values[name] += [""] * (len(side[name[:-5]]) - len(side[name]))
    return chosen[0].get(name) if nargout else None


def datetick(*args: Value, session: Session) -> None:
    """Label an axis of date numbers with dates."""
    call = Call(session, args)
    call.flag("keeplimits")
    call.flag("keepticks")
    axes, axis = call.axes(), (call.flag("x", "y", "z") or "x").upper()
    axes.values[f"{axis}Dates"] = call.args[0] if call.args else True
    axes.values.pop(f"{axis}TickLabel", None)


def yyaxis(*args: Value, session: Session) -> None:
    """Choose the left or the right y axis for what follows."""
    call = Call(session, args)
    axes = call.axes()
    side = choice(call.args[0] if call.args else "", ("left", "right"), "yyaxis's argument")
    right, axes.takes_sides = axes.right_side(), True
    axes.active = right if side == "right" else axes


def linkaxes(objects: Value, directions: Value = "xy", *, session: Session) -> None:
    """Give several axes limits that hold all of theirs."""
    call = Call(session, [objects])
    chosen = all_axes(call)
    for name in (f"{each}Lim" for each in "XYZ" if each in to_text(directions).upper()):
        limits = np.array([axes.limits(name[0]) for axes in chosen])
        for axes in chosen:
            axes.values[name] = np.array([limits.min(), limits.max()])


_ENDINGS = {"lim": "Lim", "ticks": "Tick", "ticklabels": "TickLabel", "scale": "Scale"}
_ENDINGS |= {"tickangle": "TickLabelRotation", "tickformat": "TickLabelFormat"}
_PROPERTIES = {"daspect": "DataAspectRatio", "pbaspect": "PlotBoxAspectRatio"} | {
    axis.lower() + word: axis + name
    for axis in ("X", "Y", "Z", "R", "Theta")
    for word, name in _ENDINGS.items()
}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    function: partial(property_function, name) for function, name in _PROPERTIES.items()
}
