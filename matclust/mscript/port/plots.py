"""Figures in matplotlib. Whatever has no short equal there raises `NotMatplotlib`."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from matclust.mscript.port import kinds
from matclust.mscript.port.code import Code, NotMatplotlib, call, count, listed, plus, py, settled
from matclust.mscript.port.kinds import kind

HANDLE = kind("handle")
# These replace what the axes hold, unless hold is on.
REPLACING = """plot semilogx semilogy loglog scatter bar barh stem imagesc plot3 scatter3
    dendrogram gscatter silhouette""".split()
IN_SPACE = ("plot3", "scatter3")
COLOUR_TABLES = ("lines", "jet", "parula", "hsv", "hot", "gray", "cool", "turbo", "copper", "peaks")
LIMITS = ("axis", "xlim", "ylim")
# Matplotlib has no such charts, or makes other bins and boxes, so `matlab.draw` draws them.
CHARTS = """pareto heatmap confusionchart parallelcoords andrewsplot biplot boxplot boxchart hist
    histogram histfit pie area errorbar stairs fill contour contourf surf surfc mesh meshc pcolor
    imshow image fplot fcontour fsurf ezplot ezcontour ezcontourf ezsurf ezmesh ezmeshc plotmatrix
    gplotmatrix qqplot normplot cdfplot voronoi gplot spy quiver""".split()
NO_EFFECT = ("hold", "box", "drawnow", "shg", "rotate3d", "zoom")

_LINE = {name: name for name in ["color", "linewidth", "linestyle", "marker", "markersize"]}
_LINE |= {"markerfacecolor": "markerfacecolor", "markeredgecolor": "markeredgecolor"}
_LINE |= {"displayname": "label"}
_TEXT = {
    name: name for name in ["color", "fontsize", "fontweight", "rotation", "horizontalalignment"]
}
_POINTS = {"linewidth": "linewidths", "markeredgecolor": "edgecolors", "displayname": "label"}
_POINTS |= {"markerfacecolor": "facecolors", "markerfacealpha": "alpha"}
_BARS = {"facecolor": "color", "edgecolor": "edgecolor", "barwidth": "width"}
_PLACES = {
    **dict.fromkeys(("ne", "northeast"), "upper right"),
    **dict.fromkeys(("nw", "northwest"), "upper left"),
    **dict.fromkeys(("se", "southeast"), "lower right"),
    **dict.fromkeys(("sw", "southwest"), "lower left"),
    **{"north": "upper center", "south": "lower center", "best": "best"},
    **{"east": "center right", "west": "center left"},
}
_COLOURS = dict(
    zip(
        ["red", "green", "blue", "cyan", "magenta", "yellow", "black", "white"],
        "rgbcmykw",
        strict=True,
    )
)
_WORDS = _COLOURS | {"square": "s", "diamond": "d", "pentagram": "p", "hexagram": "h"}
_AXES_SETTERS = {
    "fontsize": "plt.tick_params(labelsize=_0)",
    "tickdir": "plt.tick_params(direction=_0)",
    **{f"{x}lim": f"plt.{x}lim(_0)" for x in "xy"},
    **{f"{x}tick": f"plt.{x}ticks(_0)" for x in "xy"},
    **{f"{x}ticklabel": f"plt.gca().set_{x}ticklabels(_0)" for x in "xy"},
}
_FIGURE_SETTERS = {
    "name": "plt.gcf().canvas.manager.set_window_title(_0)",
    "color": "plt.gcf().set_facecolor(_0)",
}
_AXIS_WORDS = {word: f"plt.axis({word!r})" for word in ("equal", "off", "on", "tight", "auto")}
_AXIS_WORDS |= {"ij": "plt.gca().yaxis.set_inverted(True)"}
_AXIS_WORDS |= {"xy": "plt.gca().yaxis.set_inverted(False)"}
_AXIS_WORDS |= {"square": "plt.gca().set_box_aspect(1)"}
# Called with scalars, or with one vector.
_DIRECT = {
    **{name: f"plt.{name}" for name in ["xlim", "ylim", "xticks", "yticks"]},
    **{f"{x}ticklabels": f"plt.gca().set_{x}ticklabels" for x in "xy"},
}
_BARE = {name: f"plt.{name}()" for name in ("gca", "gcf", "clf", "cla", "colorbar")}


def _need(condition: object) -> None:
    if not condition:
        raise NotMatplotlib


def _options(args: Sequence[Code], known: Mapping[str, str]) -> dict[str, Any]:
    """Name-value pairs as keywords."""
    _need(len(args) % 2 == 0)
    keywords = {}
    for name, value in zip(args[::2], args[1::2], strict=True):
        typed = str(name.value).lower()
        matches = [typed] if typed in known else [x for x in known if x.startswith(typed)]
        _need(len(matches) == 1 and value.value not in ("auto", "flat"))
        is_word = isinstance(value.value, str) and matches[0] != "displayname"
        word = value.value.lower() if is_word else None
        keywords[known[matches[0]]] = _WORDS.get(word, word) if word else listed(settled(value))
    return keywords


def _split(args: Sequence[Code]) -> tuple[list[Code], list[Code]]:
    """The arguments before the name-value pairs, and the pairs."""
    for place, arg in enumerate(args):
        if isinstance(arg.value, str) and _style(arg.value) is None and arg.value != "filled":
            return list(args[:place]), list(args[place:])
    return list(args), []


def _style(text: str) -> str | None:
    """A line's style such as 'r--o', in matplotlib's letters, or None if it is not one."""
    for word, letter in _WORDS.items():
        text = text.replace(word, letter)
    return text.replace("d", "D") if re.fullmatch(r"[-:.rgbcmykwo+*xsd^v<>ph]{0,4}", text) else None


def _data(arg: Code) -> Code:
    _need(arg.is_number and arg.layout != "pages")
    return listed(arg)


def _positions(y: Code) -> Code:
    """MATLAB numbers points from 1."""
    _need(not y.is_scalar)
    return py("np.arange(1, len(_0) + 1)", y)


def _plot(name: str, *args: Code) -> Code:
    if len(args) == 1 and args[0].cls == "model":
        return py("_0.plot()", args[0])
    plain, pairs = _split(args)
    given: list[Any] = [
        _style(x.value) if isinstance(x.value, str) else x if x.is_text else _data(x) for x in plain
    ]
    _need(plain)
    if len(plain) == 1 or plain[1].is_text:
        given.insert(0, _positions(plain[0]))
    keywords = _options(pairs, _LINE)
    is_hollow = any(isinstance(x, str) and set(x) & set("osD^v<>ph") for x in given)
    if is_hollow and "markerfacecolor" not in keywords:
        keywords["fillstyle"] = "none"
    return call(f"plt.{name}", *given, **keywords)


def _in_space(name: str, *args: Code) -> Code:
    """A plot in three dimensions, from the same one in two."""
    _need(len(args) >= 3)
    flat = (_scatter if name == "scatter" else partial(_plot, name))(*args[:2], *args[3:]).tree
    data = [*flat.args[:2], _data(args[2]).tree, *flat.args[2:]]
    return Code(ast.Call(py(f"plt.gca().{name}").tree, data, flat.keywords))


def _scatter(*args: Code) -> Code:
    plain, pairs = _split(args)
    _need(len(plain) >= 2)
    keywords: dict[str, Any] = {}
    for place, arg in enumerate(plain[2:]):
        if isinstance(arg.value, str):
            for letter in _style(arg.value) or "":
                keywords["color" if letter in "rgbcmykw" else "marker"] = letter
        elif arg.kind != kinds.EMPTY:
            is_rgb = arg.layout == "row" and listed(arg) is not arg
            keywords["s" if place == 0 else "color" if is_rgb else "c"] = _data(arg)
    return call("plt.scatter", *map(_data, plain[:2]), **keywords | _options(pairs, _POINTS))


def _bars(name: str, *args: Code) -> Code:
    plain, pairs = _split(args)
    _need(len(plain) in (1, 2) and all(x.is_number and x.is_vector for x in plain))
    given = plain if len(plain) == 2 else [_positions(plain[0]), plain[0]]
    return call(f"plt.{name}", *map(listed, given), **_options(pairs, _BARS))


def _words(text: Code) -> Code:
    """A label, which must have no TeX, since the two read that differently."""
    written = (x.value for x in ast.walk(text.tree) if isinstance(x, ast.Constant))
    _need(text.is_text and not any(re.search(r"[\\^${]", str(x)) for x in written))
    return text


def _label(name: str, text: Code, *pairs: Code) -> Code:
    return call(py(name), _words(text), **_options(pairs, _TEXT))


def _text(x: Code, y: Code, text: Code, *pairs: Code) -> Code:
    keywords = _options(pairs, _TEXT)
    if x.is_scalar and y.is_scalar:
        return call("plt.text", x, y, _words(text), **keywords)
    _need(
        x.is_vector
        and y.is_vector
        and text.cls in ("cell", "chars", "string")
        and not text.is_scalar
    )
    each = call("plt.text", Code(ast.Starred(ast.Name("_label"))), **keywords)
    return py(
        "for _label in zip(_0, _1, _2, strict=True): _3", listed(x), listed(y), listed(text), each
    )


def _legend(*args: Code) -> Code:
    words = [str(arg.value).lower() for arg in args]
    if words in (["off"], ["hide"]):
        return py("plt.legend([]).remove()")
    end = words.index("location") if "location" in words else len(args)
    labels, place = args[:end], words[end + 1 :]
    _need(len(place) < 2 and all(word in _PLACES for word in place) and "off" not in words)
    keywords = {"loc": _PLACES[place[0]]} if place else {}
    if len(labels) == 1 and labels[0].cls in ("cell", "string") and labels[0].is_vector:
        names = listed(labels[0])
        return call("plt.legend", call("list", names) if names is labels[0] else names, **keywords)
    is_automatic = not labels or words[0] == "show"
    return call("plt.legend", *([] if is_automatic else [[*map(_words, labels)]]), **keywords)


def _set(handle: Code, *pairs: Code) -> Code:
    target, name = ast.unparse(handle.tree), str(pairs[0].value).lower() if pairs else ""
    if target == "plt.gca()":
        _need(len(pairs) == 2 and name in _AXES_SETTERS)
        value = py("[]") if pairs[1].kind == kinds.EMPTY else listed(pairs[1])
        return py(_AXES_SETTERS[name], value)
    if target == "plt.gcf()":
        _need(len(pairs) == 2 and name in _FIGURE_SETTERS)
        return py(_FIGURE_SETTERS[name], listed(pairs[1]))
    _need(handle.cls == "handle")
    return call("plt.setp", handle, **_options(pairs, _LINE))


def _axis(limits: Code) -> Code:
    if limits.is_number:
        return call("plt.axis", listed(limits))
    _need(limits.value in _AXIS_WORDS)
    return py(_AXIS_WORDS[limits.value])


def _figure(*args: Code) -> Code:
    if len(args) == 2 and str(args[0].value).lower() == "name":
        return call("plt.figure", args[1])
    _need(len(args) < 2)
    return call("plt.figure", *(count(x) if x.is_number else x for x in args))


def _subplot(*args: Code) -> Code:
    _need(all(x.is_number and x.is_scalar for x in args))
    return call("plt.subplot", *map(count, args))


def _direct(function: str, values: Code) -> Code:
    if values.kind == kinds.EMPTY:
        return call(py(function), [])
    _need(values.is_vector)
    return call(py(function), listed(values))


def _rule(name: str, at: Code, *pairs: Code) -> Code:
    _need(at.is_scalar)
    return call(f"plt.{name}", at, **{"color": "k"} | _options(pairs, _LINE))


def _imagesc(x: Code) -> Code:
    _need(x.is_true_matrix)
    extent = py("(0.5, _0.shape[1] + 0.5, len(_0) + 0.5, 0.5)", x)
    return call("plt.imshow", _data(x), aspect="auto", extent=extent)


def _saveas(figure: Code, file: Code, *form: Code) -> Code:
    _need(figure.cls == "handle" and str(file.value).endswith((".png", ".jpg", ".pdf", ".svg")))
    return py("_0.savefig(_1)", figure, file)


def _colormap(name: Code) -> Code:
    _need(name.value in ("gray", "jet", "hot", "cool", "hsv", "bone", "copper", "turbo"))
    return call("plt.set_cmap", name)


PLOTS: dict[str, Callable[..., Code]] = {
    **{name: partial(_plot, name) for name in ("plot", "semilogx", "semilogy", "loglog")},
    **{name: partial(_bars, name) for name in ("bar", "barh", "stem")},
    **{name: partial(_label, f"plt.{name}") for name in ("title", "xlabel", "ylabel")},
    **dict.fromkeys(("sgtitle", "suptitle"), partial(_label, "plt.suptitle")),
    **{name: partial(_direct, function) for name, function in _DIRECT.items()},
    **{name: partial(lambda template: py(template), template) for name, template in _BARE.items()},
    "zlabel": partial(_label, "plt.gca().set_zlabel"),
    "line": partial(_plot, "plot"),
    "plot3": partial(_in_space, "plot"),
    "scatter3": partial(_in_space, "scatter"),
    "xline": partial(_rule, "axvline"),
    "yline": partial(_rule, "axhline"),
    "view": lambda az, el: py("plt.gca().view_init(_0, _1)", el, plus(az, -90)),
    "xtickangle": lambda angle: py("plt.xticks(rotation=_0)", angle),
    "grid": lambda word=None: call("plt.grid", word is None or word.value != "off"),
    "close": lambda *args: call("plt.close", *args),
    "saveas": _saveas,
    "colormap": _colormap,
    "scatter": _scatter,
    "text": _text,
    "legend": _legend,
    "set": _set,
    "axis": _axis,
    "figure": _figure,
    "subplot": _subplot,
    "imagesc": _imagesc,
}
