"""Machine code is found again when nothing changed, and never when something did."""

import math
import os
import subprocess
import sys
from pathlib import Path

import pytest

from matclust._runtime import cpu, elf, jit, store
from matclust._runtime.fingerprint import fingerprint

ROOT = Path(__file__).parents[2]

LIBRARY = """
from enum import IntEnum
from typing import NamedTuple
import numpy as np
from matclust._runtime.jit import helper

FIRST, SECOND, UNUSED = 1, 2, 3
TABLE = np.array([1.0, 2.5])

class Code(IntEnum):
    ADD = 5

class Pair(NamedTuple):
    left: int
    right: int

@helper
def inner(x, by=7):
    '''Its docstring.'''
    return x * TABLE[FIRST] + Code.ADD + Pair(1, 2).left + by  # A comment.

@helper
def outer(x):
    return inner(x) - 1
"""
KERNEL = """
def make(power):
    def source(x):
        return outer(x) ** power + library.SECOND
    return source
"""


def key(library_text=LIBRARY, power=2, options=()):
    library = type(sys)("library")
    exec(library_text, vars(library))
    scope = {"library": library, "outer": library.outer}
    exec(KERNEL, scope)
    helpers = {each: jit.helpers.pop(each) for each in (library.inner, library.outer)}
    return fingerprint(scope["make"](power), options, helpers)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 1, 2, 3", "= 0, 2, 3"),
        ("= 1, 2, 3", "= 1, 4, 3"),
        ("= 1, 2, 3", "= 2, 1, 3"),
        ("= 1, 2, 3", "= 1, 2.0, 3"),
        ("2.5", "2.25"),
        ("ADD = 5", "ADD = 6"),
        ("left: int\n    right: int", "right: int\n    left: int"),
        ("by=7", "by=8"),
        ("x * TABLE", "x / TABLE"),
        ("- 1", "- 2"),
    ],
)
def test_whatever_a_kernel_reads_is_in_its_key(old, new):
    assert key(LIBRARY.replace(old, new)) != key()


def test_a_helper_may_share_its_name_with_a_field():
    assert key(LIBRARY.replace("left", "inner")) != key()


def test_closures_and_signatures_are_in_the_key():
    assert len({key(), key(power=3), key(options=(int,)), key(options=(float,))}) == 4


@pytest.mark.parametrize(
    ("old", "new"),
    [("2, 3", "2, 4"), ("Its docstring", "Another"), ("A comment", "B"), ("@helper", "\n@helper")],
)
def test_nothing_else_is(old, new):
    assert key(LIBRARY.replace(old, new)) == key()


def test_a_damaged_entry_counts_as_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("MATCLUST_CACHE_DIR", str(tmp_path / "cache"))
    assert store.read("name") is None
    store.write("name", b"object code")
    assert store.read("name") == b"object code"
    whole = (tmp_path / "cache" / "name").read_bytes()
    for damaged in b"", whole[:4], whole[:-1], whole[:-1] + b"?", whole + b"\0":
        (tmp_path / "cache" / "name").write_bytes(damaged)
        assert store.read("name") is None
    (tmp_path / "cache" / "other").write_bytes(whole)
    assert store.read("other") is None


def test_a_damaged_prebuilt_entry_gives_way_to_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MATCLUST_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(store, "prebuilt", str(tmp_path))
    (tmp_path / "name").write_bytes(bytes(100))
    store.write("name", b"object code")
    assert store.read("name") == b"object code"


def test_a_user_with_no_home_folder_has_no_cache(monkeypatch):
    def no_home(*args, **options):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.delenv("MATCLUST_CACHE_DIR", raising=False)
    monkeypatch.setattr("platformdirs.user_cache_dir", no_home)
    store.write("name", b"object code")
    assert store.read("name") is None


def run(script, **settings):
    settings = os.environ | {"PYTHONPATH": str(ROOT)} | settings
    return subprocess.check_output([sys.executable, "-c", script], env=settings, text=True).split()


DOUBLE = """
import sys
from matclust._runtime.jit import kernel

def double(x):
    return 2 * x

print(kernel(double)(21), 'numba' in sys.modules)
"""


def test_only_the_first_run_needs_numba_and_a_truncated_cache_heals(tmp_path):
    cache = {"MATCLUST_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    assert run(DOUBLE, **cache) == ["42", "True"]
    assert run(DOUBLE, **cache) == ["42", "False"]
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(entry.read_bytes()[:200])
    assert run(DOUBLE, **cache) == ["42", "True"]
    assert run(DOUBLE, **cache) == ["42", "False"]


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path):
    (tmp_path / "file").touch()
    assert run(DOUBLE, MATCLUST_CACHE_DIR=str(tmp_path / "file" / "cache")) == ["42", "True"]


def test_llvms_linker_loads_what_ours_cannot(monkeypatch):
    def refuse(*_):
        raise elf.UnsupportedError

    monkeypatch.setattr(elf, "load", refuse)
    assert jit.kernel(lambda x: math.exp(x) + 0.375)(0.0) == 1.375


@pytest.mark.skipif(len(cpu.cpu_levels()) < 2, reason="needs a processor with AVX2")
def test_a_processor_without_avx_or_fma_gets_code_of_its_own_and_the_same_bits():
    script = """
import hashlib
from matclust import *
from matclust._runtime import jit
X = zscore(rand(100, 19) ** 5)
for result in (X, pdist(X), pdist(X, 'correlation'), kmeans(X, 3, nargout=2)[1]):
    print(hashlib.sha256(result.tobytes()).hexdigest())
print(*jit.loaded)
"""
    best, oldest = run(script), run(script, MATCLUST_CPU="x86-64")
    assert best[:4] == oldest[:4]
    assert not set(best[4:]) & set(oldest[4:])
