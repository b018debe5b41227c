"""Compares the data in a script's figures with that in a port's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np

from matclust.check.arrays.labels import count_labels
from matclust.check.arrays.tolerance import is_whole
from matclust.check.findings import DIFFERS, MATCH, UNCHECKED, Finding, judged
from matclust.check.ports.captions import wrong_caption
from matclust.check.ports.pairing import Pairing
from matclust.check.tracing.figures import Panel, Series
from matclust.stats._agreement import Overlap

_DIGITS = 7
_MOST_GROUPS = 7  # Beyond this, palettes repeat or shade into each other.
_DATENUM_1970 = 719_529  # Matplotlib counts days from then.
_THINNED = 1000  # An outline of more bars than this may have merged some.
# The functions whose marks are just their data.
_PLAIN = re.compile(
    r"^(?!.*\b(stem3?|errorbar|quiver3?|box\w+)\s*\()"  # Not if these share the line,
    r"(?!.*[(,] *[xy]lim\b).*"  # nor with limits, which each library picks.
    r"\b(plot3?|[xy]?line|semilog[xy]|loglog|g?scatter3?|barh?|hist(ogram)?|imagesc|imshow"
    r"|dendrogram|silhouette)\s*\("
)
# A line that starts so draws with the same marks as the script.
_AS_THE_SCRIPT = re.compile(r"^\s*(\w+ = )?matlab\.\w+\(")
_FILLED = ("bars", "polygons")


def compare_figures(pairing: Pairing) -> Iterator[tuple[str, Finding]]:
    """A finding for each of the script's figures. The port may arrange its axes otherwise."""
    theirs = pairing.script.figures
    free = [panel for figure in pairing.port.figures for panel in figure]
    open_panels = []
    for number, figure in enumerate(theirs, 1):
        for panel in figure:
            fits = (i for i, other in enumerate(free) if _fault(panel, other, pairing) is None)
            if (at := next(fits, None)) is None:
                open_panels.append((number, panel))
            else:
                del free[at]
    faults: dict[int, Finding] = {}
    for number, panel in open_panels:
        kinds = {series.kind for series in panel}
        kinds |= set(_FILLED) if kinds & set(_FILLED) else set()
        alike = (i for i, other in enumerate(free) if kinds & {series.kind for series in other})
        at = next(alike, None)
        fault = _fault(panel, Panel() if at is None else free.pop(at), pairing)
        if fault and (number not in faults or faults[number].status != DIFFERS):
            faults[number] = fault
    for number in range(1, len(theirs) + 1):
        yield f"figure {number}", faults.get(number, Finding(MATCH, "figure"))


def _fault(theirs: Panel, ours: Panel, pairing: Pairing) -> Finding | None:
    """The worst way in which two axes part, or None if they show the same."""
    faults, strict = [], pairing.strict
    for kind in dict.fromkeys(series.kind for series in theirs):
        a, b = ([series for series in side if series.kind == kind] for side in (theirs, ours))
        if {kind, *(series.kind for series in ours)} >= {"bars", "polygons"} and not b:
            faults.append(_outlined(theirs, ours))
        elif not b:
            note = f"The port draws no such {kind}."
            faults.append(_finding(note, a[0], None, strict and not ours))
        elif kind == "polygons":  # Shapes can be outlined in too many ways to blame a port.
            if _marks(a, b, strict=False, from_zero=True) and _outlined(a, b):
                faults.append(_finding("Its shapes have other corners.", a[0], None, False))
        elif not pairing.keeps_numbers and _is_rearranged(a, b):
            note = "The port draws it in another order, in percent, or with other labels."
            faults.append(_finding(note, a[0], None, False))
        elif kind == "image":
            faults.append(_images(a, b))
        else:
            faults.append(_marks(a, b, strict, from_zero=not pairing.keeps_numbers))
    found = [
        fault if strict else _softened(fault, pairing) for fault in faults if fault is not None
    ]
    if not found:
        return wrong_caption(theirs, ours, pairing)
    return min(found, key=lambda fault: fault.status != DIFFERS)


def _is_rearranged(theirs: list[Series], ours: list[Series]) -> bool:
    """Whether heights are other labels or in percent, or bars or cells stand in another order."""
    a, b = (np.concatenate([_heights(x) for x in side]) for side in (theirs, ours))
    if a.shape != b.shape or not a.any() or np.allclose(a, b, 1e-7, 1e-10, True):
        return False
    if count_labels(a) and count_labels(b, 0) + count_labels(b) and Overlap.of(a, b).same:
        return True
    a, b = np.sort(a), np.sort(b)
    if np.allclose(a, b, 1e-7, 1e-10, True):
        compare = {"bars": _bars, "image": _images}.get(theirs[0].kind)
        return bool(compare and compare(theirs, ours))
    return any(np.allclose(a * factor, b, 1e-7, 0, True) for factor in (100, 0.01))


def _heights(series: Series) -> np.ndarray:
    return (series.data if series.kind == "image" else series.data[:, -1]).ravel()


def _softened(fault: Finding, pairing: Pairing) -> Finding:
    """A box plot and the like is made of other marks in each library, so none of those is wrong."""
    if fault.status != DIFFERS or not fault.script or _PLAIN.search(fault.script.text):
        return fault
    line = fault.python.text if fault.python else ""
    if _AS_THE_SCRIPT.search(line) or (pairing.keeps_numbers and _PLAIN.search(line)):
        return fault
    note = f"The chart from line {fault.script.line} is drawn with other marks in the port."
    return Finding(UNCHECKED, "figure", note=note)


def _finding(message: str, theirs: Series, ours: Series | None, differs: bool) -> Finding:
    if not differs:
        return Finding(UNCHECKED, "figure", note=message)
    finding = judged("figure", message, script=theirs.place)
    if ours is None:
        return finding
    return finding._replace(python=ours.place, time=ours.time, shown=(_heights(ours), 0))


def _outlined(theirs: list[Series], ours: list[Series]) -> Finding | None:
    """Compare bars with an outline of them, as many bars are drawn, by the lengths that occur."""

    def lengths(panel: list[Series], axis: int) -> np.ndarray:
        parts = [x.data[:, 1 if x.kind == "bars" else axis] for x in panel if x.kind in _FILLED]
        return np.unique(np.nan_to_num(np.concatenate([[0], *parts])).round(_DIGITS))

    for axis in (0, 1):
        a, b = lengths(theirs, axis), lengths(ours, axis)
        if len(b) >= _THINNED and np.allclose(a[[0, -1]], b[[0, -1]], 0, 1e-6):
            a = a[np.searchsorted(a, b - 1e-7).clip(max=len(a) - 1)]
        if a.shape == b.shape and np.allclose(a, b, 0, 1e-6) and not is_whole(a):
            return None
    mine = next(series for series in ours if series.kind in _FILLED)
    is_silhouette = "silhouette" in theirs[0].place.text and "silhouette" in mine.place.text
    return _finding("The bars have other lengths or outlines.", theirs[0], mine, is_silhouette)


def _images(theirs: list[Series], ours: list[Series]) -> Finding | None:
    for image in theirs:
        a = image.data
        if not any(_same_image(a, other.data) for other in ours):
            # Colours against values, or a picture against its bytes, cannot be judged.
            return _finding("The images differ.", image, ours[-1], a.ndim == ours[-1].data.ndim)
    return None


def _same_image(a: np.ndarray, b: np.ndarray) -> bool:
    if a.ndim == b.ndim == 3:
        a, b = (x[..., :3] / (255 if x.max() > 1 else 1) for x in (a, b))
        return a.shape == b.shape and np.allclose(a, b, 0, 0.003)
    forms = (b, b[::-1], b[:-1, :-1]) if b.ndim == 2 else (b,)
    return any(a.shape == x.shape and np.allclose(a, x, 1e-7, 1e-10, True) for x in forms)


def _rows(series: list[Series], scale: np.ndarray, shift: float = 0) -> list[list[tuple]]:
    """Each series' rows, rounded so that they can be looked up."""
    found = []
    for each in series:
        data = each.data.copy()
        data[:, 0] += shift
        # The offset keeps round numbers away from the edges between two roundings.
        rounded = np.nan_to_num(np.round(data / scale + 0.123456789, _DIGITS), nan=np.inf)
        found.append(list(map(tuple, rounded.tolist())))
    return found


def _marks(
    theirs: list[Series], ours: list[Series], strict: bool, from_zero: bool
) -> Finding | None:
    """Compare points, bars or links, however they are divided among artists."""
    kind, width = theirs[0].kind, theirs[0].data.shape[1]
    if any(series.data.shape[1] != width for series in theirs + ours):
        return _finding("Only one side draws in three dimensions.", theirs[0], ours[0], strict)
    if kind == "bars":
        return _bars(theirs, ours)
    everything = np.vstack([series.data for series in theirs])
    scale = np.abs(np.nan_to_num(everything, posinf=0, neginf=0)).max(axis=0).clip(1e-6)
    a = _rows(theirs, scale)
    wanted = {row for rows in a for row in rows if np.inf not in row}
    # Without x values, MATLAB plots against 1, 2, ... and matplotlib against 0, 1, ...
    b = _rows(ours, scale)
    for i, series in enumerate(ours):
        counts = np.array_equal(series.data[:, 0], np.arange(len(series.data)))
        if counts and from_zero and not wanted.issuperset(b[i]):
            b[i] = _rows([series], scale, 1)[0]
        elif _has_dates(theirs) and not _has_dates([series]):
            b[i] = _rows([series], scale, _DATENUM_1970)[0]
    drawn = {row for rows in b for row in rows if np.inf not in row}
    missing, extra = wanted - drawn, drawn - wanted
    # Points that mark others are drawn twice, so one may be left out and still be there.
    times = Counter(chain(*a))
    times.subtract(chain(*b))
    fewer, more = wanted & set(+times), drawn & set(-times)
    if fewer and more:
        missing, extra = missing or fewer, extra or more
    if not missing and not (extra and strict):
        return _regrouped(theirs, ours, a, b) if kind == "points" else None
    lacking = [x for x, rows in zip(theirs, a, strict=True) if missing & set(rows)] or theirs
    first = min(lacking, key=lambda series: not _PLAIN.search(series.place.text))
    other = next((x for x, rows in zip(ours, b, strict=True) if extra & set(rows)), None)
    message = f"{len(missing):,} of the script's {len(wanted):,} {kind} are not in the port's plot."
    if extra:
        message += f" It has {len(extra):,} that the script's has not."
    # A series that is drawn in part is a slip; one that is left out may be meant.
    partial = [x for x, rows in zip(ours, b, strict=True) if _is_part(rows, a, missing)]
    other = other or next(iter(partial), None)
    return _finding(message, first, other, strict or other is not None)


def _has_dates(series: list[Series]) -> bool:
    """Whether every x could be a `datenum` from 1900 to 2100."""
    return not any(((x.data[:, 0] < 694_000) | (x.data[:, 0] > 767_000)).any() for x in series)


def _is_part(rows: list[tuple], wholes: list[list[tuple]], missing: set[tuple]) -> bool:
    return any(set(rows) < set(whole) and missing & set(whole) for whole in wholes)


def _bars(theirs: list[Series], ours: list[Series]) -> Finding | None:
    """Bars are held to their lengths, in the order in which they stand."""
    a, b = (np.vstack([series.data for series in side]) for side in (theirs, ours))
    a, b = (x[np.nan_to_num(x[:, 1]) != 0] for x in (a, b))
    if len(a) == len(b):
        orders = [x[np.argsort(x[:, 0].round(9), kind="stable"), 1] for x in (a, b)]
        for x, y in ((a[:, 1], b[:, 1]), orders, (orders[0], orders[1][::-1])):
            if np.allclose(x, y, 1e-7, 1e-10):
                return None
    has_other_total = len(a) == len(b) and is_whole(a[:, 1]) and a[:, 1].sum() != b[:, 1].sum()
    if "hist" in theirs[0].place.text and not has_other_total:
        return _finding("The histograms have other bins.", theirs[0], ours[0], differs=False)
    return _finding("The bars differ.", theirs[0], ours[0], differs=True)


def _regrouped(
    theirs: list[Series], ours: list[Series], a: list[list[tuple]], b: list[list[tuple]]
) -> Finding | None:
    """Whether the same points are coloured in groups that cut across each other."""
    first, second = _colour_of(theirs, a), _colour_of(ours, b)
    pairs = {(colour, second[row]) for row, colour in first.items() if row in second}
    # Either palette may use a colour twice, which only joins groups.
    if len(pairs) <= max(len({pair[side] for pair in pairs}) for side in (0, 1)):
        return None
    if max(len(set(first.values())), len(set(second.values()))) > _MOST_GROUPS:
        return None
    return _finding("The points are coloured in other groups.", theirs[0], ours[0], differs=True)


def _colour_of(series: list[Series], rows: list[list[tuple]]) -> dict[tuple, float]:
    """The colour of each point that is drawn once."""
    counts = Counter(row for each in rows for row in each)
    return {
        row: colour
        for each, points in zip(series, rows, strict=True)
        for row, colour in zip(points, () if each.groups is None else each.groups, strict=False)
        if counts[row] == 1
    }
