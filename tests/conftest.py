import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from matclust._runtime import jit

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "fuzz", settings.get_profile("quick"), derandomize=False, max_examples=5000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(params=["interpreted", "compiled"])
def both_ways(request, monkeypatch):
    """Run the test once with every kernel interpreted, and once with every kernel compiled."""
    monkeypatch.setattr(jit, "mode", "always" if request.param == "compiled" else "never")


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setattr(jit, "mode", "always")


@pytest.fixture
def outside():
    """Find a file or folder of other projects' test data, which this repository does not hold."""
    root = Path(os.environ.get("MATCLUST_TEST_DATA", Path(__file__).parents[2] / "shared"))

    def find(name):
        if not (root / name).exists():
            pytest.skip(f"outside test data {name} is absent; MATCLUST_TEST_DATA names its folder")
        return root / name

    return find
