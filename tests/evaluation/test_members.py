import io

import numpy as np
import pandas as pd
import pytest

from matclust import InputError, members


def test_the_result_maps_labels_to_members(capsys):
    assert members(np.array([2.0, np.nan, 1, 2])) == {1: [3], 2: [1, 4]}
    names = pd.Series(["a", "b", "c"], index=[7, 8, 9])
    assert members(["y", "x", "y"], names) == {"y": ["a", "c"], "x": ["b"]}
    assert not capsys.readouterr().out


def test_many_clusters():
    T = np.random.default_rng(0).integers(1, 400, 2000)
    assert members(T) == {k: (np.flatnonzero(k == T) + 1).tolist() for k in np.unique(T)}


def test_chinese(capsys):
    members([1, np.nan, 1, 2], ["北京", "西藏", "上海", "天津"], lang="zh")
    assert capsys.readouterr().out.splitlines() == [
        "第 1 类（2 个）：北京、上海",
        "第 2 类（1 个）：天津",
        "未分类（1 个）：西藏",
    ]


def test_a_solution_in_each_column(capsys):
    T = np.array([[1, 1], [1, 3], [2, 2]])
    assert members(T) == [{1: [1, 2], 2: [3]}, {1: [1], 2: [3], 3: [2]}]
    members(T, "Language", "en")
    assert capsys.readouterr().out.startswith("k = 2\n  Cluster 1 (2): 1, 2\n  Cluster 2 (1): 3\nk")


def test_names_must_fit():
    with pytest.raises(InputError, match="names must have one entry for each of the 3"):
        members([1, 2, 1], ["a", "b"])


def test_names_that_the_console_cannot_encode_are_still_listed(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="gbk")
    monkeypatch.setattr("sys.stdout", console)
    members([1, 2], ["Löwenbräu", "青岛"])
    console.seek(0)
    assert console.read() == "Cluster 1 (1): L\\xf6wenbr\\xe4u\nCluster 2 (1): 青岛\n"
