"""Images and colour spaces."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript.library._args import choice, flat, floats, matrix, mismatch, options
from matclust.mscript.library.paths import readable, replacing
from matclust.mscript.values import (
    DTYPES,
    EMPTY,
    Value,
    cast,
    elements,
    is_text,
    shape_of,
    to_float,
    to_int,
    to_text,
    wrong_class,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session

_FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "GIF", "PPM", "WEBP")
_UINT8 = DTYPES["uint8"]
_LUMA = np.array([0.298936021293775, 0.587043074451121, 0.114020904255103])
# From linear sRGB to CIE XYZ, relative to the D65 white.
_XYZ = np.array(
    [
        [0.4124564, 0.3575761, 0.1804375],
        [0.2126729, 0.7151522, 0.0721750],
        [0.0193339, 0.1191920, 0.9503041],
    ]
)
_XYZ /= _XYZ.sum(axis=1, keepdims=True)
_XYZ_D50 = np.array(
    [
        [0.4360747, 0.3850649, 0.1430804],
        [0.2225045, 0.7168786, 0.0606169],
        [0.0139322, 0.0971045, 0.7141733],
    ]
)
_XYZ_D50 /= _XYZ_D50.sum(axis=1, keepdims=True)
_KNEE = 6 / 29


def imread(name: Value, form: Value = None, *, session: Session | None = None) -> tuple[Value, ...]:
    from PIL import Image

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
    quality = to_int(options(pairs, Quality=75.0)["Quality"])
    suffix = to_text(args[0] if len(args) % 2 else args[1]).rpartition(".")[2].lower()
    form = choice({"jpg": "JPEG", "tif": "TIFF", "pgm": "PPM"}.get(suffix, suffix), *_FORMATS)
    with replacing(session, args[0]) as scratch:
        Image.fromarray(_to_class("uint8", x)).save(
            scratch, form, **{"quality": quality} if form == "JPEG" else {}
        )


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
    return as_image(im2double(x), DTYPES[name])


def _colours(x: Value) -> np.ndarray:
    if shape_of(x)[-1] != 3:
        raise wrong_class(x, "an m-by-n-by-3 image or a colour map", "m×n×3 图像或颜色图")
    return im2double(x)


def rgb2gray(x: Value) -> Value:
    grey = as_image(_colours(x) @ _LUMA, x.dtype)
    return grey if x.ndim == 3 else np.column_stack([grey] * 3)


def _lab(rgb: np.ndarray, to_xyz: np.ndarray) -> np.ndarray:
    xyz = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ to_xyz.T
    fx, fy, fz = np.moveaxis(
        np.where(xyz > _KNEE**3, np.cbrt(xyz), xyz / (3 * _KNEE**2) + 4 / 29), -1, 0
    )
    return np.stack([116 * fy - 16, 500 * (fx - fy), 200 * (fy - fz)], -1)


def rgb2lab(x: Value) -> Value:
    lab = _lab(_colours(x), _XYZ)
    return lab.astype(np.float32) if x.dtype == np.float32 else lab


def _rgb(lab: np.ndarray, to_xyz: np.ndarray) -> np.ndarray:
    lightness, a, b = np.moveaxis(lab, -1, 0)
    fy = (lightness + 16) / 116
    f = np.stack([fy + a / 500, fy, fy - b / 200], -1)
    linear = np.where(f > _KNEE, f**3, 3 * _KNEE**2 * (f - 4 / 29)) @ np.linalg.inv(to_xyz).T
    size = abs(linear)
    return np.sign(linear) * np.where(
        size <= 0.0031308, 12.92 * size, 1.055 * size ** (1 / 2.4) - 0.055
    )


def makecform(kind: Value) -> Value:
    return {"conversion": choice(kind, "srgb2lab", "lab2srgb")}


def applycform(x: Value, form: Value) -> Value:
    """Lab here is ICC's, under the D50 white; as uint8, L runs to 255 and a and b are offset."""
    scale, offset = (
        (np.array([2.55, 1, 1]), np.array([0, 128, 128])) if x.dtype == _UINT8 else (1, 0)
    )
    if form["conversion"] == "srgb2lab":
        return cast(_lab(_colours(x), _XYZ_D50) * scale + offset, x.dtype)
    return as_image(_rgb((floats(x) - offset) / scale, _XYZ_D50).clip(0, 1), x.dtype)


def rgb2hsv(x: Value, *, nargout: int = 1) -> Value:
    from matplotlib.colors import rgb_to_hsv

    hsv = rgb_to_hsv(_colours(x))
    return tuple(np.moveaxis(hsv, -1, 0)) if nargout > 1 else hsv


def hsv2rgb(x: Value) -> Value:
    from matplotlib.colors import hsv_to_rgb

    return hsv_to_rgb(_colours(x))


def rgb2ycbcr(x: Value) -> Value:
    weights = np.array(
        [[65.481, 128.553, 24.966], [-37.797, -74.203, 112], [112, -93.786, -18.214]]
    )
    return as_image((_colours(x) @ weights.T + [16, 128, 128]) / 255, x.dtype)


def ind2rgb(x: Value, colours: Value) -> Value:
    places = floats(x) - (elements(x).dtype.kind == "f")
    return matrix(colours)[places.clip(0, len(colours) - 1).astype(int)]


def label2rgb(
    x: Value, colours: Value = "jet", background: Value = None, *, session: Session
) -> Value:
    labels = floats(x).astype(int)
    if type(colours) is not np.ndarray:
        colours = session.call(colours, float(labels.max()))[0]
    if is_text(background):
        background = np.array([{"k": 0.0, "w": 1.0}[choice(background, "k", "w")]] * 3)
    table = np.vstack([np.ones(3) if background is None else background.ravel(), colours])
    return as_image(table[labels], _UINT8)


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


def im2gray(x: Value) -> Value:
    return rgb2gray(x) if len(shape_of(x)) == 3 else x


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


def psnr(a: Value, b: Value, peak: Value = None) -> Value:
    dtype = elements(a).dtype
    top = (
        to_float(peak)
        if peak is not None
        else float(np.iinfo(dtype).max)
        if dtype.kind == "u"
        else 1.0
    )
    return 10 * np.log10(np.divide(top**2, immse(a, b)))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f"im2{name}": partial(_to_class, name) for name in ("single", "uint8", "uint16")},
    "lab2rgb": lambda x: _rgb(floats(x), _XYZ),
    "im2bw": lambda x, level=0.5: im2double(im2gray(x)) > to_float(level),
    "imbinarize": lambda x, level=None: (
        im2double(x) > (graythresh(x) if level is None else floats(level))
    ),
    "imcomplement": lambda x: ~x if elements(x).dtype.kind in "biu" else 1 - floats(x),
    "imsplit": lambda x: tuple(np.moveaxis(elements(x), -1, 0)),
    "lab2double": lambda x: (floats(x) - [0, 128, 128]) / [2.55, 1, 1] if x.dtype == _UINT8 else x,
}
