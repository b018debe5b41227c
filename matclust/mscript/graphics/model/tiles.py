"""The grid of `tiledlayout`."""

from __future__ import annotations

import math
from itertools import count, product
from typing import Any

import numpy as np

from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.labelled import Labelled
from matclust.mscript.graphics.model.placement import Tile
from matclust.mscript.graphics.model.properties import bad_argument
from matclust.mscript.values import Value


class TiledLayout(Labelled):
    """A fixed grid, or one that grows: `flow` is then 'flow', 'vertical' or 'horizontal'."""

    def __init__(self, figure: Handle, rows: int, columns: int, flow: str = "") -> None:
        super().__init__("tiledlayout", figure)
        self._rows, self._columns, self._flow = rows, columns, flow

    def _axes(self) -> list[Axes]:
        return [child for child in self.children if isinstance(child, Axes)]

    def automatic(self, name: str) -> Any:
        if name == "GridSize":
            return np.array([self._rows, self._columns], float)
        return super().automatic(name)

    def store(self, name: str, value: Value) -> None:
        super().store(name, value)
        for axes in self._axes():
            axes.tile = axes.tile._replace(spacing=self["TileSpacing"])

    def _tile(self, index: int, span: tuple[int, int]) -> Tile:
        """The block that starts at a cell, which counts from 0."""
        row, column = divmod(index, self._columns)
        if self["TileIndexing"] == "columnmajor":
            column, row = divmod(index, self._rows)
        return Tile(self._rows, self._columns, row, column, *span, self["TileSpacing"])

    def _free_tile(self, span: tuple[int, int], placed: list[Axes]) -> Tile | None:
        taken = {cell for axes in placed for cell in _cells(axes.tile)}
        tiles = (self._tile(index, span) for index in range(self._rows * self._columns))
        return next(
            (tile for tile in tiles if _fits(tile) and taken.isdisjoint(_cells(tile))), None
        )

    def _reflow(self, span: tuple[int, int]) -> Tile:
        """Lay the axes out again in the least grid that also holds a new tile, and return that."""
        axes = self._axes()
        spans = [(int(each.tile.height), int(each.tile.width)) for each in axes] + [span]
        for cells in count(sum(map(math.prod, spans))):
            rows = {"vertical": cells, "horizontal": 1}.get(self._flow, math.ceil(cells**0.5))
            self._rows = max(rows, *(height for height, _ in spans))
            self._columns = max(-(-cells // self._rows), *(width for _, width in spans))
            for number, each in enumerate(spans):
                if (tile := self._free_tile(each, axes[:number])) is None:
                    break
                if number == len(axes):
                    return tile
                axes[number].tile = tile
        raise AssertionError

    def next_tile(self, number: int | None = None, span: tuple[int, int] | None = None) -> Axes:
        """The axes in tile `number`, or new ones there or in the first free tile."""
        figure = self.ancestor("figure")
        tile = None if number is None else self._tile(number - 1, span or (1, 1))
        for axes in self._axes():
            if tile and not _cells(tile).isdisjoint(_cells(axes.tile)):
                if span is None or axes.tile == tile:
                    return figure.select(axes)
                axes.delete()
        if self._flow and not (tile and _fits(tile)):
            tile = self._reflow(span or (1, 1))
        tile = tile or self._free_tile(span or (1, 1), self._axes())
        if tile is None or not _fits(tile):
            raise bad_argument(
                f"The {self._rows}-by-{self._columns} layout has no room for this tile.",
                f"{self._rows}×{self._columns} 的布局没有足够的空间容纳此图块。",
            )
        return figure.new_axes(tile, self)


def _cells(tile: Tile) -> set[tuple[int, int]]:
    rows = range(int(tile.row), int(tile.row + tile.height))
    return set(product(rows, range(int(tile.column), int(tile.column + tile.width))))


def _fits(tile: Tile) -> bool:
    inside = tile.row + tile.height <= tile.rows and tile.column + tile.width <= tile.columns
    return inside and min(tile.row, tile.column) >= 0
