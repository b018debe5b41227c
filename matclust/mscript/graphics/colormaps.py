"""Colormaps, colour bars, the colour order and shading."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import BLACK, COLOUR_ORDER
from matclust.mscript.graphics.model.labelled import Colorbar
from matclust.mscript.graphics.model.properties import LOCATIONS, choice, read_colormap
from matclust.mscript.graphics.model.scene import Scene
from matclust.mscript.graphics.rulers import property_function
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Value, to_float
from matclust.plot.colormaps import COLORMAPS

_OLD_LOCATIONS = {"vertical": "eastoutside", "horizontal": "southoutside"}
_PALETTES = "default gem gem12 glow glow12 sail reef meadow dye earth".split()
_SHORT_MAPS = {"redgreencmap": 11, "redbluecmap": 11}


def _named_map(name: str, length: Value = None, *, session: Session) -> Value:
    if length is None:
        figure = session.state(Scene).root["CurrentFigure"]
        length = float(_SHORT_MAPS.get(name) or (len(figure["Colormap"]) if figure else 256))
    count = max(int(to_float(length)), 0)
    check_size((count, 3))
    return COLORMAPS[name](count)


def colormap(*args: Value, session: Session, nargout: int) -> Value:
    """Set or give the colormap of a figure or of axes."""
    call = Call(session, args)
    owner = call.target or call.scene.figure()
    if call.args:
        value = call.args[0]
        if type(value) is str:
            name, _, length = value.lower().replace("default", "parula").rstrip(")").partition("(")
            value = COLORMAPS[choice(name, COLORMAPS, "A colormap's name")](int(length or 256))
        for axes in owner.descendants():
            axes.values.pop("Colormap", None)
        owner.set("Colormap", value)
    return (owner["CurrentAxes"] or owner).get("Colormap") if nargout or not call.args else None


def colorbar(*args: Value, session: Session, nargout: int) -> Value:
    """Show the colour scale, or with 'off' remove it."""
    call = Call(session, args)
    call.target = call.option("peer", call.target)
    if isinstance(call.target, Colorbar):
        call.target = call.target.axes
    axes = call.axes()
    if axes.colorbar:
        axes.colorbar.delete()
    if len(call.args) % 2:
        words = (*LOCATIONS.values(), *_OLD_LOCATIONS, "off", "delete", "hide")
        word = choice(call.args.pop(0), words, "colorbar's argument")
        if word in ("off", "delete", "hide"):
            axes.values["ColorbarVisible"] = False
            return None
        call.args += ["Location", _OLD_LOCATIONS.get(word, word)]
    axes.colorbar = Colorbar(axes)
    axes.colorbar.parent.children.append(axes.colorbar)
    return call.finish([axes.colorbar], nargout)


def colororder(*args: Value, session: Session, nargout: int) -> Value:
    """Set or give the colours that plots take in turn."""
    call = Call(session, args)
    axes = call.target if isinstance(call.target, Axes) else call.scene.axes()
    if call.args:
        given, old = call.args[0], list(map(tuple, axes["ColorOrder"]))
        if type(given) is str and given in _PALETTES[2:]:
            call.scene.ignore(f"colororder('{given}')")
        new = COLOUR_ORDER if type(given) is str and given in _PALETTES else read_colormap(given)
        for plot in axes.children:
            for name in ("Color", "FaceColor"):
                if plot[name] in old:
                    plot.values[name] = tuple(new[old.index(plot[name]) % len(new)])
        axes.values["ColorOrder"] = axes.lasting["ColorOrder"] = new
    return axes["ColorOrder"] if nargout or not call.args else None


def _filled_plots(call: Call) -> list[Handle]:
    if call.target and not isinstance(call.target, Axes):
        return [call.target]
    kinds = ("surface", "patch", "scatter", "bar", "area", "histogram")
    return [plot for plot in call.axes().plots() if plot.kind.name in kinds]


def shading(*args: Value, session: Session) -> None:
    """Draw surfaces with or without their mesh."""
    call = Call(session, args)
    word = choice(call.args[0] if call.args else "", ("flat", "interp", "faceted"), "shading")
    for plot in _filled_plots(call):
        if plot["FaceColor"] in ("flat", "interp"):
            plot.values["EdgeColor"] = BLACK if word == "faceted" else "none"
            plot.values["FaceColor"] = "interp" if word == "interp" else "flat"


def alpha(*args: Value, session: Session) -> None:
    """Make filled plots transparent."""
    call = Call(session, args)
    opacity = call.first("the opacity", "透明度")
    if type(opacity) is str:  # As in command syntax.
        opacity = float({"opaque": 1, "clear": 0}.get(opacity, opacity))
    for plot in _filled_plots(call):
        for name in ("FaceAlpha", "MarkerFaceAlpha", "MarkerEdgeAlpha"):
            if plot.has(name):
                plot.set(name, opacity)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(_named_map, name) for name in COLORMAPS},
    **dict.fromkeys(("caxis", "clim"), partial(property_function, "CLim")),
}
