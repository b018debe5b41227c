"""Reading, writing, converting and comparing images."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import matclust
from matclust.mscript import operators
from matclust.mscript.library._args import (
    at_most,
    choice,
    column,
    flat,
    floats,
    matrix,
    mismatch,
    number_or,
    options,
    split_flags,
)
from matclust.mscript.library.paths import readable, replacing
from matclust.mscript.session import Session
from matclust.mscript.values import (
    DTYPES,
    EMPTY,
    Value,
    cast,
    class_of,
    elements,
    is_text,
    numel,
    shape_of,
    to_float,
    to_int,
    to_text,
)

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP")
_UINT8 = DTYPES["uint8"]


def imread(name: Value, form: Value = None, *, session: Session | None = None) -> tuple[Value, ...]:
    from PIL import Image

    Image.preinit()  # The first five formats. Asking for one that is not loaded loads them all.
    with Image.open(
        readable(session, name, [f".{to_text(form)}"] if form else []), formats=_FORMATS
    ) as image:
        pixels = np.array(image.convert("RGB") if image.mode in ("CMYK", "YCbCr") else image)
        if image.mode == "P":
            return pixels, np.reshape(image.getpalette() or [], (-1, 3)) / 255, EMPTY
        if image.mode in ("RGBA", "LA"):
            return pixels[..., :-1], EMPTY, pixels[..., -1]
        return pixels != 0 if image.mode == "1" else pixels, EMPTY, EMPTY


def imwrite(x: Value, *args: Value, session: Session | None = None) -> None:
    from PIL import Image

    if not is_text(args[0]):
        x, args = ind2rgb(x, args[0]), args[1:]
    pairs = args[2 - len(args) % 2 :]
    given = options(pairs, Quality=75.0, DelayTime=0.5, LoopCount=None, WriteMode="overwrite")
    suffix = to_text(args[0] if len(args) % 2 else args[1]).rpartition(".")[2].lower()
    form = choice({"jpg": "JPEG", "tif": "TIFF", "pgm": "PPM"}.get(suffix, suffix), *_FORMATS)
    image, settings = Image.fromarray(_to_class("uint8", x)), {}
    if form == "JPEG":
        settings["quality"] = to_int(given["Quality"])
    elif form == "GIF":
        settings["duration"] = round(1000 * to_float(given["DelayTime"]))
        if given["LoopCount"]:
            settings["loop"] = int(np.nan_to_num(to_float(given["LoopCount"]), posinf=0))
    modes = ("overwrite", "append") if form == "GIF" else ("overwrite",)
    with replacing(session, args[0]) as scratch:
        if choice(given["WriteMode"], *modes) == "overwrite":
            image.save(scratch, form, **settings)
            return
        from PIL.GifImagePlugin import getdata

        # A frame goes before the file's closing byte, so the earlier ones are not encoded again.
        image = image.quantize(256, Image.Quantize.MEDIANCUT)
        frame = getdata(image, duration=settings["duration"], include_color_table=True)
        earlier = readable(session, args[0]).read_bytes()[:-1]
        Path(scratch).write_bytes(b"".join([earlier, *frame, b";"]))


def imfinfo(name: Value, *, session: Session | None = None) -> Value:
    from PIL import Image

    path = readable(session, name)
    with Image.open(path, formats=_FORMATS) as image:
        width, height = map(float, image.size)
    size = float(path.stat().st_size)
    return {"Filename": str(path), "FileSize": size, "Width": width, "Height": height}


def rgb2ind(x: Value, colours: Value, *args: Value, session: Session) -> tuple[Value, Value]:
    """Each pixel's nearest colour in a map, which is given or is made by median cut."""
    from PIL import Image

    if "nodither" not in split_flags(args, "dither", "nodither")[1] or numel(colours) == 1:
        session.notice(
            "rgb2ind does not dither, and may choose other colours than MATLAB's.",
            "rgb2ind 不做抖动，所选颜色可能与 MATLAB 不同。",
        )
    if numel(colours) == 1:
        image = Image.fromarray(_to_class("uint8", x))
        image = image.quantize(min(to_int(colours), 256), Image.Quantize.MEDIANCUT)
        return np.array(image), np.reshape(image.getpalette() or [], (-1, 3)) / 255
    nearest = matclust.knnsearch(matrix(colours), im2double(x).reshape(-1, 3), nargout=1) - 1
    return nearest.astype(np.min_scalar_type(len(colours) - 1)).reshape(x.shape[:2]), colours


def im2double(x: Value) -> np.ndarray:
    array = elements(x)
    if array.dtype.kind not in "iu":
        return array.astype(float)
    limits = np.iinfo(array.dtype)
    return (array.astype(float) - limits.min) / (limits.max - limits.min)


def as_image(image: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """Intensities from 0 to 1, in an image's class."""
    if dtype.kind not in "iu":
        return image.astype(dtype if dtype.kind == "f" else float)
    limits = np.iinfo(dtype)
    return cast(image * (limits.max - limits.min) + limits.min, dtype)


def _to_class(name: str, x: Value) -> np.ndarray:
    return elements(x) if class_of(x) == name else as_image(im2double(x), DTYPES[name])


def ind2rgb(x: Value, colours: Value) -> Value:
    places = floats(x) - (elements(x).dtype.kind == "f")
    return matrix(colours)[places.clip(0, len(colours) - 1).astype(int)]


def rgb(colour: Value) -> np.ndarray:
    """A colour's name or numbers, as red, green and blue."""
    from matclust.mscript.graphics.model.colours import read_colour

    return np.array(read_colour(colour), float)


def label2rgb(
    x: Value,
    colours: Value = "jet",
    background: Value = "w",
    order: Value = "noshuffle",
    *,
    session: Session,
) -> Value:
    labels = floats(x).astype(int)
    if type(colours) is not np.ndarray:
        colours = session.call(colours, float(labels.max()))[0]
    if choice(order, "noshuffle", "shuffle") == "shuffle":
        session.notice(
            "label2rgb shuffles its colours otherwise than MATLAB's.",
            "label2rgb 打乱颜色的顺序与 MATLAB 不同。",
        )
        colours = np.random.default_rng(0).permutation(colours)
    return as_image(np.vstack([rgb(background), colours])[labels], _UINT8)


def mat2gray(x: Value, limits: Value = None) -> Value:
    array = floats(x).astype(float)
    low, high = (np.nanmin(array), np.nanmax(array)) if limits is None else flat(limits)
    return (array if low == high else (array - low) / (high - low)).clip(0, 1)


def graythresh(x: Value) -> float:
    """Otsu's threshold, over 256 levels."""
    shares = np.bincount(_to_class("uint8", x).ravel(), minlength=256) / elements(x).size
    below, moment = shares.cumsum(), (shares * np.arange(256)).cumsum()
    between = np.nan_to_num((moment[-1] * below - moment) ** 2 / (below * (1 - below)), posinf=0)
    return float(np.flatnonzero(between == between.max()).mean() / 255) if between.any() else 0.0


def imhist(x: Value, count: Value = 256.0, *, nargout: int, session: Session) -> Value:
    n, dtype = to_int(count), elements(x).dtype
    counts = np.bincount(
        np.floor(im2double(x).clip(0, 1).ravel() * (n - 1) + 0.5).astype(int), minlength=n
    )
    places = np.linspace(0, np.iinfo(dtype).max if dtype.kind == "u" else 1, n)[:, None]
    if nargout:
        return counts[:, None] * 1.0, places
    session.call("bar", places, counts[:, None] * 1.0, nargout=0)
    return None


def immse(a: Value, b: Value) -> float:
    if shape_of(a) != shape_of(b):
        raise mismatch(a, b)
    return float(np.mean((floats(a) - floats(b)) ** 2))


def imbinarize(x: Value, level: Value = "global") -> Value:
    is_otsu = is_text(level) and choice(level, "global")
    return im2double(x) > (graythresh(x) if is_otsu else floats(level))


def imquantize(x: Value, levels: Value, values: Value = None) -> tuple[Value, Value]:
    places = flat(levels).searchsorted(floats(x))
    return places + 1.0 if values is None else elements(values).ravel()[places], places + 1.0


def psnr(a: Value, b: Value, peak: Value = None) -> Value:
    dtype = elements(a).dtype
    top = number_or(peak, np.iinfo(dtype).max if dtype.kind == "u" else 1)
    return 10 * np.log10(np.divide(top**2, immse(a, b)))


def entropy(x: Value) -> float:
    shares = np.bincount(_to_class("uint8", x).ravel()) / numel(x)
    return -np.nansum(shares * np.log2(shares))


def jaccard(a: Value, b: Value) -> np.ndarray:
    """Of two masks, or of each label in two label images."""
    if shape_of(a) != shape_of(b):
        raise mismatch(a, b)
    labels = np.arange(1, max(flat(a).max(), flat(b).max(), 1) + 1)
    first, second = (flat(x) == labels[:, None] for x in (a, b))
    return column((first & second).sum(axis=1) / (first | second).sum(axis=1))


def imnoise(x: Value, kind: Value = "gaussian", *args: Value) -> Value:
    how, image = choice(kind, "gaussian", "salt & pepper", "speckle"), im2double(x)
    draw = matclust.randn if how == "gaussian" else matclust.rand
    noise = np.reshape(draw(*image.shape, nargout=1), image.shape)
    if how == "gaussian":
        centre, variance = at_most(args, 2)
        image = image + math.sqrt(number_or(variance, 0.01)) * noise + number_or(centre, 0)
    elif how == "speckle":
        image = image + math.sqrt(12 * number_or(at_most(args, 1)[0], 0.05)) * image * (noise - 0.5)
    else:
        density = number_or(at_most(args, 1)[0], 0.05)
        image = np.where(noise < density, noise >= density / 2, image)
    return as_image(image.clip(0, 1), elements(x).dtype)


def multithresh(x: Value, count: Value = 1.0, *, session: Session) -> Value:
    """Otsu's thresholds, over 256 levels from the least value to the greatest."""
    if to_int(count) > 2:
        session.notice(
            "multithresh finds the best thresholds, where MATLAB's may stop short of them.",
            "multithresh 给出最优阈值，而 MATLAB 的搜索可能提前停止。",
        )
    values = flat(x)[np.isfinite(flat(x))]
    counts = np.bincount(_to_class("uint8", mat2gray(values[None])).ravel(), minlength=256)
    below, moment = (np.append(0, terms.cumsum()) for terms in (counts, counts * np.arange(256.0)))
    # What the class of the levels from i up to, but without, j adds to the variance between them.
    members = below - below[:, None]
    gains = np.where(members > 0, (moment - moment[:, None]) ** 2 / members, -np.inf)
    best = [gains[0]]
    for _ in range(to_int(count) - 1):
        best.append((best[-1][:, None] + gains).max(axis=0))
    cuts = [256.0]
    for before in reversed(best):
        totals = before + gains[:, int(cuts[0])]
        cuts.insert(0, np.flatnonzero(totals == totals.max()).mean())
    levels = values.min() + (np.array([cuts[:-1]]) - 1) / 255 * np.ptp(values)
    return cast(levels, elements(x).dtype)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f"im2{name}": partial(_to_class, name) for name in ("single", "uint8", "uint16")},
    "imcomplement": lambda x: ~x if elements(x).dtype.kind in "biu" else 1 - floats(x),
    "imsplit": lambda x: tuple(np.moveaxis(elements(x), -1, 0)),
    "dice": lambda a, b: 2 / (1 + 1 / jaccard(a, b)),
    "imadd": operators.plus,
    "imsubtract": operators.minus,
    "immultiply": operators.times,
    "imabsdiff": lambda a, b: cast(abs(floats(a) - floats(b)), elements(a).dtype),
}
