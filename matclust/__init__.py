"""MATLAB's cluster analysis in Python: the same names, call forms and numbers."""

from importlib import import_module
from typing import Any

from matclust.errors import InputError, MatclustError, MatclustWarning, TooLargeError

_HOMES = {
    "api.cluster": "cluster",
    "api.clusterdata": "clusterdata",
    "api.cophenet": "cophenet",
    "api.crosstab": "crosstab",
    "api.dendrogram": "dendrogram",
    "api.evalclusters": "evalclusters addK increaseB compact",
    "api.gscatter": "gscatter",
    "api.inconsistent": "inconsistent",
    "api.ismetric": "ismetric",
    "api.kldiv": "kldiv",
    "api.kmeans": "kmeans",
    "api.linkage": "linkage",
    "api.load": "load",
    "api.mahal": "mahal",
    "api.members": "members",
    "api.normalize": "normalize",
    "api.optimalleaforder": "optimalleaforder",
    "api.pdist": "pdist",
    "api.pdist2": "pdist2",
    "api.random": "rng rand randn randi randperm",
    "api.readmatrix": "readmatrix",
    "api.readtable": "readtable",
    "api.save": "save",
    "api.scipy_trees": "to_scipy from_scipy",
    "api.silhouette": "silhouette",
    "api.squareform": "squareform",
    "api.statset": "statset statget",
    "api.tabulate": "tabulate",
    "api.ties": "ties",
    "api.vdm": "vdm",
    "api.writematrix": "writematrix",
    "api.writetable": "writetable",
    "api.xlsread": "xlsread",
    "api.zscore": "zscore",
    "check.compare": "compare",
}
_MODULES = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = ["InputError", "MatclustError", "MatclustWarning", "TooLargeError", *_MODULES]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    if name == "spss":
        return import_module("matclust.spss")
    if name not in _MODULES:
        raise AttributeError(f"module 'matclust' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"matclust.{_MODULES[name]}"), name)
    return value
