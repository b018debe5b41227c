"""Long loops are interpreted in one pass, and must still give the compiled bits."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from matclust import cophenet, linkage, optimalleaforder, pdist, pdist2, silhouette, squareform
from matclust._runtime import jit
from matclust.distance import _pairwise_kernels as distances
from matclust.distance import _terms as terms
from matclust.hierarchy._linkage.select import METHODS

pytestmark = pytest.mark.filterwarnings("ignore::matclust.MatclustWarning")

JOBS = {
    **{method: lambda X, method=method: linkage(pdist(X), method) for method in METHODS},
    **{name: lambda X, name=name: pdist(X, name) for name in ("cosine", "jaccard", "chebychev")},
    "minkowski": lambda X: pdist2(X[:9], X, "minkowski", 2.7),
    "smallest": lambda X: pdist2(X, X, Smallest=4, nargout=2),
    "squareform": lambda X: squareform(squareform(pdist(X))[::-1, ::-1].copy()),
    "cophenet": lambda X: np.hstack(cophenet(linkage(X, "average"), pdist(X), nargout=2)),
    "silhouette": lambda X: silhouette(X, np.arange(len(X)) % 3, "euclidean", nargout=1),
    "leaf order": lambda X: optimalleaforder(linkage(X, "average"), pdist(X)),
}


@pytest.mark.parametrize("name", JOBS)
@pytest.mark.parametrize(("levels", "dtype"), [(4, "f8"), (10**6, "f8"), (30, "f4")])
def test_interpreting_changes_no_bit(name, levels, dtype, monkeypatch):
    X, results = (np.random.default_rng(0).integers(levels, size=(141, 3)) / 7).astype(dtype), []
    for mode in ("never", "always"):
        monkeypatch.setattr(jit, "mode", mode)
        results.append(JOBS[name](X))
    assert_array_equal(*results, strict=True)


def test_a_script_on_a_few_hundred_rows_needs_no_compiler(monkeypatch):
    monkeypatch.delenv("MATCLUST_COMPILE", raising=False)
    script = """import sys; from matclust import *; from matclust._runtime import jit
jit.perf_counter = int  # A slow machine must not tip the choice.
Y = pdist(zscore(rand(200, 6))); cophenet(linkage(Y, 'ward'), Y); linkage(Y)
print('numba' in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


@pytest.mark.parametrize(("n", "m", "p"), [(100, 100, 3000), (400_000, 17, 1)])
def test_many_short_sweeps_are_compiled(n, m, p, monkeypatch):
    fresh = distances.filler.__wrapped__(terms.SQUARE, terms.ROOT)
    monkeypatch.setattr(distances, "filler", lambda *_: fresh)
    monkeypatch.setattr(fresh, "interpret", lambda *_: pytest.fail("It was interpreted."))
    monkeypatch.setattr(jit, "mode", "auto")
    monkeypatch.setattr(jit, "_interpreted", 0.0)
    assert not pdist2(np.ones((n, p)), np.ones((m, p))).any()
