"""Users' text in a figure: in fonts that have its characters, and never read as mathematics."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from matplotlib import font_manager, rcParams

from matclust.errors import warn

# Of the fonts that have the characters, these look best.
_PREFERRED = ("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Hiragino Sans GB", "SimHei")
_CHINESE = (*_PREFERRED, "Noto Sans CJK", "Source Han Sans", "WenQuanYi", "Heiti", "SimSun")
_PLACEHOLDER = "Last Resort"


@cache
def _characters(path: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(path).get_charmap())
    except (OSError, RuntimeError):  # The font is gone or damaged.
        return frozenset()


def _installed_fonts() -> Iterator[Any]:
    """The regular faces, and then those installed since matplotlib made its list."""
    manager = font_manager.fontManager

    def rank(font: Any) -> tuple[bool, bool, bool]:
        return font.name not in _PREFERRED, font.weight != 400, font.style != "normal"

    yield from sorted(manager.ttflist, key=rank)
    known = len(manager.ttflist)
    for path in sorted(set(font_manager.findSystemFonts()) - {f.fname for f in manager.ttflist}):
        with suppress(OSError, RuntimeError):
            manager.addfont(path)
    yield from manager.ttflist[known:]


@cache
def chinese_family() -> str | None:
    """An installed font for Chinese, found by its name alone, so that no font file is opened."""
    names = sorted({font.name for font in font_manager.fontManager.ttflist})
    return next((name for start in _CHINESE for name in names if name.startswith(start)), None)


def text_style(texts: Iterable[str]) -> dict[str, Any]:
    """The properties of a matplotlib text that shows any of `texts` as it is written."""
    missing = {ord(sign) for sign in set("".join(texts)) if sign > "~" and sign.isprintable()}
    if missing:
        missing -= _characters(font_manager.findfont(font_manager.FontProperties()))
    if not missing:
        return {"parse_math": False}
    families = list(rcParams["font.family"])
    placeholders = []
    for font in _installed_fonts():
        if font.name.startswith(_PLACEHOLDER):
            placeholders = [font.name]  # Named outright, it draws without a warning a character.
        elif missing & _characters(font.fname):
            families.append(font.name)
            if not (missing := missing - _characters(font.fname)):
                break
    else:
        families += placeholders
        warn(
            "matclust:MissingFont",
            f"No installed font has the character {chr(min(missing))!r}, so it is drawn as a box. "
            "Install the font Noto Sans CJK (on Debian or Ubuntu, fonts-noto-cjk).",
        )
    return {"parse_math": False, "fontfamily": families}
