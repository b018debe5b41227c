"""The functions that draw data. Each takes the `Drawing` and the script's arguments."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

from matclust.mscript.port import kinds
from matclust.mscript.port.code import Code, call, listed, need, py, statements
from matclust.mscript.port.figures import styles
from matclust.mscript.port.figures.styles import Drawing, label, line_style, split_options

# These replace what the axes hold, unless hold is on.
REPLACING = """plot semilogx semilogy loglog scatter bar barh imagesc imshow fill plot3
    scatter3 dendrogram gscatter silhouette""".split()
IN_SPACE = ("plot3", "scatter3")
# Matplotlib has no such charts, or makes other bins and boxes, so `matlab.draw` draws them.
CHARTS = """pareto heatmap confusionchart parallelcoords andrewsplot biplot boxplot boxchart hist
    histogram histfit pie area errorbar stairs contour contourf surf surfc mesh meshc pcolor
    image fplot fcontour fsurf ezplot ezcontour ezcontourf ezsurf ezmesh ezmeshc plotmatrix
    gplotmatrix qqplot normplot cdfplot voronoi gplot spy quiver bar3 stem3
    bubblechart polarplot polar polarscatter scatterhist glyphplot parallelplot triplot
    trisurf trimesh plotyy stem""".split()
# These always add to what the axes hold.
ADDING = ("line", "text", "patch", "rectangle", "viscircles", "xline", "yline")


def _data(arg: Code) -> Code:
    need(arg.is_number and arg.layout != "pages")
    return listed(arg)


def _numbered(drawing: Drawing, y: Code) -> list[Code]:
    """x and y, where MATLAB numbers the points from 1."""
    need(not y.is_scalar)
    named = need(drawing.once(_data(y), "heights"))
    return [py("np.arange(1, len(_0) + 1)", named), named]


def _plot(name: str, drawing: Drawing, *args: Code) -> Code:
    if len(args) == 1 and args[0].cls == "model":
        return py("_0.plot()", args[0])
    plain, pairs = split_options(args)
    need(plain)
    given: list[Any] = [
        line_style(x.value) if isinstance(x.value, str) else x if x.is_text else _data(x)
        for x in plain
    ]
    if len(plain) == 1 or plain[1].is_text:
        given[:1] = _numbered(drawing, plain[0])
    elif plain[0].is_vector and plain[1].layout == "matrix":
        # MATLAB plots the columns or the rows, whichever are as long as x.
        is_by_columns = drawing.shape(plain[1].source)[0] == max(drawing.shape(plain[0].source))
        given[1] = given[1] if is_by_columns else plain[1].then("_0.T")
    keywords = drawing.options(pairs, styles.LINE)
    if any(map(styles.has_outline, [*(x.value for x in plain), keywords.get("marker")])):
        keywords.setdefault("markerfacecolor", "none")
    return call(f"plt.{name}", *given, **keywords).of(kinds.handle("line", "array"))


def _in_space(idiom: Callable[..., Code], drawing: Drawing, *args: Code) -> Code:
    """A plot in three dimensions, from the same one in two."""
    need(len(args) >= 3 and all(arg.layout != "matrix" for arg in args[:3]))
    flat = idiom(drawing, *args[:2], *args[3:])
    data = [*flat.tree.args[:2], _data(args[2]).tree, *flat.tree.args[2:]]
    function = py(f"plt.gca().{flat.tree.func.attr}")
    return Code(ast.Call(function.tree, data, flat.tree.keywords), flat.kind)


def _plot3(drawing: Drawing, *args: Code) -> Code:
    """Matplotlib takes one x, y and z at a time."""
    plain, pairs = split_options(args)
    lines = []
    while plain:
        count = 4 if plain[3:] and plain[3].is_text else 3
        lines.append(_in_space(partial(_plot, "plot"), drawing, *plain[:count], *pairs))
        del plain[:count]
    return lines[0] if len(lines) == 1 else statements(*lines)


def _scatter(drawing: Drawing, *args: Code) -> Code:
    plain, pairs = split_options(args)
    need(len(plain) >= 2)
    keywords: dict[str, Any] = {}
    for place, arg in enumerate(plain[2:]):
        if isinstance(arg.value, str):
            for letter in line_style(arg.value) or "":
                keywords["color" if letter in "rgbcmykw" else "marker"] = letter
        elif arg.is_text:
            keywords["marker" if {"color", "c"} & {*keywords} else "color"] = arg
        elif arg.kind != kinds.EMPTY:
            is_rgb = drawing.shape(arg.source) == (1, 3)
            keywords["s" if place == 0 else "color" if is_rgb else "c"] = _data(arg)
    keywords |= drawing.options(pairs, styles.POINTS | {"marker": "marker", "sizedata": "s"})
    return call("plt.scatter", *map(_data, plain[:2]), **keywords)


def _bars(name: str, drawing: Drawing, *args: Code) -> Code:
    plain, pairs = split_options(args)
    keywords = {}
    if plain and plain[-1].is_text:
        keywords["color"] = styles.setting(plain.pop())
    thickness = "height" if name == "barh" else "width"
    if len(plain) > 1 and plain[-1].is_scalar and plain[0].is_vector:
        keywords[thickness] = plain.pop()
    need(len(plain) in (1, 2) and all(x.is_number and x.is_vector for x in plain))
    given = [*map(listed, plain)] if len(plain) == 2 else _numbered(drawing, plain[0])
    known = styles.FILL | {"facecolor": "color", "barwidth": thickness}
    return call(f"plt.{name}", *given, **keywords | drawing.options(pairs, known))


def _fill(drawing: Drawing, x: Code, y: Code, colour: Code, *pairs: Code) -> Code:
    need(x.is_vector and y.is_vector and (colour.is_text or drawing.shape(colour.source) == (1, 3)))
    keywords = {"facecolor": styles.setting(colour), "edgecolor": "k"}
    keywords |= drawing.options(pairs, styles.FILL)
    return call("plt.fill", _data(x), _data(y), **keywords).of(kinds.handle("patch", "array"))


def _text(drawing: Drawing, *args: Code) -> Code:
    places = [arg for arg in args[:3] if arg.is_number]
    need(len(places) >= 2 and len(args) > len(places))
    text, pairs = args[len(places)], args[len(places) + 1 :]
    function = py("plt.text" if len(places) == 2 else "plt.gca().text")
    keywords = drawing.options(pairs, styles.TEXT)
    if all(place.is_scalar for place in places):
        return call(function, *places, label(text, pairs), **keywords)
    need(all(place.is_vector for place in places))
    need(text.cls in ("cell", "chars", "string") and not text.is_scalar)
    names = [drawing.helper(f"label_{x}") for x in ["x", "y", "z"][: len(places)]]
    names.append(drawing.helper("label"))
    each = call("zip", *map(listed, [*places, text]), strict=True)
    return py("for _0 in _1: _2", tuple(names), each, call(function, *names, **keywords))


def _rule(name: str, drawing: Drawing, at: Code, *rest: Code) -> Code:
    need(at.is_scalar)
    keywords: dict[str, Any] = {"color": "k"}
    if rest and (style := line_style(str(rest[0].value))) is not None:
        if colour := style.strip("-:."):
            keywords["color"] = colour
        keywords["linestyle"] = style.strip("rgbcmykw") or "-"
        rest = rest[1:]
    if len(rest) % 2:
        drawing.leave_out("Label")
    return call(f"plt.{name}", at, **keywords | drawing.options(rest[len(rest) % 2 :], styles.LINE))


def _limits(limits: Code) -> dict[str, Any]:
    need(limits.is_vector)
    return {} if limits.kind == kinds.EMPTY else {"clim": listed(limits)}


def _imagesc(drawing: Drawing, x: Code, limits: Code | None = None) -> Code:
    need(x.is_true_matrix)
    named = need(drawing.once(_data(x), "image"))
    extent = py("(0.5, _0.shape[1] + 0.5, len(_0) + 0.5, 0.5)", named)
    colours = _limits(limits) if limits else {}
    return call("plt.imshow", named, aspect="auto", extent=extent, **colours)


def _imshow(drawing: Drawing, image: Code, limits: Code | None = None) -> Code:
    need(image.cls in ("double", "single", "logical", "uint8"))
    keywords: dict[str, Any] = {}
    if image.layout != "pages":
        need(image.is_true_matrix)
        whole_range = {"clim": (0, 255 if image.cls == "uint8" else 1)}
        keywords = {"cmap": "gray"} | (_limits(limits) if limits else whole_range)
    # `plt.axis("off")` would also hide the x label, which scripts use as a caption.
    bare = py("plt.gca().set(xticks=[], yticks=[], frame_on=False)")
    return statements(call("plt.imshow", image, **keywords), bare)


PLOTS: dict[str, Callable[..., Code]] = {
    **{name: partial(_plot, name) for name in ("plot", "semilogx", "semilogy", "loglog")},
    **{name: partial(_bars, name) for name in ("bar", "barh")},
    "line": partial(_plot, "plot"),
    "plot3": _plot3,
    "scatter3": partial(_in_space, _scatter),
    "xline": partial(_rule, "axvline"),
    "yline": partial(_rule, "axhline"),
    "scatter": _scatter,
    "fill": _fill,
    "patch": _fill,
    "text": _text,
    "imagesc": _imagesc,
    "imshow": _imshow,
}
