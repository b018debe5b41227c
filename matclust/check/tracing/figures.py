"""Reads the data out of matplotlib figures, whichever side drew them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple
from unittest.mock import patch

import numpy as np

from matclust.mscript.errors import Place
from matclust.mscript.session import Session

if TYPE_CHECKING:
    from matclust.check.tracing.trace import Trace


class Series(NamedTuple):
    """What one artist shows.

    `data` has a row for each of the "points" or the "bars" (place and length), or for each of a
    dendrogram's "links" (its height), or for each of the "rules" across the axes (its place),
    or for each corner of "polygons"; or it is an "image".
    For points, `groups` tells colours apart.
    """

    kind: str
    data: np.ndarray
    place: Place
    time: int = 0
    groups: np.ndarray | None = None


class Caption(NamedTuple):
    """A title or an axis's label."""

    text: str
    place: Place
    time: int


class Panel(list[Series]):
    """What one axes shows. `captions` has those of "title", "x" and "y" that are set."""

    def __init__(self, series: Iterable[Series] = (), **captions: Caption) -> None:
        super().__init__(series)
        self.captions = captions


Origin = Callable[[Any], tuple[Place, int]]


def script_panels(session: Session) -> list[list[Panel]]:
    """The data in each axes of each figure of a script."""
    from matclust.mscript.graphics.output import MOST_FIGURES, drawn_figures

    program, figures = session.frame.file.program, []
    for figure in drawn_figures(session)[:MOST_FIGURES]:
        from matclust.mscript.graphics.render.figure import render

        def origin(artist: Any, last: int = figure.line) -> tuple[Place, int]:
            line = getattr(artist, "script_line", 0) or last or 1
            return Place(program.file, line, program.lines[line - 1]), 0

        figures.append(_panels(render(figure, fit=False), origin))
    return figures


@contextmanager
def watching_figures(place: Callable[[], Place], trace: Trace) -> Iterator[None]:
    """Keep figures off the screen, note the line that makes each artist, and record them all."""
    import matplotlib
    from matplotlib import pyplot
    from matplotlib._pylab_helpers import Gcf
    from matplotlib.artist import Artist
    from matplotlib.backends import backend_agg
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    figures, create, set_text = [], Artist.__init__, Text.set_text

    def created(artist: Artist) -> None:
        create(artist)
        vars(artist)["made_at"] = place(), trace.time
        if isinstance(artist, Figure):
            figures.append(artist)

    def written(text: Text, words: Any) -> None:
        set_text(text, words)
        vars(text)["made_at"] = place(), trace.time

    def new_manager(*args: Any, FigureClass: Any = Figure, **options: Any) -> Any:
        return backend_agg.FigureCanvasAgg.new_manager(FigureClass(*args[1:], **options), args[0])

    def nothing(*_: Any, **__: Any) -> None:
        pass

    def show(*_: Any, block: bool | None = None) -> None:
        if block is not False and not interactive:
            pyplot.close("all")  # As the user would, before the program could go on.

    def running_line(_: Session) -> int:
        moments[place().line] = place(), trace.time
        return place().line

    def origin(artist: Artist) -> tuple[Place, int]:
        made_at = vars(artist).get("made_at", (place(), 0))
        return moments.get(getattr(artist, "script_line", 0), made_at)

    # `matclust.matlab` draws later than it is called, so its records are given the port's lines.
    moments: dict[int, tuple[Place, int]] = {}
    interactive: list[bool] = []
    quiet: dict[str, Any] = dict.fromkeys(
        ["switch_backend", "pause", "draw_if_interactive"], nothing
    )
    with (
        matplotlib.rc_context({"interactive": False}),
        patch.object(Artist, "__init__", created),
        patch.object(Text, "set_text", written),
        patch.object(Gcf, "figs", type(Gcf.figs)()),
        patch.object(Session, "line", property(running_line)),
        patch.object(matplotlib, "use", nothing),
        patch.multiple(pyplot, new_figure_manager=new_manager, show=show, **quiet),
        patch.object(pyplot, "ion", lambda: interactive.append(True)),
    ):
        yield
        pyplot.close("all")
    trace.figures = [_panels(figure, origin) for figure in figures if figure.axes]


def _panels(figure: Any, origin: Origin) -> list[Panel]:
    panels = []
    for axes in figure.axes:
        if hasattr(axes, "_colorbar") or not axes.get_visible():
            continue
        found = [
            Series(kind, _floats(data), *origin(artist), groups)
            for artist, kind, data, groups in _drawn(axes)
            if np.size(data) and artist.get_visible()
        ]
        texts = {"title": axes.title, "x": axes.xaxis.label, "y": axes.yaxis.label}
        captions = {k: Caption(x.get_text(), *origin(x)) for k, x in texts.items() if x.get_text()}
        if found:
            panels.append(Panel(found, **captions))
    return panels


def _floats(data: Any) -> np.ndarray:
    return np.ma.filled(np.ma.array(data, float), np.nan)


def _drawn(axes: Any) -> Iterator[tuple[Any, str, Any, np.ndarray | None]]:
    from matplotlib import collections, container, patches

    for line in axes.lines:
        points = line.get_xydata()
        if hasattr(line, "get_data_3d"):
            points = np.column_stack(line.get_data_3d())
        if len(points) == 2 and line.get_transform() != axes.transData:  # Across the axes.
            is_upright = line.get_transform() == axes.get_xaxis_transform()
            yield line, "rules", [[points[0, 0 if is_upright else 1]]], None
        elif (heights := _link_heights(points)) is not None:
            yield line, "links", heights, None
        else:
            yield line, "points", points, _colours([line.get_color()], len(points))
    for bars in axes.containers:
        if isinstance(bars, container.BarContainer) and len(bars):
            across = bars.orientation == "horizontal"
            places = [bar.get_center()[int(across)] for bar in bars]
            yield bars[0], "bars", np.column_stack([places, np.asarray(bars.datavalues)]), None
    for shape in axes.patches:
        if not isinstance(shape, patches.Rectangle):
            yield (
                shape,
                "polygons",
                shape.get_patch_transform().transform(shape.get_path().vertices),
                None,
            )
    for image in axes.images:
        yield image, "image", image.get_array(), None
    for each in axes.collections:
        if isinstance(each, collections.PathCollection):
            points = each.get_offsets()
            if hasattr(each, "_offsets3d"):
                points = np.column_stack(each._offsets3d)
            yield each, "points", points, _scatter_colours(each, len(points))
        elif isinstance(each, collections.QuadMesh):
            yield each, "image", each.get_array(), None
        elif type(each) is collections.LineCollection:
            links = [_link_heights(segment) for segment in each.get_segments()]
            found = [link for link in links if link is not None]
            if found and len(found) == len(links):
                yield each, "links", np.vstack(found), None
        elif isinstance(each, collections.PolyCollection) and axes.name != "3d":
            corners = [path.vertices for path in each.get_paths()]
            yield each, "polygons", np.vstack(corners or [np.empty((0, 2))]), None


def _link_heights(points: np.ndarray) -> np.ndarray | None:
    """The heights of a dendrogram's links, if a line is made of those: up, across and down."""
    points = points[~np.isnan(points).any(axis=1)]
    if points.shape[1] != 2 or not len(points) or len(points) % 4:
        return None
    for along, height in (points.T, points.T[::-1]):
        a, h = along.reshape(-1, 4).T, height.reshape(-1, 4).T
        is_link = (a[0] == a[1]) & (a[2] == a[3]) & (a[1] != a[2]) & (h[1] == h[2])
        if is_link.all():
            return h[1][:, None]
    return None


def _colours(colours: Any, count: int) -> np.ndarray:
    """A number for each point's colour."""
    from matplotlib.colors import to_rgba_array

    codes = np.rint(to_rgba_array(colours)[:, :3] * 255) @ [1 << 16, 1 << 8, 1]
    return np.resize(codes if len(codes) else [-1.0], count)


def _scatter_colours(scatter: Any, count: int) -> np.ndarray:
    if (values := scatter.get_array()) is not None:
        return _colours(scatter.to_rgba(values.ravel()), count)
    # A 3-D scatter's own getters sort the colours by depth.
    from matplotlib.collections import Collection

    faces = Collection.get_facecolor(scatter)
    return _colours(faces if len(faces) else Collection.get_edgecolor(scatter), count)
