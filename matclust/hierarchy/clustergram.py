"""clustergram: a heat map whose rows and columns are ordered by their trees."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import observations
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import switch, whole_number
from matclust.errors import InputError
from matclust.hierarchy._clustergram import DEFAULTS, Arrangement, arrange, leaves_under

OPTIONS = Options("clustergram", *DEFAULTS, "RowLabels", "ColumnLabels", extra=("Draw",))

_READ_BACK = ("RowOrder", "ColumnOrder", "RowTree", "ColumnTree", "Data")
_PROPERTIES = Choices.of(
    "A property of a clustergram", "matclust:BadProperty", *OPTIONS.names[:-1], extra=_READ_BACK
)
_DIMENSIONS = Choices("Dim", "bioinfo:clustergram:BadDim", {"row": 0, "column": 1})


class Clustergram:
    """The result of `clustergram`. Its options can be read and set as attributes.

    Attributes
    ----------
    RowLabels, ColumnLabels : list of str
        In clustered order: rows from the bottom up, and columns from the left.
    RowOrder, ColumnOrder : ndarray
        The same order, as 1-based row and column numbers.
    RowTree, ColumnTree : ndarray or None
        From `linkage`, or None if that side was not clustered.
    Data : ndarray
        The values that are coloured, in clustered order.
    """

    def __init__(self, data: Any, given: dict[str, Any]) -> None:
        self._data = observations(data, "data").astype(float)
        self._given = given
        if hasattr(data, "columns"):
            self._given = {"RowLabels": data.index, "ColumnLabels": data.columns} | given
        self._arranged: Arrangement = arrange(self._data, self._given)
        self._titles: dict[str, str] = {}
        self._figure: Any = None

    def get(self, name: str) -> Any:
        """One property, whose name may be shortened."""
        name = _PROPERTIES.match(name)
        if name in DEFAULTS:
            return self._given.get(name, DEFAULTS[name])
        if name == "Data":
            return self._arranged.values.copy()
        side = self._arranged.rows if name.startswith("Row") else self._arranged.columns
        if name.endswith("Labels"):
            return list(side.labels)
        return side.tree if name.endswith("Tree") else side.order + 1

    def set(self, *args: Any, **options: Any) -> None:
        """Change options, and redraw. Labels are given in the data's own order."""
        given = self._given | OPTIONS.parse(args, options)
        self._arranged = arrange(self._data, given)
        self._given = given
        self._redraw()

    def __getattr__(self, name: str) -> Any:
        if name not in (*OPTIONS.names[:-1], *_READ_BACK):
            raise AttributeError(f"A Clustergram has no property {name!r}.")
        return self.get(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            super().__setattr__(name, value)
        else:
            self.set(name, value)

    def addTitle(self, text: str) -> None:
        """Write a title above the picture."""
        self._write("title", text)

    def addXLabel(self, text: str) -> None:
        """Name the columns as a whole."""
        self._write("xlabel", text)

    def addYLabel(self, text: str) -> None:
        """Name the rows as a whole."""
        self._write("ylabel", text)

    def plot(self, figure: Any = None) -> Any:
        """Draw in a matplotlib figure, by default a new one, and return the heat map's axes."""
        from matclust.hierarchy._clustergram_plot import draw_clustergram

        axes = draw_clustergram(figure, self._arranged, self._titles)
        self._figure = axes.figure
        return axes

    view = plot

    def clusterGroup(self, GroupIndex: Any, Dim: Any) -> Clustergram:
        """The clustergram of one branch: link `GroupIndex` of the 'row' or 'column' tree."""
        axis = _DIMENSIONS.match(Dim) if isinstance(Dim, str) else whole_number(Dim, "Dim") - 1
        sides = (self._arranged.rows, self._arranged.columns)
        link = whole_number(GroupIndex, "GroupIndex")
        if axis > 1 or (tree := sides[axis].tree) is None or link > len(tree):
            raise InputError("bioinfo:clustergram:BadGroup", f"That tree has no link {link}.")
        kept = leaves_under(tree, link - 1)
        labels = [np.array(side.labels, object)[np.argsort(side.order)] for side in sides]
        labels[axis] = labels[axis][kept]
        values = self._arranged.values[np.ix_(*(np.argsort(side.order) for side in sides))]
        given = self._given | {"RowLabels": labels[0], "ColumnLabels": labels[1]}
        given |= {"Standardize": "none", "LogTrans": False}  # The values have been through these.
        return Clustergram(values.take(kept, axis), given)

    def _write(self, place: str, text: str) -> None:
        self._titles[place] = str(text)
        self._redraw()

    def _redraw(self) -> None:
        if self._figure is not None:
            self.plot(self._figure)

    def __repr__(self) -> str:
        rows, columns = self._data.shape
        return f"Clustergram object with {rows} rows of nodes and {columns} columns of nodes."


def clustergram(data: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Draw a heat map in a new figure, with the rows and columns ordered by their trees.

    ::

        cg = clustergram(data)
        cg = clustergram(data, Name, Value)

    Parameters
    ----------
    data : array_like, or DataFrame, which gives its own labels
    RowLabels, ColumnLabels : list, optional
    Standardize : {'none', 'row', 'column'}
        Make z-scores of each row (2) or each column (1) before clustering.
    Cluster : {'all', 'column', 'row'}
        'column' (1) clusters along the columns, and so reorders only the rows; 'row' (2) reorders
        only the columns.
    RowPDist, ColumnPDist : str or list, default 'euclidean'
        The arguments of `pdist` after X.
    Linkage : str or list of two, default 'average'
        The method of `linkage`, or one for the rows and one for the columns.
    Dendrogram : float or two floats, optional
        The ColorThreshold of `dendrogram`.
    OptimalLeafOrder : bool, optional
        By default true, up to 1,500 rows or columns.
    LogTrans : bool, default False
        Take base-2 logarithms first.
    ImputeFun : function, optional
        From the data to the same without NaN. Without it, NaN is an error.
    Colormap : array_like or str, default 'redgreencmap'
        Rows of red, green and blue; 'redbluecmap'; or the name of one of matplotlib's.
    DisplayRange : float, default 3
    Symmetric : bool, default True
        The colours run from -DisplayRange to DisplayRange, or if false over the data's range.
    DisplayRatio : float or two floats, default 0.2
        The room for the row tree and the column tree, beside the heat map's.
    ShowDendrogram, Annotate : {'on', 'off'}
        Whether to draw the trees (default on), and to write each value (default off).
    AnnotPrecision, AnnotColor, RowLabelsRotate, ColumnLabelsRotate : optional
        The written values' digits and colour, and the labels' angles.
    Draw : bool, default True
        False gives the order with no picture. MATLAB lacks this.

    Returns
    -------
    cg : Clustergram
        ``cg.RowLabels`` and ``cg.RowOrder`` give the rows from the bottom up. It has the methods
        addTitle, addXLabel, addYLabel, clusterGroup, get, set and plot.

    See Also
    --------
    dendrogram, linkage, optimalleaforder

    References
    ----------
    M. B. Eisen and others, "Cluster analysis and display of genome-wide expression patterns",
    PNAS 95, 1998.

    Examples
    --------
    >>> cg = clustergram([[0, 1, 2], [3, 1, -2], [0, 2, 2]], 'RowLabels', ['a', 'b', 'c'])
    >>> cg.RowLabels
    ['b', 'a', 'c']
    """
    wanted = outputs("clustergram", 1, nargout)
    given = OPTIONS.parse(args, options)
    draw = switch(given.pop("Draw", True), "Draw")
    result = Clustergram(data, given)
    if draw:
        result.plot()
    return wanted.give(result)
