"""The build hook's warm-up reaches what users' calls do. `tests/prebuilt.py` watches the docs."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import matclust as mc
from matclust._runtime.cpu import IS_X86
from tests.prebuilt import not_prebuilt, recorded_calls, warmed_up

PACKAGE = Path(mc.__file__).parent
MAKERS = {"kernel", "allocating_kernel"}


@pytest.fixture(autouse=True)
def installed(checks_prebuilt):
    if not checks_prebuilt:
        pytest.skip("matclust was not installed from this checkout; --prebuilt runs this anyway")


def kernel_names(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if any(getattr(each, "id", "") in MAKERS for each in getattr(node, "decorator_list", ())):
            yield node.name
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in MAKERS:
            yield node.args[0].id


def test_the_warm_up_reaches_every_kernel():
    reached = {(Path(source.__code__.co_filename), source.__name__) for source, _ in warmed_up()}
    defined = {(path, name) for path in PACKAGE.rglob("*.py") for name in kernel_names(path)}
    assert len(defined) > 20
    assert sorted(f"{path.relative_to(PACKAGE)} {name}" for path, name in defined - reached) == []


def test_the_warm_up_needs_only_what_the_build_has_and_leaves_nothing_to_compile():
    warmed_up()  # In a checkout that was edited since it was installed, this compiles.
    script = """
import sys
from matclust._warm_up import JOBS
for job in JOBS:
    job()
print(*{'scipy', 'pandas', 'matplotlib', 'h5py', 'dask', sys.argv[1]} & set(sys.modules), end='')
"""
    settings = os.environ | {"PYTHONPATH": str(PACKAGE.parent), "MATCLUST_NUM_THREADS": "2"}
    compiler = "llvmlite" if IS_X86 and sys.platform != "darwin" else "numba"
    command = [sys.executable, "-W", "ignore", "-c", script, compiler]
    assert subprocess.check_output(command, env=settings, text=True) == ""


FORMS = {
    "by columns": np.asfortranarray,
    "a slice": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "whole numbers": lambda X: (1000 * X).astype(int),
    "a DataFrame": pd.DataFrame,
    "one column": lambda X: X[:, :1],
}


@pytest.mark.filterwarnings("ignore::matclust.errors.MatclustWarning")
@pytest.mark.parametrize("rows", [12, 1200])
@pytest.mark.parametrize("form", FORMS)
def test_no_form_of_a_table_needs_another_kernel(form, rows):
    X = FORMS[form](np.random.default_rng(0).random((rows, 4)))
    with recorded_calls() as calls:
        y = mc.pdist(X)
        for method in "single", "average", "ward", "centroid":
            Z = np.asfortranarray(mc.linkage(X, method))
            T = mc.cluster(Z, MaxClust=3)
        for function, *args in [
            (mc.squareform, y[::-1]),
            (mc.cophenet, Z, y),
            (mc.inconsistent, Z),
            (mc.squareform, np.asfortranarray(mc.squareform(y))),
            (mc.zscore, X),
            (mc.normalize, X),
            (mc.pdist2, X, X),
            (mc.mahal, X, X),
            (mc.kmeans, X, 3),
            (mc.silhouette, X, T),
        ]:
            _ = function(*args)
    assert not_prebuilt(calls) == []
