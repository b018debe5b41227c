"""The functions that make figures and axes, and that label and save them."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

from matclust.mscript import syntax as s
from matclust.mscript.graphics import COSMETIC_FUNCTIONS
from matclust.mscript.port import kinds
from matclust.mscript.port.code import (
    Code,
    call,
    constant,
    count,
    listed,
    need,
    plus,
    py,
    statements,
)
from matclust.mscript.port.figures import properties, styles
from matclust.mscript.port.figures.styles import Drawing, label, pairs_in
from matclust.mscript.port.idioms.text import joined

AXES, FIGURE = kinds.handle("axes"), kinds.handle("figure")
NO_EFFECT = ("hold", "drawnow", "shg", "refresh", *COSMETIC_FUNCTIONS.split())
LOOKS = ("shading", "alpha", "colororder", "linkaxes", "fontsize", "fontname", "subtitle")
_COLORMAPS = """gray jet hot cool hsv bone copper turbo pink spring summer autumn winter flag
    prism""".split()
COLOUR_TABLES = [*_COLORMAPS, *"lines parula white sky colorcube redgreencmap redbluecmap".split()]
_LEGEND_KEYWORDS = {"location": "loc", "fontsize": "fontsize", "numcolumns": "ncols"}
_LEGEND_OPTIONS = """location fontsize numcolumns orientation interpreter box fontname fontweight
    autoupdate textcolor color edgecolor""".split()
_PLACES = {
    **dict.fromkeys(("ne", "northeast"), "upper right"),
    **dict.fromkeys(("nw", "northwest"), "upper left"),
    **dict.fromkeys(("se", "southeast"), "lower right"),
    **dict.fromkeys(("sw", "southwest"), "lower left"),
    **{"north": "upper center", "south": "lower center", "best": "best"},
    **{"east": "center right", "west": "center left"},
}
_OUTSIDE = {
    **dict.fromkeys(("northeastoutside", "bestoutside"), ("upper left", (1, 1))),
    "eastoutside": ("center left", (1, 0.5)),
    "southeastoutside": ("lower left", (1, 0)),
    "southoutside": ("upper center", (0.5, -0.1)),
    "northoutside": ("lower center", (0.5, 1)),
}
_AXIS_WORDS = {
    **{word: f"plt.axis({word!r})" for word in ("equal", "off", "on", "tight", "auto", "image")},
    "normal": "plt.gca().set_aspect('auto')",
    "manual": "plt.autoscale(False)",
    "ij": "plt.gca().yaxis.set_inverted(True)",
    "xy": "plt.gca().yaxis.set_inverted(False)",
    "square": "plt.gca().set_box_aspect(1)",
}
_FORMATS = {"png": "png", "jpg": "jpg", "jpeg": "jpg", "pdf": "pdf", "svg": "svg"}
_FORMATS |= {"tif": "tif", "tiff": "tif", "eps": "eps", "epsc": "eps"}
_PER_INCH = {"pixels": 100, "centimeters": 2.54, "inches": 1}


def _figure(drawing: Drawing, *args: Code) -> Code:
    if len(args) == 1:
        return call("plt.figure", count(args[0]) if args[0].is_number else args[0]).of(FIGURE)
    settings = {name.lower(): value for name, value in pairs_in(args)}
    per_inch = _PER_INCH.get(styles.setting(settings.get("units", py("'pixels'"))))
    given, keywords = [], {}
    for name, value in pairs_in(args):
        box = [Code(item).value for item in getattr(listed(value).tree, "elts", [])]
        if name.lower() == "name":
            given.append(value)
        elif name.lower() == "color":
            keywords["facecolor"] = styles.setting(value)
        elif name.lower() == "position" and per_inch and box and all(box[2:]):
            keywords["figsize"] = tuple(round(side / per_inch, 2) for side in box[2:])
        elif name.lower() != "visible":
            drawing.leave_out(name)
    return call("plt.figure", *given, **keywords).of(FIGURE)


def _subplot(drawing: Drawing, *args: Code) -> Code:
    if len(args) == 1 and str(args[0].value).isdecimal():
        return call("plt.subplot", int(args[0].value)).of(AXES)
    need(args and all(x.is_number for x in args) and all(x.is_scalar for x in args[:2]))
    if args[-1].is_scalar:
        return call("plt.subplot", *map(count, args)).of(AXES)
    cells = getattr(listed(args[-1]).tree, "elts", None)
    span = (cells[0], cells[-1]) if cells else py("(min(_0), max(_0))", args[-1])
    return call("plt.subplot", *map(count, args[:-1]), span).of(AXES)


def _tiledlayout(drawing: Drawing, rows: Code, columns: Code, *pairs: Code) -> Code:
    need(rows.is_number and columns.is_number)
    drawing.options(pairs, {})
    tiles = drawing.helper("tiles")
    return py("_0 = iter(plt.GridSpec(_1, _2))", tiles, count(rows), count(columns))


def _label(function: str, drawing: Drawing, text: Code, *pairs: Code) -> Code:
    keywords = drawing.options(pairs, styles.TEXT)
    return call(py(function), label(text, pairs), **keywords).of(kinds.handle("text"))


def _legend(drawing: Drawing, *args: Code) -> Code:
    words = [str(arg.value).lower() for arg in args]
    if words in (["off"], ["hide"]):
        return py("plt.legend([]).remove()")
    if words == ["boxoff"]:
        drawing.leave_out("boxoff")
        return statements()
    end = next((place for place, word in enumerate(words) if word in _LEGEND_OPTIONS), len(args))
    labels, pairs = [x for x in args[:end] if x.value != "show"], args[end:]
    if not labels and pairs and "a legend" in drawing.events:
        legend = py("plt.gca().get_legend()").of(kinds.handle("legend"))
        return properties.set_(drawing, legend, *pairs)
    given: list[Any] = []
    if labels and labels[0].cls == "handle":
        artists = labels.pop(0)
        is_array = "array" in artists.seen.names
        given.append([artists] if not is_array else _as_list(artists))
    if len(labels) == 1 and labels[0].cls in ("cell", "string", "chars") and not labels[0].is_text:
        given.append(_as_list(labels[0]))
    elif labels:
        given.append([x if x.is_list else label(x, pairs) for x in labels])
    keywords = drawing.options(pairs, _LEGEND_KEYWORDS)
    if (place := keywords.pop("loc", None)) in _OUTSIDE:
        keywords["loc"], keywords["bbox_to_anchor"] = _OUTSIDE[place]
    elif place:
        keywords["loc"] = _PLACES.get(place, "best")
    need(labels or not given)
    return call("plt.legend", *given, **keywords).of(kinds.handle("legend"))


def _as_list(items: Code) -> Code:
    items = listed(items)
    is_list = isinstance(items.tree, (ast.List, ast.ListComp)) or "list" in items.kind.names
    return items if is_list else call("list", items)


def _axis(drawing: Drawing, *args: Code) -> Code:
    if len(args) == 1 and args[0].is_number:
        return call("plt.axis", listed(args[0]))
    if not args:
        return py("np.array(plt.axis())").of(kinds.kind("double", "row"))
    lines = []
    for word in args:
        if word.value in _AXIS_WORDS and not (word.value == "square" and "3-D" in drawing.events):
            lines.append(py(_AXIS_WORDS[word.value]))
        else:
            drawing.leave_out(word.value)
    return statements(*lines)


def _view(drawing: Drawing, *angles: Code) -> Code:
    if len(angles) == 1 and angles[0].value in (2, 3):
        need(angles[0].value == 3 or "3-D" not in drawing.events)
        return py("plt.gca().view_init(30, -127.5)") if angles[0].value == 3 else statements()
    need(len(angles) == 2)
    return py("plt.gca().view_init(_0, _1)", angles[1], plus(angles[0], -90))


def _colormap(drawing: Drawing, colours: Code) -> Code:
    written = colours.value or s.source_text(colours.source)  # type: ignore[arg-type]
    found = re.fullmatch(r"(flipud\()?(\w+)(\(\w*\))?\)?", str(written))
    if not found or found[2] not in _COLORMAPS:
        drawing.leave_out("Colormap")
        return statements()
    name = f"{found[2]}_r" if found[1] else found[2]
    lines = [call("plt.set_cmap", name)]  # This colours the latest picture, and those to come.
    if "other axes" in drawing.events:
        pictures = py("[_0.images + _0.collections for _0 in plt.gcf().axes]", drawing.helper("ax"))
        lines.append(call("plt.setp", pictures, cmap=name))
    return statements(*lines)


def _colorbar(drawing: Drawing, *args: Code) -> Code:
    need(not args or args[0].value != "off")
    drawing.options(args[len(args) % 2 :], {})
    return py("plt.colorbar()").of(kinds.handle("colorbar"))


def _saved(figure: Code | None, file: Code, form: str | None, **keywords: Any) -> Code:
    """MATLAB adds the format's suffix to a name that has none."""
    ending = Code(getattr(file.tree, "values", [file.tree])[-1]).value
    suffix = PurePath(f"a{ending}").suffix[1:].lower() if isinstance(ending, str) else ""
    need(file.is_text and (form or suffix) in _FORMATS)
    if not suffix and isinstance(ending, str):
        file = joined([file, py("_0", f".{_FORMATS[str(form)]}")])
    elif not suffix:
        keywords["format"] = _FORMATS[str(form)]
    is_current = figure is None or ast.unparse(figure.tree) == "plt.gcf()"
    return call(py("plt.savefig") if is_current else py("_0.savefig", figure), file, **keywords)


def _saveas(drawing: Drawing, figure: Code, file: Code, form: Code | None = None) -> Code:
    need(figure.cls == "handle")
    return _saved(figure, file, form.value if form else None)


def _print(drawing: Drawing, *args: Code) -> Code:
    """Of the switches, -dpng gives the format and -r300 the resolution."""
    switches = {str(x.value)[1]: x.value[2:] for x in args if str(x.value).startswith(("-d", "-r"))}
    figures = [x for x in args if x.cls == "handle"]
    files = [x for x in args if x.cls != "handle" and not str(x.value).startswith("-")]
    need(len(files) == 1 and switches.get("r", "0").isdigit())
    keywords = {"dpi": dpi} if (dpi := int(switches.get("r", 0))) else {}
    return _saved(figures[0] if figures else None, files[0], switches.get("d"), **keywords)


def _property(name: str, drawing: Drawing, value: Code | None = None) -> Code:
    """A function such as ``xlim``, which gets or sets one property of the current axes."""
    axes = py("plt.gca()").of(AXES)
    if value is None:
        return properties.get(axes, constant(name))
    return properties.set_(drawing, axes, constant(name), value)


_PROPERTY_ENDINGS = {"lim": "lim", "ticks": "tick", "ticklabels": "ticklabel", "scale": "scale"}
_PROPERTY_ENDINGS["tickangle"] = "ticklabelrotation"
LAYOUT: dict[str, Callable[..., Code]] = {
    **{name: partial(_label, f"plt.{name}") for name in ("title", "xlabel", "ylabel")},
    **dict.fromkeys(("sgtitle", "suptitle"), partial(_label, "plt.suptitle")),
    "zlabel": partial(_label, "plt.gca().set_zlabel"),
    **{
        axis + function: partial(_property, axis + ending)
        for axis in "xyz"
        for function, ending in _PROPERTY_ENDINGS.items()
    },
    **dict.fromkeys(("caxis", "clim"), partial(_property, "clim")),
    "cla": lambda drawing: py("plt.cla()"),
    "clf": lambda drawing: py("plt.clf()"),
    "gca": lambda drawing: py("plt.gca()").of(AXES),
    "gcf": lambda drawing: py("plt.gcf()").of(FIGURE),
    "close": lambda drawing, *args: call("plt.close", *args[:1]),
    "set": properties.set_,
    "get": lambda drawing, handle, name: properties.get(handle, name),
    "axis": _axis,
    "box": lambda drawing, word=None: _property("Box", drawing, word or constant("on")),
    "colorbar": _colorbar,
    "colormap": _colormap,
    "figure": _figure,
    "grid": lambda drawing, word=None: call("plt.grid", word is None or word.value != "off"),
    "legend": _legend,
    "nexttile": lambda drawing: py("plt.subplot(next(_0))", drawing.helper("tiles")).of(AXES),
    "print": _print,
    "saveas": _saveas,
    "subplot": _subplot,
    "tiledlayout": _tiledlayout,
    "view": _view,
}
