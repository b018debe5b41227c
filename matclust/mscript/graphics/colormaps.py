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


def show_colorbar(axes: Axes) -> Colorbar:
    """Give axes a colour bar, in place of any that they have."""
    if axes.colorbar:
        axes.colorbar.delete()
    axes.colorbar = Colorbar(axes)
    axes.colorbar.parent.children.append(axes.colorbar)
    return axes.colorbar


def colorbar(*args: Value, session: Session, nargout: int) -> Value:
    """Show the colour scale, or with 'off' remove it."""
    call = Call(session, args)
    call.target = (
        call.target.axes if isinstance(call.target, Colorbar) else call.option("peer", call.target)
    )
    axes = call.axes()
    if len(call.args) % 2:
        words = (*LOCATIONS.values(), "off", "delete", "hide", "vertical", "horizontal")
        word = choice(call.args.pop(0), words, "colorbar's argument")
        if word in ("off", "delete", "hide"):
            axes.values["ColorbarVisible"] = False
            if axes.colorbar:
                axes.colorbar.delete()
            return None
        call.args += [
            "Location",
            {"vertical": "eastoutside", "horizontal": "southoutside"}.get(word, word),
        ]
    return call.finish([show_colorbar(axes)], nargout)


def colororder(*args: Value, session: Session, nargout: int) -> Value:
    """Set or give the colours that plots take in turn."""
    call = Call(session, args)
    axes = call.target if isinstance(call.target, Axes) else call.scene.axes()
    if call.args:
        usual = type(call.args[0]) is str and call.args[0] in ("default", "gem")
        old, new = (
            list(map(tuple, axes["ColorOrder"])),
            COLOUR_ORDER if usual else read_colormap(call.args[0]),
        )
        for plot in axes.children:
            for name in ("Color", "FaceColor"):
                if plot[name] in old:
                    plot.values[name] = tuple(new[old.index(plot[name]) % len(new)])
        axes.values["ColorOrder"] = axes.lasting["ColorOrder"] = new
    return axes["ColorOrder"] if nargout or not call.args else None


def _filled_plots(call: Call) -> list[Handle]:
    if call.target and not isinstance(call.target, Axes):
        return [call.target]
    return [
        plot
        for plot in call.axes().plots()
        if plot.kind.name in ("surface", "patch", "scatter", "bar", "area", "histogram")
    ]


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
    for plot in _filled_plots(call):
        for name in ("FaceAlpha", "MarkerFaceAlpha", "MarkerEdgeAlpha"):
            if plot.has(name):
                plot.set(name, call.args[0])


def _lighting(name: str, *args: Value, session: Session) -> None:
    session.state(Scene).ignore(name)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(_named_map, name) for name in COLORMAPS},
    **dict.fromkeys(("caxis", "clim"), partial(property_function, "CLim")),
    **{
        name: partial(_lighting, name)
        for name in ("camlight", "lighting", "light", "material", "hidden")
    },
}
