"""Two worker processes, on loopback."""

import os

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import psutil
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.cluster import loopback_cluster
from matclust import kmeans, rng, zscore
from matclust._runtime.dask_blocks import kept_evenly
from matclust.cli.main import main
from matclust.partition._kmeans import dask_kmeans as tall_kmeans
from matclust.partition._kmeans.dask_rows import TallRows

X = np.random.default_rng(1).normal(size=(400, 3))
tall = da.from_array(X, ((150, 0, 3, 97, 150), 3))


@pytest.fixture(scope="module")
def client():
    with loopback_cluster(2) as active:
        yield active


@pytest.fixture(params=["kept in memory", "read at each pass"])
def either_way(request, client, monkeypatch):
    monkeypatch.setattr(tall_kmeans, "is_worth_keeping", lambda _: "kept" in request.param)


def assert_in_memory_result(**options):
    rng(5)
    idx, C, sumd, D = kmeans(zscore(tall), 4, **options)
    rng(5)
    expected = kmeans(zscore(X), 4, nargout=4, **options)
    assert_array_equal(idx.compute(), expected[0])
    for ours, theirs in zip((C, sumd, D.compute()), expected[1:], strict=True):
        assert_allclose(ours, theirs, atol=1e-10)


def test_uneven_and_empty_chunks(either_way):
    assert_in_memory_result(Replicates=2, Distance="cosine")


@pytest.mark.parametrize("form", [tall, dd.from_array(X, 90)])
def test_lazy_results_keep_persisted_input_alive(either_way, form):
    Z = zscore(form.persist())
    _, _, _, D = kmeans(form.persist(), 2, Start=X[:2])
    assert_allclose(Z.compute(), zscore(X))
    assert_allclose(D.compute(), kmeans(X, 2, Start=X[:2], nargout=4)[3])


def test_blocks_that_sit_on_one_worker_are_spread(client):
    first, second = client.nthreads()
    lopsided = client.persist(da.from_array(X + 1, (200, 3)) + 1, workers=first)
    blocks = [block.rows for block in kept_evenly(lopsided)]
    assert_array_equal(np.vstack(client.compute(blocks, sync=True)), X + 1 + 1)
    assert [list(homes) for homes in client.who_has(blocks[1]).values()] == [[second]]


def test_the_command_line_on_a_named_scheduler(client, tmp_path, capsys):
    dd.from_array(X, 150, columns=["a", "b", "c"]).to_parquet(tmp_path / "rows")
    options = ["-k", "3", "--replicates", "1", "--scheduler", client.scheduler.address]
    assert main(["kmeans", str(tmp_path / "rows"), *options, "--out", str(tmp_path / "out")]) == 0
    labels = pd.read_parquet(tmp_path / "out" / "labels.parquet")["cluster"]
    assert_array_equal(labels, kmeans(zscore(X), 3))
    assert "400 rows" in capsys.readouterr().out


def test_a_worker_killed_in_mid_run_changes_nothing(either_way, client, monkeypatch):
    client.wait_for_workers(2)
    assign, calls = TallRows.assign, []

    def assign_after_a_kill(*args, **keywords):
        calls.append(1)
        if len(calls) == 4:
            held = client.has_what()
            victim = max(held, key=lambda worker: len(held[worker]))
            psutil.Process(client.run(os.getpid)[victim]).kill()
        return assign(*args, **keywords)

    monkeypatch.setattr(TallRows, "assign", assign_after_a_kill)
    assert_in_memory_result()
    assert len(calls) > 4
