"""Points joined by edges: graphs, triangulations and Voronoi diagrams."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, columns_of
from matclust.mscript.graphics.model.composites import GraphPlot
from matclust.mscript.graphics.model.properties import (
    bad_argument,
    numbers,
    read_colormap,
    vector,
)
from matclust.mscript.graphics.primitives import PADDED, add_edges, add_line
from matclust.mscript.library._args import positions
from matclust.mscript.session import Session
from matclust.mscript.values import Object, Value, to_text, wrong_class

_MOST_LABELLED = 100  # Nodes.


def gplot(*args: Value, session: Session, nargout: int) -> Value:
    """Join the points for which an adjacency matrix is not zero."""
    call = Call(session, args)
    (adjacency, points), spec = map(numbers, call.data(least=2, most=2)), call.spec()
    pairs = np.argwhere(np.triu((adjacency != 0) | (adjacency.T != 0)))
    axes = call.axes().prepare(Box=True)
    return call.finish([add_edges(axes, points[pairs, :2], **spec)], nargout)


def triplot(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the sides of triangles."""
    call = Call(session, args)
    (triangles, *columns), spec = call.data(least=3, most=3), call.spec()
    pairs = numbers(triangles).astype(int)[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2) - 1
    ends = np.column_stack(list(map(vector, columns)))[pairs]
    return call.finish([add_edges(call.axes().prepare(Box=True), ends, **spec)], nargout)


def _graph_layout(graph: Any) -> np.ndarray:
    """Places for the nodes, whose distances are like the numbers of edges between them."""
    from scipy.sparse.csgraph import shortest_path

    from matclust.projection.cmdscale import cmdscale

    steps = shortest_path(graph.sparse(), directed=False, unweighted=True)
    steps[np.isinf(steps)] = steps[np.isfinite(steps)].max() + 1
    points = cmdscale(steps, 2, nargout=1) if graph.count > 1 else np.zeros((graph.count, 0))
    # A small turn for each keeps nodes with the same neighbours apart.
    turns = 2.4 * np.arange(graph.count)
    nudges = 0.2 * np.c_[np.cos(turns), np.sin(turns)]
    return np.pad(points, [(0, 0), (0, 2 - points.shape[1])]) + nudges


def plot_graph(call: Call, nargout: int) -> Value:
    """``plot(G)``."""
    graph, spec = call.args.pop(0), call.spec()
    x, y, layout = (
        call.option("XData"),
        call.option("YData"),
        to_text(call.option("Layout", "auto")),
    )
    call.ignore("WeightEffect", "Iterations", "UseGravity")
    if x is not None:
        x, y = vector(x), vector(y)
    elif layout == "circle":
        angles = np.linspace(0, 2 * np.pi, graph.count, endpoint=False)
        x, y = np.cos(angles), np.sin(angles)
    else:
        x, y = _graph_layout(graph).T
        if layout not in ("auto", "force"):
            call.scene.ignore("Layout")
    axes = call.axes().prepare(Box=True, XTick=np.zeros(0), YTick=np.zeros(0), **PADDED)
    colour = np.array([spec.pop("Color", None) or axes.next_colour()])
    plot = axes.add("graphplot", XData=x, YData=y, **spec)
    plot.ends = graph.ends
    plot.set_pairs(["NodeColor", colour, "EdgeColor", colour, "MarkerSize", 4.0, "LineWidth", 0.5])
    if graph.count <= _MOST_LABELLED:
        plot.values["NodeLabel"] = list(graph.names or map(str, range(1, graph.count + 1)))
    return call.finish([plot], nargout)


def highlight(plot: Value, *args: Value, session: Session) -> None:
    """Change the look of some nodes and the path through them, of some edges, or of a subgraph."""
    if not isinstance(plot, GraphPlot):
        raise wrong_class(plot, "the result of plot(G)", " plot(G) 的返回值")
    call = Call(session, args)
    count, listed = len(plot["XData"]), call.option("Edges", exact=True)
    data = call.data(least=int(listed is None), most=2)
    nodes, pairs = np.zeros(0, int), np.zeros((0, 2), int)
    if listed is not None:
        pairs = plot.ends[positions(listed, len(plot.ends)).ravel()]
    elif isinstance(data[0], Object):
        pairs = data[0].ends  # type: ignore[attr-defined]
        nodes = np.unique(pairs)
    elif len(data) == 2:
        pairs = np.column_stack([positions(each, count).ravel() for each in data])
    else:
        is_mask = np.asarray(data[0]).dtype == bool
        nodes = np.flatnonzero(data[0]) if is_mask else positions(data[0], count).ravel()
        pairs = np.column_stack([nodes[:-1], nodes[1:]]) if call.args else pairs
    edges = np.isin(plot.ends @ [count, 1], np.sort(pairs) @ [count, 1])
    if not call.args:
        call.args = ["MarkerSize", 8.0, "LineWidth", 2.0]
    for name, chosen in (("Node", nodes), ("Edge", edges)):
        if (colour := call.option(f"{name}Color")) is not None:
            plot.change(f"{name}Color", chosen, read_colormap(colour))
    for name, chosen in (("MarkerSize", nodes), ("LineWidth", edges)):
        if (size := call.option(name, exact=True)) is not None:
            plot.change(name, chosen, vector(size))
    call.ignore("Marker", "LineStyle")
    call.check_done()


def voronoi(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the borders between the regions nearest to each point, or give their ends."""
    from scipy.spatial import Voronoi

    call = Call(session, args)
    columns = [column for value in call.data(most=2) for column in columns_of(value)]
    points, spec = np.column_stack(columns), call.spec()
    if len(points) < 3 or np.linalg.matrix_rank(points - points[0]) < 2:
        raise bad_argument(
            "voronoi needs three points that are not in line.", "voronoi 需要三个不共线的点。"
        )
    diagram, edges = Voronoi(points), []
    for pair, ends in zip(points[diagram.ridge_points], diagram.ridge_vertices, strict=True):
        near, far = diagram.vertices[max(ends)], diagram.vertices[min(ends)]
        if min(ends) < 0:  # The border has no end, so it is drawn well out of the picture.
            normal = (pair[1] - pair[0])[::-1] * [-1, 1] / np.linalg.norm(pair[1] - pair[0])
            outwards = np.sign((pair.mean(axis=0) - points.mean(axis=0)) @ normal)
            far = near + outwards * normal * (2 * np.ptp(points) + np.linalg.norm(near - pair[0]))
        edges.append([near, far])
    x, y = np.transpose(edges)
    if nargout == 2:
        return x, y
    axes = call.axes().prepare(Box=True)
    colour = spec.get("Color") or axes.next_colour()
    dots = add_line(axes, points.T, Color=colour, Marker=spec.get("Marker", "."), LineStyle="none")
    axes.values |= {f"{axis}Lim": axes.limits(axis) for axis in "XY"}
    borders = add_edges(axes, np.array(edges), Color=colour)
    return call.finish([dots, borders], nargout)
