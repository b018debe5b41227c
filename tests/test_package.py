"""What holds across the whole package."""

import ast
import builtins
import inspect
import os
import subprocess
import sys
from pathlib import Path

import pytest

import matclust

ROOT = Path(matclust.__file__).parent
LEVELS = [
    "errors datasets",
    "_runtime _compat",
    "plot sampling stats io",
    "distance neighbours",  # pdist2's 'Smallest' searches the kd-tree, which measures distances.
    "hierarchy partition graph mixture projection",
    "evaluation",
    "spss report matlab mscript check",
    "cli",
    "__init__ __main__ _lazy _warm_up",
]
LEVEL = {room: level for level, rooms in enumerate(LEVELS) for room in rooms.split()}
OWNERS = {"numba": "_runtime", "llvmlite": "_runtime"}
FUNCTIONS = [name for name in matclust.__all__ if name[0].islower()]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_go_one_way_and_each_heavy_library_has_one_owner():
    faults = []
    for path in ROOT.rglob("*.py"):
        room = path.relative_to(ROOT).parts[0].removesuffix(".py")
        for top, *rest in imports(path):
            upward = top == "matclust" and rest and LEVEL.get(rest[0], 0) > LEVEL[room]
            if upward or OWNERS.get(top, room) != room:
                faults.append((path.name, top, *rest))
    assert faults == []


def test_star_shadows_no_builtin():
    assert not set(matclust.__all__) & set(dir(builtins))


def test_a_small_script_loads_no_heavy_library():
    script = """
import sys
from matclust import *
X = zscore(rand(20, 4))
Z = linkage(pdist(X), 'average')
results = cluster(Z, 3), inconsistent(Z), kmeans(X, 2), dendrogram(Z, Draw=False)
print(*{'numba', 'scipy', 'pandas', 'matplotlib', 'dask'} & set(sys.modules), end='')
"""
    settings = os.environ | {"PYTHONPATH": str(ROOT.parent)}
    command = [sys.executable, "-c", script]
    subprocess.run(command, env=settings, check=True)  # In a checkout, this may have to compile.
    assert subprocess.check_output(command, env=settings, text=True) == ""


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_option_is_documented_with_an_example(name):
    function = getattr(matclust, name)
    takes_options = inspect.getfullargspec(function).varkw
    names = getattr(inspect.getmodule(function), "OPTIONS", None) if takes_options else None
    assert [each for each in getattr(names, "names", ()) if each not in function.__doc__] == []
    assert ">>>" in function.__doc__


@pytest.mark.parametrize(
    "call", ["pdist(X", "pdist2(X, X", "linkage(X", "clusterdata(X, 2", "kmeans(X, 2", "zscore(X"]
)
def test_an_unknown_keyword_is_refused(call):
    names = {name: getattr(matclust, name) for name in FUNCTIONS}
    with pytest.raises((TypeError, ValueError), match="nonsense"):
        eval(f"{call}, nonsense=1)", names | {"X": [[0, 1], [2, 3], [5, 9]]})
