"""Calls of matclust's own functions, which a port makes as the script does."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Sequence
from itertools import chain, repeat
from pathlib import Path

from matclust.mscript import syntax as s
from matclust.mscript.library.text import valid_name
from matclust.mscript.port import kinds
from matclust.mscript.port.code import Code, call, is_attribute, listed, matrix, py
from matclust.mscript.port.idioms.shapes import shape_of
from matclust.mscript.port.kinds import Kind, kind

# What Python gives for each output, until the rest are as the run saw them: a layout, after "whole"
# if it holds integers; the layout of the "input"; "labels", for one cut or several; or as "seen".
OUTPUTS = {
    **dict.fromkeys(["kmeans", "kmedoids"], ("whole column", "matrix", "column", "matrix")),
    **dict.fromkeys(["fcm", "pdist2", "pca", "princomp"], ("matrix", "matrix")),
    **dict.fromkeys(["linkage", "inconsistent", "subclust", "posterior"], ("matrix",)),
    **dict.fromkeys(["confusionmat", "corrcoef", "cmdscale", "mdscale"], ("matrix",)),
    **dict.fromkeys(["tsne", "mvnrnd", "pcacov"], ("matrix",)),
    **dict.fromkeys(["zscore", "normalize"], ("input",)),
    **dict.fromkeys(["cluster", "clusterdata", "dbscan", "spectralcluster"], ("labels",)),
    **dict.fromkeys(["randperm", "optimalleaforder"], ("whole row",)),
    **dict.fromkeys("cophenet squareform evalclusters fitgmdist gmdistribution mahal".split(), ()),
    **dict.fromkeys("statset silhouette rng crosstab corr tabulate gscatter".split(), ()),
    "pdist": ("row",),
    "pdf": ("column",),
    "dendrogram": ("seen", "whole column", "whole row"),
}
# These give a matrix of the size that follows so many other arguments.
_DRAWS = {"rand": 0, "randn": 0, "randi": 1, "normrnd": 2, "unifrnd": 2}
_READERS = ("load", "readtable", "readmatrix")
NAMES = frozenset([*OUTPUTS, *_DRAWS, *_READERS])
_NOT_TAKEN = ("object", "handle", "mixed")
DRAWING = ("dendrogram", "gscatter", "silhouette")
_TAKE_DISTANCES = ("linkage", "squareform", "cophenet", "cmdscale", "mdscale", "optimalleaforder")
_TAKE_ANY_VECTOR = ("gscatter", "mvnrnd", "crosstab", "zscore", "normalize", "tabulate")
_TAKE_TWO_TABLES = ("pdist2", "mahal", "cluster", "posterior", "pdf", "gmdistribution")
# After so many arguments, text begins the name-value pairs.
_BEFORE_OPTIONS = {"kmeans": 2, "kmedoids": 2, "fitgmdist": 2, "evalclusters": 3, "dbscan": 3}
_BEFORE_OPTIONS |= dict.fromkeys("cluster clusterdata dendrogram pca corr tsne".split(), 1)
_BEFORE_OPTIONS |= {"spectralcluster": 2, "mdscale": 2, "statset": 0}


def _arguments(name: str, args: Sequence[Code]) -> list[Code]:
    """The arguments as matclust takes them, to which a 1-D array is a column of observations."""
    given = []
    for place, arg in enumerate(args):
        is_data = place == 0 or (place == 1 and name in _TAKE_TWO_TABLES)
        if arg.kind == kinds.EMPTY:
            arg = py("[]")
        elif name in _TAKE_DISTANCES:
            arg = matrix(arg) if is_data and name == "linkage" and arg.layout == "column" else arg
        elif is_data and name not in _TAKE_ANY_VECTOR:
            is_one_point = name == "pdist2" and arg.is_scalar and arg.is_number
            arg = matrix(arg) if is_one_point or arg.layout == "row" else arg
        given.append(listed(arg))
    return given


def _with_keywords(name: str, args: list[Code]) -> Code:
    """The call, with its name-value pairs as keywords."""
    texts = (i for i, arg in enumerate(args) if arg.is_text and i >= _BEFORE_OPTIONS.get(name, 99))
    start = next(texts, len(args))
    names, values = [arg.value for arg in args[start::2]], args[start + 1 :: 2]
    are_pairs = len(set(names)) == len(names) == len(values)
    if not (are_pairs and all(map(is_attribute, names))):
        return call(name, *args)
    return call(name, *args[:start], **dict(zip(names, values, strict=True)))


def toolbox_call(name: str, args: Sequence[Code], seen: list[Kind]) -> list[Code] | None:
    """The call, once for each output that is in `seen`, or None if matclust's form differs."""
    if name in _DRAWS:
        return _draw(name, args, seen[0])
    if name in _READERS:
        return _read(name, args, seen[0])
    if name not in OUTPUTS or any(x.cls in _NOT_TAKEN or x.is_list for x in args):
        return None
    if name == "pdf" and not (args and args[0].cls == "model"):
        return None
    if name == "rng" and len(args) > 1 and args[1].value != "twister":
        return None
    result = _with_keywords(name, _arguments(name, args))
    if name in ("pdist2", "corr") and len(seen) == 1 and (found := _pairs(name, result, args)):
        return [found]
    rules = chain(OUTPUTS[name], repeat("seen"))
    return [result.of(_output(rule, args, each)) for rule, each in zip(rules, seen, strict=False)]


def _pairs(name: str, table: Code, args: Sequence[Code]) -> Code | None:
    """A table of distances or correlations, as a vector if one side has only one item."""
    one = "row" if name == "pdist2" else "column"
    sides = tuple(arg.layout in (one, "scalar") for arg in args[:2] if arg.is_number)
    if any(str(arg.value).lower() in ("smallest", "largest") for arg in args):
        return None
    if sides == (True, True):
        return py("_0.item()" if name == "pdist2" else "_0", table).of(kinds.FLOAT)
    layout = {(True, False): "row", (False, True): "column"}.get(sides)  # type: ignore[arg-type]
    return py("_0.ravel()", table).of(kind("double", layout)) if layout else None


def _output(rule: str, args: Sequence[Code], seen: Kind) -> Kind:
    if rule == "input" and args and args[0].is_number:
        return kind("double", args[0].layout)
    if rule == "labels":
        return kind("double", "matrix" if seen.layout == "matrix" else "column", whole=True)
    if rule in ("input", "seen"):
        return seen
    layout = rule.removeprefix("whole ")
    return kind(seen.cls if seen.classes else "double", layout, whole=layout != rule)


def _draw(name: str, args: Sequence[Code], seen: Kind) -> list[Code] | None:
    before, sizes = args[: _DRAWS[name]], tuple(args[_DRAWS[name] :])
    found = shape_of(sizes)
    if not found or not all(x.is_number and (x.is_scalar or name == "randi") for x in before):
        return None
    layout = found[1]
    result = call(name, *map(listed, before if layout == "scalar" else args))
    if layout != "scalar" and "scalar" in seen.layouts:  # One draw comes as a number.
        result = call("np.atleast_2d", result)
    result = py("_0.ravel()", result) if layout in kinds.VECTORS else result
    return [result.of(kind("double", layout, name == "randi"))]


def _read(name: str, args: Sequence[Code], seen: Kind) -> list[Code] | None:
    """Reading a file, if Python finds it under the name given, and reads it as MATLAB does."""
    if len(args) != 1 or not isinstance(args[0].source, s.Text):
        return None
    if not Path(args[0].value).is_file() or args[0].value.lower().endswith(".mat"):
        return None
    result = call(name, *args)
    if name == "readtable" and not _has_plain_titles(args[0].value):
        result = call(name, *args, VariableNamingRule="modify")
    if seen.cls == "table" or seen == kind("double", "matrix"):
        return [result.of(seen)]
    return [py("_0.ravel()", result).of(seen)] if seen.layout in kinds.VECTORS else None


def _has_plain_titles(file: str) -> bool:
    """Whether MATLAB leaves the titles as they are, which is what Python's `readtable` does."""
    from matclust.io.readtable import read_variables

    with warnings.catch_warnings(action="ignore"):  # The script's run has given them.
        return all(valid_name(title) == title for title in read_variables(file)[0])


def loading(args: Sequence[Code], saved: Code, seen: dict[str, Kind]) -> tuple[Code, list[Code]]:
    """The call that reads a MAT-file into `saved`, and the code for each variable in it."""
    file = str(args[0].value) if len(args) == 1 else ""
    has_numbers = all(each.cls in ("double", "logical") for each in seen.values())
    is_found = Path(file if file.endswith(".mat") else f"{file}.mat").is_file()
    is_plain = (is_found and has_numbers) or (not is_found and Path(file).stem == "fisheriris")
    if not is_plain or any(hasattr(dict, name) or not is_attribute(name) for name in seen):
        values = [py("_0[_1]", saved, name).of(each) for name, each in seen.items()]
        return call("matlab.variables_in", *args), values
    values = []
    for name, each in seen.items():
        value = Code(ast.Attribute(saved.tree, name), each)
        if value.is_number and (value.is_vector or value.is_scalar):
            value = value.then("_0.ravel()" if value.is_vector else "_0.item()")
        values.append(value)
    return call("load", *args), values
