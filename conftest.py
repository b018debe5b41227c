"""Set-up that the tests and the docstring examples share."""

import os
import sys

import pytest

pytest_plugins = ["tests.prebuilt"]

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(autouse=True)
def fresh_start(request):
    """Start each test as MATLAB starts: with the default random stream and no figures."""
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
    yield
    if "matclust.sampling.seeding" in sys.modules:
        sys.modules["matclust.sampling.seeding"].rng("default")
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")
