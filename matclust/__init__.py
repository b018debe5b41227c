"""MATLAB's cluster analysis in Python: the same names, call forms and numbers."""

from importlib import import_module
from typing import Any

from matclust.errors import InputError, MatclustError, MatclustWarning, TooLargeError

_HOMES = {
    "hierarchy.cluster": "cluster",
    "hierarchy.clusterdata": "clusterdata",
    "hierarchy.cophenet": "cophenet",
    "stats.crosstab": "crosstab",
    "hierarchy.dendrogram": "dendrogram",
    "evaluation.evalclusters": "evalclusters addK increaseB compact",
    "plot.gscatter": "gscatter",
    "hierarchy.inconsistent": "inconsistent",
    "distance.ismetric": "ismetric",
    "distance.kldiv": "kldiv",
    "partition.kmeans": "kmeans",
    "partition.fcm": "fcm",
    "partition.fcm_options": "fcmOptions",
    "partition.subclust": "subclust",
    "mixture.fitgmdist": "fitgmdist",
    "mixture.gmdistribution": "gmdistribution",
    "mixture.methods": "pdf posterior random",
    "hierarchy.linkage": "linkage",
    "io.load": "load",
    "stats.mahal": "mahal",
    "evaluation.members": "members",
    "stats.normalize": "normalize",
    "hierarchy.optimalleaforder": "optimalleaforder",
    "distance.pdist": "pdist",
    "distance.pdist2": "pdist2",
    "sampling.distributions": "mvnrnd normrnd unifrnd",
    "sampling.random": "rand randn randi randperm",
    "sampling.resampling": "randsample datasample",
    "sampling.seeding": "rng",
    "io.readmatrix": "readmatrix",
    "io.readtable": "readtable",
    "io.save": "save",
    "hierarchy.scipy_trees": "to_scipy from_scipy",
    "evaluation.silhouette": "silhouette",
    "distance.squareform": "squareform",
    "_compat.statset": "statset statget",
    "stats.tabulate": "tabulate",
    "hierarchy.ties": "ties",
    "distance.vdm": "vdm",
    "io.writematrix": "writematrix",
    "io.writetable": "writetable",
    "io.xlsread": "xlsread",
    "projection.pca": "pca princomp",
    "projection.pcacov": "pcacov",
    "projection.cmdscale": "cmdscale",
    "projection.mdscale": "mdscale",
    "stats.corr": "corr",
    "stats.corrcoef": "corrcoef",
    "stats.grpstats": "grpstats",
    "stats.grp2idx": "grp2idx",
    "stats.confusionmat": "confusionmat",
    "stats.mapminmax": "mapminmax",
    "plot.gplotmatrix": "gplotmatrix",
    "stats.zscore": "zscore",
    "check.compare": "compare",
}
_MODULES = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = ["InputError", "MatclustError", "MatclustWarning", "TooLargeError", *_MODULES]
__all__.remove("random")  # `from matclust import *` must not hide Python's module of that name.
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    if name == "spss":
        return import_module("matclust.spss")
    if name not in _MODULES:
        raise AttributeError(f"module 'matclust' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"matclust.{_MODULES[name]}"), name)
    return value
