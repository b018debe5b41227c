"""Saving and showing figures."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from matclust.mscript.errors import unsupported
from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.model.properties import bad_argument
from matclust.mscript.graphics.model.scene import Figure, Scene
from matclust.mscript.session import Session
from matclust.mscript.values import EMPTY, Value, is_numeric, to_float, to_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Rendered

DPI = 150
MOST_FIGURES = 200  # That are saved or shown when a script ends.

_MOST_DPI = 1200
# MATLAB's names for formats, each with its file extension.
_FORMATS = {
    **{name: name for name in ("png", "jpg", "pdf", "svg", "eps", "tif", "ps", "bmp", "gif")},
    **{"jpeg": "jpg", "tiff": "tif", "tiffn": "tif", "psc": "ps"},
    **dict.fromkeys(("epsc", "eps2", "epsc2"), "eps"),
}
# Formats that only MATLAB or Windows can write, each with the nearest that we can.
_STAND_INS = {"fig": "png", "emf": "svg", "meta": "svg"}


def _save(
    session: Session, figure: Figure, name: str, form: str, dpi: float, crop: bool = False
) -> None:
    from matclust.mscript.graphics.render.figure import render, write
    from matclust.mscript.library import paths

    stem, suffix = os.path.splitext(name)
    form = (form or suffix[1:] or "fig").lower()
    if form in _STAND_INS:
        name, wanted, form = f"{stem}.{_STAND_INS[form]}", form, _STAND_INS[form]
        session.notice(
            f"The format {wanted} cannot be written, so {name} was.",
            f"无法写入 {wanted} 格式，已改为写入 {name}。",
        )
    elif form not in _FORMATS:
        raise unsupported(f"the picture format '{form}'", f"图片格式 '{form}'")
    elif not suffix:
        name = f"{name}.{_FORMATS[form]}"
    if not 0 < dpi <= _MOST_DPI:
        raise bad_argument(
            f"The resolution must be from 1 to {_MOST_DPI}.",
            f"分辨率必须在 1 到 {_MOST_DPI} 之间。",
        )
    with paths.replacing(session, name) as scratch:
        write(render(figure), scratch, _FORMATS[form], dpi, crop)


def _figure(call: Call) -> Figure:
    if call.target is None and call.args and is_numeric(call.args[0]):
        call.target = call.scene.handles(call.args.pop(0))[0]
    return call.figure()


def saveas(figure: Value, name: Value, form: Value = "", *, session: Session) -> None:
    """Save a figure as a picture."""
    _save(session, _figure(Call(session, [figure])), to_text(name), to_text(form), DPI)


def savefig(*args: Value, session: Session) -> None:
    """Save a figure. MATLAB's own format cannot be written, so a picture is."""
    call = Call(session, args)
    _save(session, _figure(call), to_text(call.args[0]) if call.args else "Untitled", "fig", DPI)


def getframe(*args: Value, session: Session) -> Value:
    """A figure's pixels, in a structure."""
    from matclust.mscript.graphics.render.figure import pixels, render

    return {"cdata": pixels(render(_figure(Call(session, args[:1]))), 96), "colormap": EMPTY}


def frame2im(frame: Value) -> tuple[Value, Value]:
    """The pixels that `getframe` took."""
    return frame["cdata"], frame["colormap"]


def print_(*args: Value, session: Session) -> None:
    """Save a figure as a picture. Printers and the clipboard are out of a script's reach."""
    call = Call(session, args)
    figure, name, form, dpi = _figure(call), "", "", float(DPI)
    for word in map(to_text, call.args):
        if word.startswith("-d"):
            form = word[2:]
        elif word.startswith("-r") and word[2:].isdigit():
            dpi = float(word[2:]) or 96
        elif word.startswith("-f") and word[2:].isdigit():
            figure = call.scene.handles(float(word[2:]))[0].ancestor("figure")
        elif word.startswith("-") and word != "-clipboard":
            call.scene.ignore(f"print's {word}")
        else:
            name = word
    if not name or name == "-clipboard":
        raise unsupported("print without a file's name", "不带文件名的 print")
    _save(session, figure, name, form, dpi)


def exportgraphics(*args: Value, session: Session) -> None:
    """Save the figure of an object as a picture, without its margins."""
    call = Call(session, args)
    figure, name = _figure(call), to_text(call.args.pop(0)) if call.args else ""
    dpi = to_float(call.option("Resolution", float(DPI)))
    call.ignore(
        "ContentType", "BackgroundColor", "Colorspace", "Padding", "Width", "Height", "Units"
    )
    call.check_done()
    _save(session, figure, name, "", dpi, crop=True)


def drawn_figures(session: Session) -> list[Figure]:
    """The figures with something in them, closed ones included, in the order they were made."""
    return [figure for figure in session.state(Scene).figures if figure.children]


def matplotlib_figures(session: Session) -> list[Rendered]:
    """Each of `drawn_figures` as a matplotlib figure, which pyplot does not know of."""
    from matclust.mscript.graphics.render.figure import render

    return list(map(render, drawn_figures(session)))


def _has_display() -> bool:
    if os.environ.get("MPLBACKEND", "").lower() in ("agg", "pdf", "ps", "svg"):
        return False
    return sys.platform in ("win32", "darwin") or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))
    )


def finish(session: Session, out: Path | None, show: bool) -> list[Path]:
    """Save every figure in `out`, and if `show`, open those that the script left open."""
    figures, saved = drawn_figures(session), []
    opened = [figure for figure in figures if not figure.deleted and figure["Visible"]]
    if show and opened and not _has_display():
        session.notice(
            "There is no display for the figures. --out FOLDER saves them.",
            "没有可用于显示图形的屏幕。可用 --out 文件夹 保存图形。",
        )
        show = False
    if not (figures and out) and not (show and opened):
        return []
    from matclust.mscript.graphics.render import figure as drawing

    if len(figures if out else opened) > MOST_FIGURES:
        session.notice(
            f"Only the first {MOST_FIGURES} figures are drawn.", f"只绘制前 {MOST_FIGURES} 个图窗。"
        )
    if out:
        for number, figure in enumerate(figures[:MOST_FIGURES], 1):
            path = out / f"figure{number}.png"
            with drawing.reporting_failure(figure):
                drawing.write(drawing.render(figure), path, "png", DPI)
                saved.append(path)
                session.figure_lines[path.name] = figure.line
    if show:
        drawing.show_windows(opened[:MOST_FIGURES])
    return saved
