"""``set`` and ``get``. In the templates, ``_0`` is the object and ``_1`` the value."""

from __future__ import annotations

import ast
from typing import Any

from matclust.mscript.port import kinds
from matclust.mscript.port.code import Code, call, listed, need, py, statements
from matclust.mscript.port.figures import styles
from matclust.mscript.port.figures.styles import Drawing, completed, label, pairs_in
from matclust.mscript.port.kinds import kind

_FOR_EACH_AXIS = {
    "?lim": "_0.set_?lim(_1)",
    "?tick": "_0.set_?ticks(_1)",
    "?ticklabel": "_0.set_?ticklabels(_1)",
    "?ticklabelrotation": "_0.tick_params('?', labelrotation=_1)",
    "?scale": "_0.set_?scale(_1)",
    "?color": "_0.tick_params('?', colors=_1)",
    "?grid": "_0.?axis.grid(_1)",
    "?dir": "_0.?axis.set_inverted(_1)",
}
_SETTERS = {
    "axes": {
        **{
            name.replace("?", axis): template.replace("?", axis)
            for name, template in _FOR_EACH_AXIS.items()
            for axis in "xyz"
        },
        "fontsize": "_0.tick_params(labelsize=_1)",
        "tickdir": "_0.tick_params(direction=_1)",
        "color": "_0.set_facecolor(_1)",
        "linewidth": "_0.spines[:].set_linewidth(_1)",
        "box": "_0.spines[['top', 'right']].set_visible(_1)",
        "clim": "plt.clim(_1)",
    },
    "figure": {"name": "_0.canvas.manager.set_window_title(_1)", "color": "_0.set_facecolor(_1)"},
    "legend": {"box": "_0.set_frame_on(_1)", "fontsize": "plt.setp(_0.get_texts(), fontsize=_1)"},
    "colorbar": {"ticks": "_0.set_ticks(_1)", "ticklabels": "_0.set_ticklabels(_1)"},
    "text": {"string": "_0.set_text(_1)"},
}
_KEYWORDS = {
    **dict.fromkeys(("line", "constantline"), styles.LINE),
    **dict.fromkeys(("bar", "patch"), styles.FILL),
    "scatter": styles.POINTS,
    "text": styles.TEXT,
}
_SWITCHES = {"on": True, "off": False, "reverse": True, "normal": False}
_ROW = kind("double", "row")
_GETTERS = {
    "axes": {
        **{f"{axis}lim": (f"np.array(_0.get_{axis}lim())", _ROW) for axis in "xyz"},
        **{f"{axis}label": (f"_0.{axis}axis.label", kinds.handle("text")) for axis in "xyz"},
        "title": ("_0.title", kinds.handle("text")),
        "children": ("_0.lines + _0.collections", kinds.handle("line", "array")),
        "colororder": ("matlab.lines(7)", kind("double", "matrix")),
    },
    "colorbar": {"label": ("_0.ax.yaxis.label", kinds.handle("text"))},
}


def type_of(handle: Code) -> str:
    """The one type of graphics object that a handle refers to, or ""."""
    names = (handle.kind.names or handle.seen.names) - {"array", "graphics", "graphicsplaceholder"}
    return min(names) if len(names) == 1 else ""


def set_(drawing: Drawing, handle: Code, *pairs: Code) -> Code:
    """``set(handle, name, value, ...)``."""
    are_defaults = all(name.lower().startswith("default") for name, _ in pairs_in(pairs))
    need(handle.cls == "handle" or (handle.value == 0 and are_defaults))
    graphics_type, lines, others = type_of(handle), [], []
    setters = {} if "array" in handle.seen.names else _SETTERS.get(graphics_type, {})
    for name, value in pairs_in(pairs):
        if value.value in ("auto", "manual", "tight"):
            drawing.leave_out(name)
        elif full_name := completed(name, setters):
            lines += _set_one(drawing, setters[full_name], handle, full_name, value)
        else:
            others += [py("_0", name), value]
    if keywords := drawing.options(others, _KEYWORDS.get(graphics_type, {})):
        lines.append(call("plt.setp", handle, **keywords))
    return statements(*lines)


def _set_one(drawing: Drawing, template: str, handle: Code, name: str, value: Code) -> list[Code]:
    new: Any = styles.setting(value)
    if name.endswith(("grid", "dir", "box")) and name != "tickdir":
        need(new in _SWITCHES)
        new = _SWITCHES[new]
    elif name in ("name", "string"):
        new = label(value) if name == "string" else value
    elif name.endswith(("tick", "ticklabel")):
        is_empty = value.value == "" or "empty" in value.kind.layouts
        need(is_empty or value.is_vector or value.cls in ("cell", "chars"))
        new = [] if is_empty else listed(value)
        if name.endswith("tick"):
            drawing.ticked.add(name[0])
        elif not is_empty and name[0] not in drawing.ticked:
            # Matplotlib would put the labels at ticks of its own choice.
            need(drawing.events & {f"{name[0]} counted", f"{name[0]} ticked"})
            if f"{name[0]} counted" in drawing.events:
                template = f"_0.set_{name[0]}ticks(range(1, len(_1) + 1), _1)"
                new = drawing.once(new, "tick_labels") or new
    return [] if (name, new) == ("box", True) else [py(template, handle, new)]


def get(handle: Code, name: Code) -> Code:
    """``get(handle, name)``, or ``handle.name``."""
    getters = _GETTERS.get(type_of(handle), {})
    template, result = need(getters.get(str(name.value).lower()))
    need("array" not in handle.seen.names)
    return py(template, handle).of(result)


_METHODS = {"title": "set_title", "xlabel": "set_xlabel", "ylabel": "set_ylabel", "cla": "clear"}
_SHORTER = {f"set_{axis}{name}": axis + name for axis in "xy" for name in ("lim", "ticks", "scale")}
_SHORTER["tick_params"] = "tick_params"


class _Retargeting(ast.NodeTransformer):
    """Does the work of `aimed`."""

    def __init__(self, axes: Code | None) -> None:
        self.axes = axes

    def visit_Call(self, node: ast.Call) -> Any:
        owner, _, name = ast.unparse(node.func).rpartition(".")
        if self.axes is None:
            if owner == "plt.gca()" and name in _SHORTER:
                node.func = py(f"plt.{_SHORTER[name]}").tree
        elif (owner, name) == ("plt", "gca"):
            return self.axes.tree
        elif owner == "plt" and name != "setp":
            need(name not in ("colorbar", "set_cmap", "clim", "subplot", "figure", "savefig"))
            node.func = ast.Attribute(self.axes.tree, _METHODS.get(name, name))
        return self.generic_visit(node)


def aimed(code: Code, axes: Code | None) -> Code:
    """Calls on the current axes as calls on `axes`, or with none, in their shortest form."""
    return Code(_Retargeting(axes).visit(code.tree), code.kind)
