"""Matrices and photographs as pictures."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.limits import image_edges
from matclust.mscript.graphics.model.properties import bad_argument, read_property, vector
from matclust.mscript.library._args import choice, with_axes
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import EMPTY, Cell, Value, normal, numel
from matclust.plot.colormaps import COLORMAPS


def add_image(axes: Axes, pixels: Value, **values: Any) -> Handle:
    """Add an image. Unless hold is on, it fills the axes, with its first row at the top."""
    data = read_property("CData", pixels, None)
    if data.ndim > 3 or data.shape[2:] not in ((), (3,)):
        raise bad_argument(
            "An image must be m-by-n, or m-by-n-by-3.", "图像必须是 m×n 或 m×n×3 的数组。"
        )
    made = axes.add("image", CData=data, **values)
    if not axes.held and data.size:
        axes.values |= {f"{axis}Lim": np.sort(image_edges(made, axis)) for axis in "XY"}
        axes.values |= {"YDir": "reverse", "Box": True, "Layer": "top"}
    return made


def _image(mapping: str, *args: Value, session: Session, nargout: int) -> Value:
    call = Call(session, args)
    pixels = call.option("CData", exact=True)
    data = call.data(most=4) if pixels is None else [pixels]
    limits = data.pop() if len(data) % 2 == 0 else None
    places = {f"{axis}Data": vector(value) for axis, value in zip("XY", data[:-1], strict=False)}
    axes = call.axes().prepare() if pixels is None else call.axes()
    made = add_image(axes, data[-1], CDataMapping=mapping, **places)
    if limits is not None:
        axes.set("CLim", limits)
    return call.finish([made], nargout)


def imshow(*args: Value, session: Session, nargout: int) -> Value:
    """Show a grey, colour or indexed image, with square pixels and no axes."""
    call = Call(session, args)
    if call.args and type(call.args[0]) is str:
        call.args[0] = session.call("imread", call.args[0])[0]
    call.ignore("InitialMagnification", "Border")
    limits, colormap = call.option("DisplayRange"), call.option("Colormap")
    pixels, *rest = call.data(most=2)
    indexed = bool(rest) and np.shape(rest[0])[1:] == (3,)
    if rest:
        colormap, limits = (rest[0], limits) if indexed else (colormap, rest[0])
    axes = call.axes().prepare()
    places = {name: vector(call.option(name, EMPTY)) for name in ("XData", "YData")}
    made = add_image(axes, pixels, CDataMapping="direct" if indexed else "scaled", **places)
    axes.values |= {"Visible": False, "DataAspectRatio": np.ones(3), "YDir": "reverse"}
    for label in ("XLabel", "YLabel"):  # Unlike after ``axis off``, they show.
        axes[label].set("Visible", "on")
    axes.set("Colormap", COLORMAPS["gray"](256) if colormap is None else colormap)
    if limits is None:
        dtype = np.asarray(pixels).dtype
        ends = (np.iinfo(dtype).min, np.iinfo(dtype).max) if dtype.kind in "iu" else (0, 1)
        limits = np.array([ends], float)
    if numel(limits):
        axes.set("CLim", limits)
    return call.finish([made], nargout)


def _in_grid(images: list[np.ndarray], columns: int) -> np.ndarray:
    """Images of three planes in one, each at the top left of a cell that the largest fills."""
    height, width, _ = np.max([image.shape for image in images], axis=0)
    rows = -(-len(images) // columns)
    check_size((rows * height, columns * width, 3))
    whole = np.zeros((rows, height, columns, width, 3))
    for number, image in enumerate(images):
        whole[number // columns, : len(image), number % columns, : image.shape[1]] = image
    return whole.reshape(rows * height, columns * width, 3)


def imshowpair(
    a: Value, b: Value, method: Value = "falsecolor", *, session: Session, nargout: int
) -> Value:
    """Show two images side by side or laid over each other, each scaled to its own range."""
    method = choice(method, "montage", "falsecolor", "blend", "diff")
    pair = _in_grid([with_axes(session.call("mat2gray", x)[0], 3) for x in (a, b)], 2)
    a, b = np.hsplit(pair, 2)
    if method == "falsecolor":
        pair = np.dstack([b.mean(axis=2), a.mean(axis=2), b.mean(axis=2)])
    elif method != "montage":
        pair = (a + b) / 2 if method == "blend" else abs(a - b)
    return imshow(pair, session=session, nargout=nargout)


def montage(*args: Value, session: Session, nargout: int) -> Value:
    """Show a cell array of images, or the pages of an array, in a grid."""
    call = Call(session, args)
    size = vector(call.option("Size", np.full((1, 2), np.nan)))
    call.ignore("BorderSize", "BackgroundColor", "ThumbnailSize")
    (given,) = call.data(most=1)
    pages = given.items() if type(given) is Cell else np.moveaxis(with_axes(given, 3), -1, 0)
    images = [with_axes(session.call("im2double", normal(page))[0], 3) for page in pages]
    columns = next(n for n in (size[1], len(images) / size[0], len(images) ** 0.5) if n > 0)
    whole = _in_grid(images, int(np.ceil(columns)))
    return imshow(call.axes(), whole, *call.args, session=session, nargout=nargout)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "image": partial(_image, "direct"),
    "imagesc": partial(_image, "scaled"),
}
