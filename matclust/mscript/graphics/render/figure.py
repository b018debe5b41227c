"""Draws a whole figure, and saves or shows it."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Rendered
from matplotlib.font_manager import fontManager
from matplotlib.patches import FancyArrowPatch, Polygon
from matplotlib.transforms import Bbox

from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.scene import Figure
from matclust.mscript.graphics.render import tex
from matclust.mscript.graphics.render.axes import draw_axes
from matclust.mscript.graphics.render.fills import rounded_rectangle
from matclust.mscript.graphics.render.marks import text_box
from matclust.mscript.graphics.render.painter import stroke, with_alpha

_DPI = 96
_INWARDS = np.array([[1], [-1]])  # From the lower left corner of a box, and from its upper right.
_MOST_FITTED = 16  # Axes. Measuring the labels of more takes longer than it is worth.


@cache
def _settings() -> dict[Any, Any]:
    installed = {font.name for font in fontManager.ttflist}
    like_matlabs = [name for name in ("Arial", "Helvetica", "Liberation Sans") if name in installed]
    return {
        "font.family": [*like_matlabs[:1], "DejaVu Sans"],
        "axes.unicode_minus": False,
        "grid.color": "0.87",
        "grid.linewidth": 0.5,
        "text.hinting": "no_hinting",  # So that a text has one width at every resolution.
        "agg.path.chunksize": 20_000,
    }


@contextmanager
def _matlab_style() -> Iterator[None]:
    # A font with no bold face, as Chinese ones often are, is not worth a line on the terminal.
    log = logging.getLogger("matplotlib.font_manager")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with matplotlib.rc_context(_settings()), np.errstate(all="ignore"):
            yield
    finally:
        log.setLevel(level)


def _annotate(shape: Handle, target: Rendered) -> None:
    kind = shape.kind.name
    where: dict[str, Any] = {"transform": target.transFigure}
    if kind == "textboxshape":
        left, bottom, width, height = shape["Position"]
        x = left + width * {"left": 0, "center": 0.5, "right": 1}[shape["HorizontalAlignment"]]
        y = bottom + height * {"middle": 0.5, "top": 1, "cap": 1}.get(shape["VerticalAlignment"], 0)
        text, style = text_box(shape)
        target.text(x, y, text, **style)
    elif kind == "rectangleshape":
        corners = rounded_rectangle(shape["Position"], shape["Curvature"])
        face = with_alpha(shape["FaceColor"], shape["FaceAlpha"])
        target.add_artist(
            Polygon(corners, facecolor=face, edgecolor=shape["Color"], **stroke(shape), **where)
        )
    elif kind == "arrowshape":
        tail, tip = zip(shape["X"], shape["Y"], strict=True)
        look = {"arrowstyle": shape["Heads"], "mutation_scale": 14, "color": shape["Color"]}
        target.add_artist(FancyArrowPatch(tail, tip, **look, **stroke(shape), **where))
        text, style = tex.styled(shape)
        target.text(*tail, text, ha="right" if tail[0] < tip[0] else "left", va="center", **style)


def _draw_shared_labels(figure: Figure, target: Rendered) -> Bbox:
    """Write the labels that belong to all the axes, and give the room that is left for those."""

    def put(label: Handle, x: float, y: float, **place: Any) -> Bbox | None:
        text, style = tex.styled(label)
        if not text:
            return None
        extent = target.text(x, y, text, **place, **style).get_window_extent()
        return extent.transformed(target.transFigure.inverted())

    layout, room = figure.layout(), Bbox.unit()
    for title in (figure["Title"], *([layout["Title"], layout["Subtitle"]] if layout else [])):
        if extent := put(title, 0.5, room.y1 - 0.01, ha="center", va="top"):
            room.y1 = extent.y0
    if layout and (extent := put(layout["XLabel"], 0.5, 0.01, ha="center", va="bottom")):
        room.y0 = extent.y1
    if layout and (extent := put(layout["YLabel"], 0.01, 0.5, va="center", rotation=90)):
        room.x0 = extent.x1
    return room


def _squeezed(box: Any, room: Bbox) -> np.ndarray:
    """The corners of a box, when the whole figure is squeezed into `room`."""
    return room.p0 + Bbox.from_bounds(*box).get_points() * room.size


def _fit(drawn: Sequence[tuple[Axes, Any]], target: Rendered, room: Bbox) -> None:
    """Shrink axes that were placed automatically, until their labels are inside their tiles."""
    automatic = [(axes, each) for axes, each in drawn if "Position" not in axes.values]
    for axes, each in automatic:
        each.set_position(Bbox(_squeezed(axes.box(), room)))
    if len(automatic) > _MOST_FITTED:
        return
    for axes, each in automatic:
        corners = _squeezed(axes["OuterPosition"], room) + 0.006 * _INWARDS
        twins = each.get_shared_x_axes().get_siblings(each)
        for _ in range(2):
            used = Bbox.union([twin.get_tightbbox(for_layout_only=True) for twin in twins])
            used = used.transformed(target.transFigure.inverted())
            spill = (corners - used.get_points()) * _INWARDS
            if spill.max() < 0.002:
                break
            box = each.get_position(original=True)
            each.set_position(Bbox(box.get_points() + spill.clip(0, 0.3 * box.size) * _INWARDS))


def render(figure: Figure, target: Rendered | None = None, fit: bool = True) -> Rendered:
    """Draw a figure, in a matplotlib figure that is given or new. `fit` makes room for labels."""
    if target is None:
        target = Rendered(dpi=_DPI)
        FigureCanvasAgg(target)
    target.set_size_inches(*figure.pixels() / _DPI)
    target.set_facecolor(figure["Color"])
    with _matlab_style():
        room = _draw_shared_labels(figure, target)
        drawn = [(axes, draw_axes(axes, target)) for axes in figure.all_axes()]
        if fit:
            _fit(drawn, target, room)
        for child in figure.children:
            if child.kind.name == "clustergram":
                child["Source"].plot(target)
            elif child["Visible"]:
                _annotate(child, target)
    return target


def pixels(rendered: Rendered, dpi: float) -> np.ndarray:
    """A figure as rows of red, green and blue bytes."""
    rendered.set_dpi(dpi)
    canvas = FigureCanvasAgg(rendered)
    with _matlab_style():
        canvas.draw()
    return np.array(canvas.buffer_rgba())[:, :, :3]


def write(rendered: Rendered, path: str | Path, form: str, dpi: float, crop: bool = False) -> None:
    """Save a picture in the format that has the file extension `form`."""
    with _matlab_style():
        if form in ("bmp", "gif"):
            from PIL import Image

            Image.fromarray(pixels(rendered, dpi)).save(path, form)
        else:
            rendered.savefig(path, format=form, dpi=dpi, bbox_inches="tight" if crop else None)


@contextmanager
def reporting_failure(figure: Figure) -> Iterator[None]:
    """Warn of a figure that cannot be drawn, so that it does not cost the script its others."""
    try:
        yield
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        figure.scene.session.warn(
            "matclust:FigureNotDrawn",
            f"The figure from line {figure.line} could not be drawn: {error}",
            f"第 {figure.line} 行的图窗未能绘制：{error}",
        )


def show_windows(figures: Sequence[Figure]) -> None:
    """Open a window for each figure, and wait until all are closed."""
    from matplotlib import pyplot

    with _matlab_style(), matplotlib.rc_context({"figure.max_open_warning": 0}):
        for figure in figures:
            window = pyplot.figure(dpi=_DPI)
            number = f"Figure {figure['Number']:g}" if figure["NumberTitle"] else ""
            parts = [number, figure["Name"]]
            if window.canvas.manager:
                window.canvas.manager.set_window_title(": ".join(filter(None, parts)))
            with reporting_failure(figure):
                render(figure, window)
        pyplot.show()
