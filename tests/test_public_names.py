"""What an editor, `help` and `from matclust import *` see."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import jedi
import pytest
from numpydoc.docscrape import NumpyDocString

import matclust

ROOT = Path(matclust.__file__).parent


def test_the_stub_exports_what_the_package_does():
    stub = ast.parse((ROOT / "__init__.pyi").read_text(encoding="utf-8"))
    assert sorted(ast.literal_eval(stub.body[-1].value)) == sorted(matclust.__all__)
    assert {*matclust.__all__, "random", "spss"} <= set(dir(matclust))
    assert "random" not in matclust.__all__


def test_an_editor_completes_every_name_with_its_docstring():
    project = jedi.Project(ROOT.parent)
    script = jedi.Script("from matclust import *\n", project=project)
    found = {completion.name: completion for completion in script.complete(2, 0)}
    assert set(matclust.__all__) <= set(found)
    assert "Replicates" in found["kmeans"].docstring()
    [signature] = jedi.Script("from matclust import *\nzscore(", project=project).get_signatures()
    assert [parameter.name for parameter in signature.params][:3] == ["X", "flag", "dim"]


@pytest.mark.parametrize("name", [name for name in matclust.__all__ if name[0].islower()])
def test_docstrings_follow_numpydoc(name):
    sections = NumpyDocString(getattr(matclust, name).__doc__)
    assert sections["Summary"] and sections["Parameters"] and sections["Examples"]


def test_a_star_import_defers_each_function_but_acts_as_if_it_did_not():
    script = """
import inspect, pickle, pydoc, sys
from matclust import *
assert "numpy" not in sys.modules
import matclust
alias = zscore
[Z, mu, sigma] = zscore(alias([[1, 2], [3, 5], [4, 9]]))
assert Z.shape == (3, 2) and mu.shape == (2,) and zscore is matclust.zscore
[Z, mu] = alias([[1, 2], [3, 5]])
assert mu.tolist() == [2, 3.5] and alias == zscore
assert pickle.loads(pickle.dumps(pdist)) is matclust.pdist
assert "Replicates" in pydoc.render_doc(kmeans)
assert "direction" in inspect.signature(squareform).parameters
assert not isinstance(1, gmdistribution)
load("fisheriris")
assert meas.shape == (150, 4)
try:
    mahal([1], [1])
except InputError:
    print("done")
"""
    settings = os.environ | {"PYTHONPATH": str(ROOT.parent)}
    output = subprocess.check_output([sys.executable, "-c", script], env=settings, text=True)
    assert output.strip() == "done"
