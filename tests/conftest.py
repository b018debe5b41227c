import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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


@pytest.fixture
def outside():
    """Find a file or folder of other projects' test data, which this repository does not hold."""
    root = Path(os.environ.get("MATCLUST_TEST_DATA", Path(__file__).parents[2] / "shared"))

    def find(name):
        if not (root / name).exists():
            pytest.skip(f"outside test data {name} is absent; MATCLUST_TEST_DATA names its folder")
        return root / name

    return find


@pytest.fixture(autouse=True, scope="session")
def interruptible():
    """A shell's background job ignores SIGINT, and the tests of Ctrl-C would then never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
