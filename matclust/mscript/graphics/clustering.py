"""matclust's own pictures, as graphics objects that obey hold, subplot and set."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.groups import read_groups
from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.model.colours import named_colour
from matclust.mscript.graphics.model.kinds import BLUE
from matclust.mscript.graphics.model.properties import CharRows, vector
from matclust.mscript.graphics.primitives import PADDED, add_bars, add_group, add_line, show_legend
from matclust.mscript.library import bridge
from matclust.mscript.session import Session
from matclust.mscript.values import Table, Value, cell, to_text, to_texts


def _python_args(call: Call) -> tuple[Any, ...]:
    return tuple(map(bridge.to_python, call.args))


def dendrogram(*args: Value, session: Session, nargout: int) -> Value:
    """Draw a tree, with a line for each link."""
    from matclust.hierarchy._dendrogram_geometry import height_limits, link_coordinates
    from matclust.hierarchy.dendrogram import describe, read_call

    call = Call(session, args)
    drawing = describe(*read_call(_python_args(call), {}))
    layout, n = drawing.layout, len(drawing.labels)
    along, height = "XY" if drawing.side in ("top", "bottom") else "YX"
    order = slice(None, None, 1 if along == "X" else -1)
    colours = [named_colour(c) if isinstance(c, str) else c for c in drawing.colours]
    own = [colours[group] for group in drawing.groups.tolist()]
    axes = call.axes().prepare()
    links = zip(*link_coordinates(layout), strict=True)
    lines = [
        add_line(axes, xy[order], Color=colour) for xy, colour in zip(links, own[n:], strict=True)
    ]
    limits = np.array(height_limits(layout), float)
    axes.name_ticks(along, drawing.labels)
    axes.values[f"{along}TickLabel"] = CharRows(drawing.labels)
    axes.values |= {f"{along}Lim": np.array([0.0, n + 1]), f"{height}Lim": limits, "Box": False}
    if drawing.side in ("bottom", "left"):
        axes.values[f"{height}Dir"] = "reverse"
        axes.values[f"{along}AxisLocation"] = "top" if along == "X" else "right"
    if drawing.cut is not None:
        axes.add("constantline", Value=drawing.cut, InterceptAxis=height.lower(), LineStyle="--")
    if drawing.markers:
        places = {f"{along}Data": layout.positions()[:n], f"{height}Data": np.full(n, limits[0])}
        axes.add("scatter", **places, CData=np.array(own[:n]), MarkerFaceColor="flat")
    if not nargout:
        return None
    return call.scene.array(lines), layout.leaf_of[:, None] + 1.0, layout.order + 1.0


def gscatter(*args: Value, session: Session, nargout: int) -> Value:
    """Plot points by group. Variables given by name label the axes."""
    from matclust.plot.gscatter import read_call

    call = Call(session, args)
    names = [*session.argument_names()[len(args) - len(call.args) :], "", ""]
    if len(call.args) > 3 and type(call.args[0]) is Table:
        table, names = call.args[0], list(map(to_text, call.args[1:4]))
        call.args[:4] = map(table.columns.__getitem__, names)
    axes = call.axes().prepare(Box=True, **PADDED)
    call.args[:2] = map(axes.coordinates, call.args[:2], "XY")
    picture = read_call(_python_args(call), {})
    lines = [add_group(axes, picture.x, picture.y, group) for group in picture.groups]
    for axis, given, name in zip("XY", (picture.xlabel, picture.ylabel), names, strict=False):
        if given or name:
            axes.set(f"{axis}Label", given or name.replace("_", r"\_"))
    if picture.legend and lines:
        show_legend(axes, lines).values["Location"] = "best"
    return call.scene.array(lines) if nargout else None


def silhouette(*args: Value, session: Session, nargout: int) -> Value:
    """Give the silhouette values, and draw them unless they alone are asked for."""
    (widths,) = bridge.call("silhouette", args, 1)
    if nargout == 1:
        return widths
    values, groups = vector(widths), read_groups(bridge.to_python(args[1]), "clust").used()
    gap = np.full(max(len(values) // max(50, 2 * len(groups.levels)), 2), np.nan)
    bars, ticks = gap, []
    for code in range(len(groups.levels)):
        own = -np.sort(-values[groups.codes == code])
        ticks.append(len(bars) + (len(own) + 1) / 2)
        bars = np.concatenate([bars, own, gap])
    axes = Call(session, []).axes().prepare(Box=True)
    look: dict[str, Any] = {"BarWidth": 1.0, "FaceColor": BLUE, "EdgeColor": "none"}
    add_bars(axes, np.arange(1.0, len(bars) + 1), [bars], Horizontal=True, **look)
    axes.values |= {
        "XLim": np.array([np.nanmin(bars, initial=0) - 0.05, 1.05]),
        "YLim": np.array([1.0, len(bars)]),
        "YDir": "reverse",
        "YTick": np.array(ticks),
        "YTickLabel": groups.names(),
    }
    axes.set_pairs(["XLabel", "Silhouette Value", "YLabel", "Cluster"])
    return (widths, axes.ancestor("figure")) if nargout else None


def plot_group_means(x: Value, groups: Value, alpha: float, session: Session) -> None:
    """``grpstats(x, groups, alpha)``: each group's mean, and its confidence interval."""
    wanted = cell(["mean", "meanci", "gname"])
    means, ends, names = bridge.call("grpstats", [x, groups, wanted, "Alpha", alpha], 3)
    session.call("errorbar", means, np.diff(ends).reshape(np.shape(means)) / 2, "o", nargout=0)
    axes, labels = Call(session, []).axes(), to_texts(names)
    axes.name_ticks("X", labels)
    axes.set_pairs(["XLim", np.array([[0.5, len(labels) + 0.5]]), "XLabel", "Group"])
    axes.set_pairs(["YLabel", "Mean", "Title", "Means and Confidence Intervals for Each Group"])


def plot_evaluation(call: Call, nargout: int) -> Value:
    """``plot(eva)``: the criterion against the number of clusters."""
    evaluation = call.args.pop(0).wrapped
    order = np.argsort(evaluation.InspectedK)
    k, values = evaluation.InspectedK[order], evaluation.CriterionValues[order]
    axes = call.axes().prepare(Box=True, XLim=np.array([k[0] - 0.5, k[-1] + 0.5]))
    deltas = {}
    if (errors := getattr(evaluation, "SE", None)) is not None:
        deltas = dict.fromkeys(("YNegativeDelta", "YPositiveDelta"), errors[order])
    line = add_line(axes, (k, values), "errorbar" if deltas else "line", Marker="o", **deltas)
    best = k == evaluation.OptimalK
    look = {"Color": line["Color"], "Marker": "o", "MarkerFaceColor": "auto"}
    add_line(axes, (k[best], values[best]), HandleVisibility="off", **look)
    if len(k) <= 20:
        axes.values["XTick"] = k * 1.0
    axes.set_pairs(["XLabel", "Number of Clusters", "YLabel", f"{evaluation.CriterionName} Values"])
    return call.finish([line], nargout)
