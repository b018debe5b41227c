"""Threads, forks, memory caps, Ctrl-C and the progress bar."""

import _thread
import io
import multiprocessing
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from numpy.testing import assert_array_equal

import matclust as m
from matclust._runtime import parallel, progress, resources

X = np.random.default_rng(0).integers(0, 9, (2000, 6)) * 0.1
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's fork and limits")


def results(_=None):
    y = m.pdist(m.zscore(X))
    Z = m.linkage(y, "average")
    C = m.kmeans(X, 9, Start=X[:9], nargout=2)[1]
    return np.concatenate([y, Z, m.linkage(y), m.cophenet(Z, y), C], axis=None)


def test_the_number_of_threads_changes_nothing(monkeypatch):
    expected = results()
    for threads in "15":
        monkeypatch.setenv("MATCLUST_NUM_THREADS", threads)
        assert_array_equal(results(), expected)
    monkeypatch.setenv("MATCLUST_NUM_THREADS", "many")
    with pytest.raises(m.InputError, match="MATCLUST_NUM_THREADS"):
        results()


def test_calls_from_several_threads():
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(results, range(4)):
            assert_array_equal(found, results())


@on_linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child():
    expected = results()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(results).get(120), expected)


@on_linux
def test_under_a_cap_linear_routes_run_and_the_rest_is_refused_at_once():
    script = """
import resource, tracemalloc
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
from matclust import *
X = rand(100_000, 2)
for call in (lambda: pdist(X), lambda: pdist2(X, X), lambda: linkage(X[:30_000], 'average')):
    tracemalloc.start()
    try:
        call()
    except TooLargeError as error:
        print(tracemalloc.get_traced_memory()[1] >> 26, error)
    tracemalloc.stop()
print(len(linkage(X)), len(linkage(X, 'ward')))
"""
    *refusals, last = subprocess.check_output(
        [sys.executable, "-c", script], text=True
    ).splitlines()
    assert last == "99999 99999" and len(refusals) == 3
    for line, size in zip(refusals, ("37.3 GiB", "74.5 GiB", "3.4 GiB"), strict=True):
        assert line.startswith("0 ") and size in line and "is available" in line


@on_linux
@pytest.mark.parametrize("spare", [10, 40, 100])
def test_a_tight_cap_gives_an_answer_or_a_refusal_and_no_abort(spare):
    script = f"""
import psutil, resource
from matclust import *
X = rand(700_000, 4)
cap = psutil.Process().memory_info().vms + ({spare} << 20)
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    print(len(kmeans(X, 5, MaxIter=2)))
except MemoryError:
    print('refused')
"""
    printed = subprocess.check_output([sys.executable, "-W", "ignore", "-c", script], text=True)
    assert printed.strip() in ("700000", "refused")


def test_the_guard_can_be_overridden_both_ways(monkeypatch):
    monkeypatch.setenv("MATCLUST_MEMORY_GB", "0.25")
    with pytest.raises(m.TooLargeError, match=r"256\.0 MiB is available.*MATCLUST_MEMORY_GB"):
        m.pdist(np.zeros((10_000, 1)))
    monkeypatch.setenv("MATCLUST_MEMORY_GB", "inf")
    assert resources.fits_in_memory(1 << 60)
    for bad in "lots", "0", "nan":
        monkeypatch.setenv("MATCLUST_MEMORY_GB", bad)
        with pytest.raises(m.InputError, match="MATCLUST_MEMORY_GB must be"):
            resources.available_memory()


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_a_laptop_whose_memory_looks_full_runs_what_it_can_make_room_for(platform, monkeypatch):
    memory = SimpleNamespace(total=8 << 30, available=1 << 30)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(resources, "sys", SimpleNamespace(platform=platform))
    assert resources.fits_in_memory(8 * 17_500**2)
    assert not resources.fits_in_memory(9 << 30)


def test_work_goes_on_when_no_thread_can_be_started(monkeypatch):
    def refuse(*_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(ThreadPoolExecutor, "submit", refuse)
    done = []
    parallel.parallel_tasks(done.append, 5, "test", threads=3)
    assert done == [0, 1, 2, 3, 4]


def test_threads_do_not_pile_up():
    before = threading.active_count()
    for _ in range(500):
        parallel.parallel_tasks(int, 4, "test", threads=3)
    assert threading.active_count() <= before + 2


def test_a_containers_limit_is_read(tmp_path):
    (tmp_path / "job").mkdir()
    (tmp_path / "listing").write_text("0::/job\n")
    files = {"memory.max": "1000", "memory.current": "400", "memory.stat": "inactive_file 50"}
    for name, text in files.items():
        (tmp_path / "job" / name).write_text(text)
    assert resources._container_room(str(tmp_path), str(tmp_path / "listing")) == [650]


LONG_JOBS = {
    "pdist": ((5000, 2500), lambda X: m.pdist(X, "minkowski", 1.5)),
    "single": ((100_000, 40), m.linkage),
    "ward": ((100_000, 40), lambda X: m.linkage(X, "ward")),
    "average": ((12_000, 2), lambda X: m.linkage(X, "average")),
    "order": ((5000, 2), lambda X: m.optimalleaforder(m.linkage(X, "ward"), m.pdist(X))),
    "kmeans": ((200_000, 20), lambda X: m.kmeans(X, len(X) // 200, MaxIter=1000)),
}


@pytest.mark.parametrize("name", LONG_JOBS)
def test_ctrl_c_stops_long_work_and_leaves_the_input_alone(name):
    shape, job = LONG_JOBS[name]
    rows = np.random.default_rng(0).random(shape)
    job(rows[: 3000 if shape[1] < 99 else 10])  # Compiles.
    before, sent = rows.copy(), []

    def interrupt():
        sent.append(time.clock_gettime(clock))
        _thread.interrupt_main()

    if not hasattr(time, "pthread_getcpuclockid"):
        pytest.skip("needs a thread's own clock")
    # This thread's own processor time, which a busy machine does not stretch.
    clock, timer = (
        time.pthread_getcpuclockid(threading.get_ident()),
        threading.Timer(0.4, interrupt),
    )
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        while True:
            job(rows)
    assert time.clock_gettime(clock) - sent[0] < 0.5
    assert_array_equal(rows, before)


@pytest.mark.parametrize(("terminal", "delay"), [(True, 0), (True, 99), (False, 0)])
def test_a_bar_shows_only_on_a_terminal_and_after_the_delay(
    terminal,
    delay,
    monkeypatch,
):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "DELAY", delay)
    m.pdist(X)
    assert ("distances" in screen.getvalue()) == (terminal and not delay)
