"""The runner's figures for ports: in windows of their own, or in matplotlib's current axes."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.port.runtime.plain import called, session


def show() -> None:
    """Show the figures that `matlab.plot`, `matlab.heatmap` and so on have drawn."""
    from matclust.mscript.graphics.output import drawn_figures
    from matclust.mscript.graphics.render.figure import show_windows

    show_windows(drawn_figures(session()))


def new_axes(projection: str | None = None, *, hold: bool = False) -> Any:
    """Replace matplotlib's current axes with empty ones, which may be "3d".

    With `hold`, axes that already have that projection are kept.
    """
    from matplotlib import pyplot

    if hold and pyplot.gca().name == projection:
        return pyplot.gca()
    place = _vacated(pyplot.gcf())
    view = {"azim": -127.5} if projection == "3d" else {}  # MATLAB's point of view.
    return pyplot.gcf().add_subplot(place or 111, projection=projection, **view)


def _vacated(figure: Any) -> Any:
    """Remove a figure's current axes, with any second y axis, and give their place in its grid."""
    current = figure.gca()
    for axes in current.get_shared_x_axes().get_siblings(current):
        if np.allclose(axes.get_position(True).bounds, current.get_position(True).bounds):
            figure.delaxes(axes)
    return current.get_subplotspec()


def draw(name: str, *args: Any, hold: bool = False) -> None:
    """Draw one of MATLAB's charts, such as "pareto", in matplotlib's current axes.

    It takes the place of what they show, unless `hold` is true.
    """
    from matplotlib import pyplot

    from matclust.mscript.graphics.render.axes import draw_axes, draw_plots
    from matclust.mscript.graphics.render.painter import Painter

    # The runner draws in a figure of its own, which is rendered into matplotlib's and thrown away.
    [figure] = called(session().function("figure"), [], 1)
    called(session().function(name), args, 0)
    charts, window = figure.all_axes(), pyplot.gcf()
    if hold:
        draw_plots(Painter(charts[0], window.gca()))
        window.gca().autoscale()
    else:
        place = _vacated(window)
        for chart in charts:
            axes = draw_axes(chart, window)
            window.sca(axes)
            if place and len(charts) == 1 and place.get_geometry()[:2] != (1, 1):
                axes.set_subplotspec(place)
    artists = [*window.gca().images, *window.gca().collections]
    if mapped := [artist for artist in artists if artist.get_array() is not None]:
        pyplot.sci(mapped[-1])  # For a colorbar.
    figure.clear()
    figure.delete()


def fonts() -> list[str]:
    """A value for matplotlib's ``font.family`` that can write Chinese, if any font here can."""
    from matclust.plot.fonts import chinese_family

    return ["DejaVu Sans", *filter(None, [chinese_family()])]
