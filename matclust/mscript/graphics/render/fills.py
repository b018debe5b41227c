"""Draws bars, polygons, images and surfaces. Each function returns the artist for a legend."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import BLACK
from matclust.mscript.graphics.model.limits import image_edges, is_across, is_true_colour
from matclust.mscript.graphics.model.plots import Bar
from matclust.mscript.graphics.render.painter import Painter, outline, stroke, with_alpha

_MOST_SEPARATE_BARS = 300  # More are one collection, which is far quicker to draw.
_MOST_FACETS = 100  # Along a side of a surface.
_MAPPED = ("flat", "interp", "texturemap")


def _filling(plot: Handle, mapped: Any = None) -> dict[str, Any]:
    """Face and edge styles. `mapped` holds the colours that 'flat' stands for."""
    face, edge = (
        mapped if plot[name] in (*_MAPPED, "auto") and mapped is not None else plot[name]
        for name in ("FaceColor", "EdgeColor")
    )
    return outline(plot) | {
        "facecolor": with_alpha(face, plot["FaceAlpha"]),
        "edgecolor": with_alpha(edge, plot["EdgeAlpha"]),
    }


def _swatch(style: dict[str, Any]) -> Patch:
    """A sample in the first of a style's colours."""
    look = dict(style)
    for name in ("facecolor", "edgecolor"):
        if isinstance(look[name], np.ndarray):
            look[name] = next(iter(look[name]), "none")
    return Patch(**look)


def _polygons(painter: Painter, corners: np.ndarray, style: dict[str, Any]) -> Patch:
    """Draw polygons, given by polygon, corner and coordinate."""
    if painter.is_3d:
        from mpl_toolkits.mplot3d.art3d import Poly3DCollection

        solid = np.pad(corners, [(0, 0), (0, 0), (0, 3 - corners.shape[2])])
        painter.target.add_collection(Poly3DCollection(solid, **style), autolim=False)
    else:
        painter.target.add_collection(
            PolyCollection(list(corners[:, :, :2]), **style), autolim=False
        )
    return _swatch(style)


def _bars(painter: Painter, plot: Handle, boxes: np.ndarray, style: dict[str, Any]) -> Patch:
    """`boxes` has four rows: the bars' centres, widths, bases and tops."""
    (centres, widths, bases, tops), across = boxes, is_across(plot)
    # Without edges, smoothing would leave pale seams between neighbours.
    style["antialiased"] = not isinstance(style["edgecolor"], str)
    if len(centres) > _MOST_SEPARATE_BARS or painter.is_3d:
        along = centres[:, None] + widths[:, None] * [-0.5, -0.5, 0.5, 0.5]
        heights = np.nan_to_num(np.column_stack([bases, tops, tops, bases]))
        return _polygons(painter, np.stack([along, heights][:: -1 if across else 1], axis=2), style)
    draw = painter.target.barh if across else painter.target.bar
    swatch, face = _swatch(style), style.pop("facecolor")
    draw(centres, tops - bases, widths, bases, color=face, **style)
    return swatch


def bar(painter: Painter, plot: Bar) -> Patch:
    """One series of bars."""
    mapped = painter.colours(plot).reshape(-1, 4) if plot["FaceColor"] == "flat" else None
    boxes = np.broadcast_arrays(plot["XEndPoints"], plot.width(), plot.bases(), plot["YEndPoints"])
    return _bars(painter, plot, np.array(boxes), _filling(plot, mapped))


def histogram(painter: Painter, plot: Handle) -> Any:
    """Bars over bins, or their outline."""
    edges, heights = plot["BinEdges"], plot["Values"]
    if plot["DisplayStyle"] == "stairs":
        colour = plot.values.get("EdgeColor", plot["FaceColor"])
        return painter.target.stairs(
            heights, edges, color=colour, orientation=plot["Orientation"], **outline(plot)
        )
    widths = np.diff(edges)
    boxes = np.array([edges[:-1] + widths / 2, widths * plot["BarWidth"], 0 * widths, heights])
    return _bars(painter, plot, boxes, _filling(plot, plot.kind.defaults["FaceColor"]))


def area(painter: Painter, plot: Handle) -> Patch:
    """The band between a line and the one below."""
    x, below = plot["XData"], plot.values.get("Below", np.zeros(1))
    floor = np.resize(below if len(below) > 1 else plot["BaseValue"], len(x))
    corners = np.column_stack(
        [np.append(x, x[::-1]), np.append(below + np.nan_to_num(plot["YData"]), floor[::-1])]
    )
    return _polygons(painter, corners[None], _filling(plot, plot.kind.defaults["FaceColor"]))


def patch(painter: Painter, plot: Handle) -> Patch | None:
    """Polygons, each in one colour."""
    if not plot["XData"].size:
        return None
    corners = np.stack(
        [np.reshape(each, (len(each), -1)).T for each in painter.points(plot)], axis=2
    )
    mapped = None
    if plot["CData"].size:
        colours = painter.colours(plot).reshape(-1, 4)  # For each polygon, or for each corner.
        count = 1 if len(colours) % len(corners) else len(corners)
        mapped = colours.reshape(-1, count, 4).mean(axis=0)
    return _polygons(painter, corners, _filling(plot, mapped))


def rounded_rectangle(position: np.ndarray, curvature: np.ndarray) -> np.ndarray:
    """The outline of a rectangle whose corners are quarters of an ellipse."""
    size = position[2:]
    radii = np.resize(curvature, 2) * (size.min() if len(curvature) == 1 else size) / 2
    angles = np.linspace(0, np.pi / 2, 25) + np.pi / 2 * np.arange(4)[:, None]
    centres = (size / 2 - radii) * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])[:, None]
    arcs = np.stack([np.cos(angles), np.sin(angles)], axis=2) * radii
    return (position[:2] + size / 2 + centres + arcs).reshape(-1, 2)


def rectangle(painter: Painter, plot: Handle) -> None:
    """A rectangle, an ellipse, or something between."""
    _polygons(painter, rounded_rectangle(plot["Position"], plot["Curvature"])[None], _filling(plot))


def image(painter: Painter, plot: Handle) -> None:
    """Pixels."""
    data, style = plot["CData"], {}
    if not data.size or painter.is_3d:
        return
    if plot["CDataMapping"] == "scaled" and not is_true_colour(plot):
        colormap = painter.colormap.with_extremes(bad=painter.colormap(0))
        style = {"cmap": colormap, "norm": painter.norm}
    else:
        data = painter.colours(plot)
    opacity = plot["AlphaData"].clip(0, 1)
    painter.target.imshow(
        data,
        extent=(*image_edges(plot, "X"), *image_edges(plot, "Y")),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
        alpha=opacity if opacity.shape == data.shape[:2] else opacity.flat[0],
        **style,
    )


def _cells(painter: Painter, plot: Handle) -> None:
    """A surface from above, coloured through the colormap."""
    if plot["FaceColor"] == "interp":
        values, look = plot["CData"], {"shading": "gouraud"}
    else:
        values, style = plot["CData"][:-1, :-1], _filling(plot, BLACK)
        look = {name: style[name] for name in ("edgecolor", "linewidth")}
    scale = {"cmap": painter.colormap, "norm": painter.norm, "alpha": plot["FaceAlpha"]}
    painter.target.pcolormesh(plot["XData"], plot["YData"], values, **scale, **look)


def surface(painter: Painter, plot: Handle) -> Patch:
    """A surface, as facets or as cells."""
    x, y, z = plot["XData"], plot["YData"], plot["ZData"]
    colours = painter.colours(plot)
    if not painter.is_3d and plot["FaceColor"] in _MAPPED and plot["CData"].shape == z.shape:
        _cells(painter, plot)
        return Patch(color=colours[0, 0])
    rows, columns = (np.linspace(0, n - 1, min(n, _MOST_FACETS + 1)).astype(int) for n in z.shape)
    grid = np.stack([x, y, z], axis=2)[np.ix_(rows, columns)]
    corners = [grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]]
    facets = np.stack(corners, axis=2).reshape(-1, 4, 3)
    down, across = rows[:-1] * len(colours) // len(z), columns[:-1] * colours.shape[1] // z.shape[1]
    whole = np.isfinite(facets).all(axis=(1, 2)) & ~painter.outside(list(facets.mean(axis=1).T))
    style = _filling(plot, colours[np.ix_(down, across)].reshape(-1, 4)[whole])
    style["antialiased"] = not isinstance(style["edgecolor"], str)
    return _polygons(painter, facets[whole], style)


def contour(painter: Painter, plot: Handle) -> Any:
    """Lines of equal height, perhaps with the bands between them filled."""
    target, levels, z = painter.target, plot["LevelList"], np.ma.masked_invalid(plot["ZData"])
    if not len(levels):
        return None
    grid, style = (plot["XData"], plot["YData"], z), {}
    if painter.is_3d and plot["Height"] != "raised":
        style["offset"] = painter.limits["Z"][0] if plot["Height"] == "floor" else 0
    if plot["Fill"]:
        lowest = [] if "LevelList" in plot.values else [z.min()]
        bounds = np.unique([*lowest, *levels, max(z.max(), levels[-1]) + 1e-9 * np.ptp(z)])
        bands = painter.colormap(painter.norm(bounds[:-1]))
        target.contourf(*grid, bounds, colors=bands, alpha=plot["FaceAlpha"], **style)
    if "none" in (plot["LineColor"], plot["LineStyle"]):
        return None
    mapped = plot["LineColor"] in ("flat", "auto")
    colours = painter.colormap(painter.norm(levels)) if mapped else [plot["LineColor"]]
    style |= {"linewidths": plot["LineWidth"], "linestyles": plot["LineStyle"]}
    lines = target.contour(*grid, levels, colors=colours, **style)
    if plot["ShowText"] and not painter.is_3d:
        target.clabel(lines, fontsize=8, colors="black", fmt="%.4g")
    return Line2D([], [], color=colours[len(colours) // 2], **stroke(plot))
