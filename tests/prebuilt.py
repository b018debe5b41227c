"""A pytest plugin: no documented call on doubles may need a kernel that the build leaves out.

It watches the docstrings' examples, the manual, the example scripts and the stored MATLAB cases.
In a checkout that was never installed it does nothing, unless pytest is given --prebuilt.
"""

import os
import warnings
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

import pytest

from matclust._runtime import store
from matclust._runtime.jit import Kernel
from matclust._runtime.signatures import signature_of

DOCUMENTED = {"test_docs.py", "test_examples.py", "test_parity.py"}


def pytest_addoption(parser):
    parser.addoption("--prebuilt", action="store_true", help="check the kernels' warm-up list")


@contextmanager
def recorded_calls():
    """Yield a set, which gains the source and the signature of each kernel that is called."""
    calls, call = set(), Kernel.__call__

    def recording(kernel, *args):
        calls.add((kernel.source, tuple(map(signature_of, args))))
        return call(kernel, *args)

    with patch.object(Kernel, "__call__", recording):
        yield calls


@cache
def warmed_up():
    """The calls of kernels that the build hook makes."""
    from matclust._warm_up import JOBS

    with (
        recorded_calls() as calls,
        warnings.catch_warnings(action="ignore"),
        patch.dict(os.environ, MATCLUST_NUM_THREADS="2"),
    ):
        for job in JOBS:
            job()
    return calls


def not_prebuilt(calls):
    """Describe the calls that would wait for the compiler, apart from those on singles."""
    return sorted(
        f"{source.__module__}.{source.__qualname__}{signature}"
        for source, signature in (calls and calls - warmed_up())
        if str(source.__module__).startswith("matclust.") and "f4" not in repr(signature)
    )


@pytest.fixture
def checks_prebuilt(request):
    return request.config.getoption("--prebuilt") or os.path.isdir(store.prebuilt)


@pytest.fixture(autouse=True)
def documented_calls_are_prebuilt(request, checks_prebuilt):
    documented = isinstance(request.node, pytest.DoctestItem) or request.path.name in DOCUMENTED
    if not (documented and checks_prebuilt):
        yield
        return
    with recorded_calls() as calls:
        yield
    if missing := not_prebuilt(calls):
        pytest.fail("Add calls to matclust/_warm_up.py that reach:\n" + "\n".join(missing))
