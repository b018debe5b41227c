"""Draws one set of axes, with its plots, labels, legend and colour bar."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from typing import Any

import numpy as np

from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.render import charts, fills, marks, tex
from matclust.mscript.graphics.render.legends import draw_colorbar, draw_legend
from matclust.mscript.graphics.render.merging import merged
from matclust.mscript.graphics.render.painter import Painter
from matclust.mscript.graphics.render.rulers import draw_polar_rulers, draw_ruler

_CHARTS = {"heatmap": charts.heatmap, "confusionchart": charts.confusionchart}
_PAINTERS: dict[str, Callable[[Painter, Any], Any]] = {
    name: getattr(module, name)
    for module, names in (
        (marks, "line stair stem errorbar scatter quiver constantline text"),
        (fills, "bar histogram area patch rectangle image surface contour"),
    )
    for name in names.split()
}


def draw_plots(painter: Painter) -> dict[Handle, Any]:
    """Draw the children, later ones on top, and give each one's artist for the legend."""
    axes, target = painter.axes, painter.target
    artists: dict[Handle, Any] = {}
    target.set_autoscale_on(False)
    listed = set(axes.left.legend.entries if axes.left.legend else ())
    plots = merged([plot for plot in axes.children if plot["Visible"]], listed)
    known = set(target.get_children())
    for line, run in groupby(plots, lambda plot: plot.line):
        artists |= {plot: _draw_plot(painter, plot) for plot in run}
        for artist in (added := set(target.get_children()) - known):
            artist.set_in_layout(False)
            artist.script_line = line  # For `matclust check` to name.
            if not painter.is_3d:
                artist.set_zorder(1)  # Equals are drawn in the order in which they were added.
        known |= added
    return artists


def _draw_plot(painter: Painter, plot: Handle) -> Any:
    try:
        samples = [_PAINTERS[part.kind.name](painter, part) for part in plot.parts()]
    except (ValueError, IndexError, TypeError) as error:
        # A script may leave a plot's properties at odds. MATLAB too warns, and draws the rest.
        plot.scene.session.warn(
            "MATLAB:handle_graphics:exceptions:SceneNode",
            f"A {plot.kind.name} is left out of its figure: {error}",
            f"图窗中的一个 {plot.kind.name} 对象未能绘制：{error}",
        )
        return None
    return next(filter(None, samples), None)


def _draw_labels(axes: Axes, target: Any, names: str) -> None:
    for name in names:
        if label := axes.values.get(f"{name}Label"):
            text, style = tex.styled(label)
            if "Rotation" in label.values:
                side = "right" if name == "Y" else "center"
                style |= {"rotation": label["Rotation"], "ha": side, "va": "center"}
            axis = getattr(target, f"{name.lower()}axis")
            axis.set_label_text(text, **style)
            # Hidden axes hide their labels too, unless those are turned on again.
            axis.label.set_visible(label.values.get("Visible", axes.left["Visible"]))


def _draw_titles(axes: Axes, target: Any) -> None:
    title, subtitle = axes["Title"], axes["Subtitle"]
    text, style = tex.styled(subtitle)
    lift = 4 + (1.25 * style["fontsize"] * (text.count("\n") + 1) if text else 0)
    if text:
        style |= {"ha": "center", "va": "bottom"}
        target.annotate(text, (0.5, 1), (0, 4), "axes fraction", "offset points", **style)
    text, style = tex.styled(title)
    side = axes["TitleHorizontalAlignment"]
    target.set_title(text, loc=side, pad=lift, visible=title["Visible"], **style)


def _hide(target: Any) -> None:
    """MATLAB's ``axis off``, which keeps the title."""
    if target.name != "rectilinear":
        target.set_axis_off()
        return
    target.set_frame_on(False)
    target.set(xticks=[], yticks=[])
    target.minorticks_off()


def _set_shape(axes: Axes, target: Any) -> None:
    units, box = axes.values.get("DataAspectRatio"), axes.values.get("PlotBoxAspectRatio")
    if not axes.is_3d:
        if box is not None:
            target.set_box_aspect(box[1] / box[0])
        elif units is not None:
            target.set_aspect(units[0] / units[1])
        return
    if units is not None:
        box = np.array([np.ptp(axes.limits(name)) for name in "XYZ"]) / units
    target.set_box_aspect((4, 4, 3) if box is None else box, zoom=1.02)
    azimuth, elevation = axes["View"]
    target.view_init(elevation, azimuth - 90)
    target.grid(axes["XGrid"] or axes["YGrid"] or axes["ZGrid"])
    for axis in (target.xaxis, target.yaxis, target.zaxis):
        axis.set_pane_color(axes["Color"])
        axis.pane.set_edgecolor("0.15" if axes["Box"] else "none")
        axis.line.set_linewidth(axes["LineWidth"])


def draw_axes(axes: Axes, figure: Any) -> Any:
    """Add axes to a matplotlib figure, and return them."""
    kind = axes.kind.name
    axes = _CHARTS[kind](axes) if kind in _CHARTS else axes
    projection: dict[str, Any] = {"projection": "polar"} if kind == "polaraxes" else {}
    if axes.is_3d:
        projection = {"projection": "3d", "proj_type": "ortho"}
    target = figure.add_axes(
        axes.box(), facecolor="none" if axes.is_3d else axes["Color"], **projection
    )
    painter = Painter(axes, target)
    artists, names = draw_plots(painter), "XYZ" if axes.is_3d else "XY"
    if kind == "polaraxes":
        draw_polar_rulers(axes, target)
    else:
        for name in names:
            draw_ruler(axes, name, target)
        _set_shape(axes, target)
    target.set_axisbelow(axes["Layer"] == "bottom")
    _draw_labels(axes, target, names)
    _draw_titles(axes, target)
    if not axes["Visible"]:
        _hide(target)
    top = target
    if axes.right and not projection:
        top = target.twinx()
        artists |= draw_plots(Painter(axes.right, top))
        draw_ruler(axes.right, "Y", top)
        _draw_labels(axes.right, top, "Y")
        top.spines[["top", "bottom"]].set_visible(False)
    if axes.legend and not axes.legend.deleted and axes.legend["Visible"]:
        draw_legend(axes.legend, top, artists)
    if axes.colorbar and not axes.colorbar.deleted and axes.colorbar["Visible"]:
        draw_colorbar(axes.colorbar, painter)
    return target
