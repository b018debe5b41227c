"""Pictures of a self-organizing map."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.kinds import BLUE, WHITE
from matclust.mscript.graphics.primitives import (
    CENTRED,
    DOTS,
    add_edges,
    add_line,
    add_polygons,
    add_text,
)
from matclust.mscript.library.neural import Network
from matclust.mscript.session import Session
from matclust.mscript.values import Value, wrong_class

_NEURON, _LINK = (0.6, 0.6, 0.85), (1.0, 0.0, 0.0)


def _start(net: Value, title: str, session: Session, **fresh: Any) -> Axes:
    if not isinstance(net, Network):
        raise wrong_class(net, "a network", " network")
    fresh = fresh or {"DataAspectRatio": np.ones(3)}
    axes = Call(session, ()).axes().prepare(Box=True, **fresh)
    axes.set("Title", title)
    return axes


def _links(net: Network) -> np.ndarray:
    """The pairs of neighbouring neurons."""
    return np.argwhere(np.triu(net.distances < 1.001, 1))


def _add_cells(axes: Axes, net: Network, scale: Any = 1.0, **look: Any) -> None:
    """A hexagon or a square round each neuron."""
    if (net.places % 1).any():
        corners = np.exp(1j * np.pi * (np.arange(6) + 0.5) / 3) / np.sqrt(3)
    else:
        corners = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]) / 2
    add_polygons(axes, net.places @ [1, 1j] + corners[:, None] * scale, **look)


def plotsomtop(net: Value, *, session: Session) -> None:
    """Draw the neurons in their places."""
    _add_cells(_start(net, "SOM Topology", session), net, FaceColor=_NEURON)


def plotsomnc(net: Value, *, session: Session) -> None:
    """Join the neurons that are neighbours."""
    axes = _start(net, "SOM Neighbor Connections", session)
    add_edges(axes, net.places[_links(net)], Color=_LINK)
    _add_cells(axes, net, 0.3, FaceColor=_NEURON)


def plotsomhits(net: Value, x: Value, *, session: Session) -> None:
    """Show how many samples each neuron wins."""
    axes = _start(net, "Hits", session)
    hits = np.bincount(net.winners(x), minlength=len(net.places))
    _add_cells(axes, net, FaceColor=WHITE)
    _add_cells(axes, net, np.sqrt(hits / hits.max()), FaceColor=_NEURON)
    for place, count in zip(net.places, hits, strict=True):
        add_text(axes, place, str(count), **CENTRED)


def plotsomnd(net: Value, *, session: Session) -> None:
    """Colour the link between neighbours, from yellow to black as their weights lie apart."""
    axes = _start(net, "SOM Neighbor Weight Distances", session)
    a, b = _links(net).T
    gaps = np.linalg.norm(net.trained_weights()[a] - net.weights[b], axis=1)
    colours = _yellow_to_black(gaps / (gaps.max(initial=0) or 1))
    places = net.places @ [1, 1j]
    half_width = np.sqrt(1 / 12) if (net.places % 1).any() else 0.5
    rhombus = np.array([[0], [0.5 + 1j * half_width], [1], [0.5 - 1j * half_width]])
    outlines = places[a] + (places[b] - places[a]) * rhombus
    add_polygons(axes, outlines, CData=colours, FaceColor="flat")
    _add_cells(axes, net, 0.3, FaceColor=_NEURON)


def plotsompos(net: Value, x: Value = None, *, session: Session) -> None:
    """Draw the first two weights of each neuron, among the samples."""
    axes = _start(net, "SOM Weight Positions", session, XLimitMethod="padded")
    axes.set_pairs(["XLabel", "Weight 1", "YLabel", "Weight 2"])
    if x is not None:
        add_line(axes, _plane(np.atleast_2d(x).T).T, Color=(0.0, 0.7, 0.0), **DOTS)
    add_edges(axes, _plane(net.weights)[_links(net)], Color=_LINK)
    add_line(axes, _plane(net.weights).T, Color=(0.4, 0.4, 0.6), MarkerSize=20.0, **DOTS)


def plotsom(weights: Value, distances: Value = None, *, session: Session) -> None:
    """The older picture of neurons' weights or, given alone, of their positions."""
    points = np.atleast_2d(weights).T if distances is None else np.atleast_2d(weights)
    if distances is None:
        distances = np.linalg.norm(points[:, None] - points, axis=2)
    axes = Call(session, ()).axes().prepare(Box=True, XLimitMethod="padded")
    add_edges(axes, _plane(points)[np.argwhere(np.triu(distances < 1.001, 1))], Color=BLUE)
    add_line(axes, _plane(points).T, Color=_LINK, MarkerSize=20.0, **DOTS)


def _plane(points: np.ndarray) -> np.ndarray:
    """The first two coordinates, with zeros for any that are lacking."""
    return np.pad(points[:, :2], [(0, 0), (0, 2)])[:, :2]


def plotsomplanes(net: Value, *, session: Session) -> None:
    """Colour the neurons by their weight from each input, darker for larger."""
    _start(net, "", session)
    count = net.trained_weights().shape[1]
    across = np.ceil(np.sqrt(count)).item()
    for number, weights in enumerate(net.weights.T, 1):
        session.call("subplot", np.ceil(count / across).item(), across, float(number), nargout=0)
        axes = _start(net, f"Weights from Input {number}", session)
        colours = _yellow_to_black((weights - weights.min()) / (np.ptp(weights) or 1))
        _add_cells(axes, net, CData=colours, FaceColor="flat")


def _yellow_to_black(shares: np.ndarray) -> np.ndarray:
    """A patch's CData for numbers from 0 to 1."""
    return np.column_stack([2 - 2 * shares, 1 - 2 * shares, 0 * shares]).clip(0, 1)[None]
