"""matclust's own pictures, as graphics objects that obey hold, subplot and set."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust._compat.groups import read_groups
from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.lines import add_line
from matclust.mscript.graphics.model.colours import named_colour
from matclust.mscript.graphics.model.kinds import BLUE
from matclust.mscript.graphics.model.properties import CharRows, vector
from matclust.mscript.graphics.model.scene import Scene
from matclust.mscript.library import bridge
from matclust.mscript.session import Session
from matclust.mscript.values import Object, Value, cell, to_text, to_texts, wrong_class

if TYPE_CHECKING:
    from matclust.hierarchy.clustergram import Clustergram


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
        axes.values |= {
            f"{height}Dir": "reverse",
            f"{along}AxisLocation": "top" if along == "X" else "right",
        }
    if drawing.cut is not None:
        axes.add("constantline", Value=drawing.cut, InterceptAxis=height.lower(), LineStyle="--")
    if drawing.markers:
        places = {f"{along}Data": layout.positions()[:n], f"{height}Data": np.full(n, limits[0])}
        axes.add(
            "scatter", **places, CData=np.array(own[:n]), MarkerFaceColor="flat", Clipping=False
        )
    return (
        (call.scene.array(lines), layout.leaf_of[:, None] + 1.0, layout.order + 1.0)
        if nargout
        else None
    )


def gscatter(*args: Value, session: Session, nargout: int) -> Value:
    """Plot points by group. Variables given by name label the axes."""
    from matclust.mscript.graphics.labels import show_legend
    from matclust.mscript.graphics.matrices import add_group
    from matclust.plot.gscatter import read_call

    call = Call(session, args)
    names = [*session.argument_names()[len(args) - len(call.args) :], "", ""]
    picture = read_call(_python_args(call), {})
    axes = call.axes().prepare(Box=True, XLimitMethod="padded", YLimitMethod="padded")
    lines = [add_group(axes, picture.x, picture.y, group) for group in picture.groups]
    for role, given, name in zip(
        ("XLabel", "YLabel"), (picture.xlabel, picture.ylabel), names, strict=False
    ):
        if given or name:
            axes.set(role, given or name.replace("_", r"\_"))
    if picture.legend and lines:
        show_legend(axes, lines).values["Location"] = "best"
    return call.scene.array(lines) if nargout else None


def silhouette(*args: Value, session: Session, nargout: int) -> Value:
    """Give the silhouette values, and draw them unless they alone are asked for."""
    from matclust.mscript.graphics.bars import add_bars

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
    add_bars(
        axes,
        np.arange(1.0, len(bars) + 1),
        [bars],
        Horizontal=True,
        BarWidth=1.0,
        FaceColor=BLUE,
        EdgeColor="none",
    )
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
    errors = getattr(evaluation, "SE", None)
    deltas = (
        {} if errors is None else dict.fromkeys(("YNegativeDelta", "YPositiveDelta"), errors[order])
    )
    line = add_line(axes, (k, values), "errorbar" if deltas else "line", Marker="o", **deltas)
    best = k == evaluation.OptimalK
    add_line(
        axes,
        (k[best], values[best]),
        Color=line["Color"],
        Marker="o",
        MarkerFaceColor="auto",
        LineStyle="none",
        HandleVisibility="off",
    )
    if len(k) <= 20:
        axes.values["XTick"] = k * 1.0
    axes.set_pairs(["XLabel", "Number of Clusters", "YLabel", f"{evaluation.CriterionName} Values"])
    return call.finish([line], nargout)


class ClustergramObject(Object):
    """A clustergram, as a value in a script."""

    class_name = "clustergram"

    def __init__(self, wrapped: Clustergram) -> None:
        self.wrapped = wrapped

    def get(self, name: str) -> Value:
        value = self.wrapped.get(name)
        if isinstance(value, list) and name.lower().endswith("labels"):
            return cell(value, (-1, 1) if name.lower().startswith("row") else (1, -1))
        return bridge.from_python(value)

    def set(self, name: str, value: Value) -> Value:
        self.wrapped.set(name, bridge.to_python(value))
        return self

    def properties(self) -> dict[str, Value]:
        return {
            name: self.get(name)
            for name in ("RowLabels", "ColumnLabels", "Standardize", "Cluster", "Linkage")
        }

    def display(self, session: Session) -> list[str]:
        return [repr(self.wrapped)]

    def method(self, name: str) -> Callable[..., Any] | None:
        return _show if name in ("plot", "view") else FUNCTIONS.get(name)


def _show(shown: ClustergramObject, *figure: Value, session: Session) -> None:
    """Put a clustergram in a figure, by default one of its own that does not become current."""
    scene = session.state(Scene)
    owner = scene.handles(figure[0])[0] if figure else scene.new_figure()
    owner.clear()
    owner.add("clustergram", Source=shown.wrapped)
    owner.values.setdefault("Position", np.array([100.0, 100, 680, 580]))
    if len(scene.root.children) > 1:
        scene.select(scene.root.children[-2] if not figure else owner)


def clustergram(*args: Value, session: Session) -> Value:
    """Draw a heat map with its trees."""
    from matclust.hierarchy.clustergram import clustergram as make

    made = ClustergramObject(make(*map(bridge.to_python, args), Draw=False, nargout=1))
    _show(made, session=session)
    return made


def _wrapped(value: Value) -> Clustergram:
    if not isinstance(value, ClustergramObject):
        raise wrong_class(value, "a clustergram", "clustergram 对象")
    return value.wrapped


def _add_text(method: str, shown: Value, text: Value, *style: Value, session: Session) -> None:
    getattr(_wrapped(shown), method)(to_text(text))
    if style:
        session.state(Scene).ignore(f"{method}(..., Name, Value)")


def _cluster_group(shown: Value, index: Value, dimension: Value, *, session: Session) -> Value:
    made = ClustergramObject(
        _wrapped(shown).clusterGroup(bridge.to_python(index), bridge.to_python(dimension))
    )
    _show(made, session=session)
    return made


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(_add_text, name) for name in ("addTitle", "addXLabel", "addYLabel")},
    "clusterGroup": _cluster_group,
}
