"""Colour spaces."""

from __future__ import annotations

import numpy as np

from matclust.mscript.library._args import choice, floats, options
from matclust.mscript.library.images import as_image, im2double
from matclust.mscript.values import DTYPES, Value, cast, class_of, shape_of, to_float, wrong_class

_LUMA = np.array([0.298936021293775, 0.587043074451121, 0.114020904255103])
# From linear sRGB to CIE XYZ, relative to the D65 white, and to the D50.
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
_YCBCR = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112], [112, -93.786, -18.214]])
_UINT8 = DTYPES["uint8"]


def _colours(x: Value) -> np.ndarray:
    if shape_of(x)[-1] != 3:
        raise wrong_class(x, "an m-by-n-by-3 image or a colour map", "m×n×3 图像或颜色图")
    return im2double(x)


def rgb2gray(x: Value) -> Value:
    grey = as_image(_colours(x) @ _LUMA, x.dtype)
    return grey if x.ndim == 3 else np.column_stack([grey] * 3)


def im2gray(x: Value) -> Value:
    return rgb2gray(x) if len(shape_of(x)) == 3 else x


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


def lab2rgb(x: Value, *args: Value) -> Value:
    kind = options(args, OutputType=class_of(x))["OutputType"]
    return as_image(
        _rgb(floats(x), _XYZ), DTYPES[choice(kind, "double", "single", "uint8", "uint16")]
    )


def rgb2ycbcr(x: Value) -> Value:
    return as_image((_colours(x) @ _YCBCR.T + [16, 128, 128]) / 255, x.dtype)


def ycbcr2rgb(x: Value) -> Value:
    rgb = (_colours(x) * 255 - [16, 128, 128]) @ np.linalg.inv(_YCBCR).T
    return as_image(rgb.clip(0, 1), x.dtype)


def im2bw(x: Value, level: Value = 0.5) -> Value:
    return im2double(im2gray(x)) > to_float(level)


def lab2double(x: Value) -> Value:
    return (floats(x) - [0, 128, 128]) / [2.55, 1, 1] if x.dtype == _UINT8 else x
