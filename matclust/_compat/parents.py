"""The axes that a drawing function takes as its first argument."""

from __future__ import annotations

import sys
from typing import Any


def leading_axes(args: tuple[Any, ...]) -> tuple[Any, tuple[Any, ...]]:
    """The axes or figure that `args` begins with, or None; and the other arguments."""
    artists = sys.modules.get("matplotlib.artist")
    if args and artists and isinstance(args[0], artists.Artist):
        return args[0], args[1:]
    return None, args
