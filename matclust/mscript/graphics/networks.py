"""Points joined by edges: graphs, triangulations and Voronoi diagrams."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.lines import add_line
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.colours import read_colour
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import BLUE
from matclust.mscript.graphics.model.properties import bad_argument, lines_of_text, numbers, vector
from matclust.mscript.graphics.model.scene import Scene
from matclust.mscript.library._args import method_only, positions
from matclust.mscript.session import Session
from matclust.mscript.values import Object, Value, to_float

_MOST_LABELLED = 100  # Nodes.
_GRAPH_LOOKS = ("Layout", "EdgeLabel", "EdgeAlpha", "NodeFontSize", "WeightEffect")


def add_edges(axes: Axes, ends: np.ndarray, **style: Any) -> Handle:
    """Add one broken line. `ends` is by edge, end and coordinate."""
    path = np.pad(ends, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan)
    return add_line(axes, path.reshape(-1, 2).T, **style)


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
    return (
        np.pad(points, [(0, 0), (0, 2 - points.shape[1])])
        + 0.2 * np.c_[np.cos(turns), np.sin(turns)]
    )


class GraphPlot(Object):
    """What ``plot(G)`` returns. Its properties are those of the nodes' markers."""

    class_name = "GraphPlot"

    def __init__(self, nodes: Handle, scene: Scene) -> None:
        self.nodes, self.scene = nodes, scene

    def get(self, name: str) -> Value:
        return self.nodes.get("CData" if name == "NodeCData" else name)

    def set(self, name: str, value: Value) -> Value:
        if name in _GRAPH_LOOKS:
            self.scene.ignore(name)
        elif name == "NodeCData":
            self.nodes.values["CData"] = vector(value)[:, None]
        elif name == "NodeColor":
            many = type(value) is np.ndarray and len(value) > 1
            self.nodes.values["CData"] = value if many else np.array([read_colour(value)])
        elif name == "MarkerSize":
            self.nodes.values["SizeData"] = vector(value) ** 2
        else:
            raise self.cannot(f".{name} = ...")
        return self

    def method(self, name: str) -> Callable[..., Any] | None:
        return GraphPlot.highlight if name == "highlight" else None

    def highlight(self, which: Value, *args: Value, session: Session) -> None:
        """Draw some nodes again, in another colour or size."""
        call, places = Call(session, args), positions(which, len(self.nodes["XData"])).ravel()
        size = to_float(call.option("MarkerSize", 4.0 if args else 8.0))
        colour = read_colour(call.option("NodeColor", np.array([BLUE])))
        call.check_done()
        self.nodes.ancestor("axes").add(
            "scatter",
            **{name: self.nodes[name][places] for name in ("XData", "YData")},
            CData=np.array([colour]),
            SizeData=np.array([size**2]),
            MarkerFaceColor="flat",
        )


def plot_graph(call: Call, nargout: int) -> Value:
    """``plot(G)``."""
    graph = call.args.pop(0)
    x, y, labels = call.option("XData"), call.option("YData"), call.option("NodeLabel")
    look = {"NodeColor": np.array([BLUE]), "NodeCData": None, "MarkerSize": 4.0}
    look = {name: call.option(name, usual, exact=True) for name, usual in look.items()}
    edges: dict[str, Any] = {"Color": read_colour(call.option("EdgeColor", np.array([BLUE])))}
    edges["LineWidth"] = float(vector(call.option("LineWidth", 0.5)).mean())
    call.ignore(*_GRAPH_LOOKS)
    call.check_done()
    points = _graph_layout(graph) if x is None else np.column_stack([vector(x), vector(y)])
    axes = call.axes().prepare(Box=True, XLimitMethod="padded", YLimitMethod="padded")
    add_edges(axes, points[graph.ends], **edges)
    nodes = axes.add("scatter", XData=points[:, 0], YData=points[:, 1], MarkerFaceColor="flat")
    plot = GraphPlot(nodes, call.scene)
    for name, value in look.items():
        if value is not None:
            plot.set(name, value)
    if labels is None:
        labels = np.arange(1.0, graph.count + 1)[
            None, : graph.count * (graph.count <= _MOST_LABELLED)
        ]
    for point, label in zip(points, lines_of_text(labels), strict=False):
        axes.add("text", String=[f" {label}"], Position=np.append(point, 0), FontSize=8.0)
    return plot if nargout else None


def voronoi(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the borders between the regions nearest to each point, or give their ends."""
    from scipy.spatial import Voronoi

    call = Call(session, args)
    points, spec = np.column_stack(list(map(vector, call.data(least=2, most=2)))), call.spec()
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


FUNCTIONS = method_only("GraphPlot", ["highlight"])
