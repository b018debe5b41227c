"""MATLAB's cluster analysis in Python: the same names, call forms and numbers.

::

    from matclust import *

    Z = linkage(pdist(zscore(X)), 'average')
    T = cluster(Z, 'maxclust', 3)
    [idx, C] = kmeans(X, 3, 'Replicates', 5)

As in MATLAB, the calling line decides how many outputs a function gives, options are name-value
pairs or keywords, and labels count from 1. `dir(matclust)` lists the functions.
"""

import sys as _sys
from importlib import import_module as _import_module

from matclust import _lazy

__version__ = "0.2.0"

_MODULES = _lazy.read_stub(__path__[0])
__all__ = [name for name in _MODULES if name != "random"]


def __getattr__(name: str) -> object:
    if name in ("matlab", "spss"):
        return _import_module(f"matclust.{name}")
    if name not in _MODULES:
        raise AttributeError(f"module 'matclust' has no attribute {name!r}")
    caller = _sys._getframe().f_back
    if _MODULES[name] not in _sys.modules and _lazy.is_star_import(caller):
        return _lazy.Deferred(name, caller.f_locals)
    globals()[name] = value = getattr(_import_module(_MODULES[name]), name)
    return value


def __dir__() -> list[str]:
    return [*_MODULES, "__version__", "matlab", "spss"]
