import json

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from matclust.cli.main import main
from matclust.datasets import BEER_FILE


@pytest.mark.parametrize("options", [[], ["--raw", "-k", "2", "--columns", "3-5"]])
def test_parquet_gives_what_the_same_csv_gives(options, tmp_path, capsys):
    table = pd.read_csv(BEER_FILE).rename_axis("id").reset_index()
    table.loc[4, "sodium"] = None
    table.to_csv(tmp_path / "t.csv", index=False)
    table.to_parquet(tmp_path / "t.parquet")
    results = []
    for name in ("t.csv", "t.parquet"):
        out = ["--out", str(tmp_path / "out")] * (name == "t.parquet")
        assert main(["kmeans", str(tmp_path / name), "--json", *options, *out]) == 0
        results.append(json.loads(capsys.readouterr().out))
    for key in ("names", "variables", "k", "labels", "sizes", "left_out"):
        assert results[0][key] == results[1][key]
    assert_allclose(results[0]["C"], results[1]["C"])
    written = pd.read_parquet(tmp_path / "out" / "labels.parquet")["cluster"]
    assert written.fillna(0).tolist() == [label or 0 for label in results[0]["labels"]]


@pytest.mark.parametrize("content", [None, b"", b"a,b\n1,2\n"])
def test_a_bad_file_gets_one_line(content, tmp_path, capsys):
    if content is not None:
        (tmp_path / "t.parquet").write_bytes(content)
    assert main(["kmeans", str(tmp_path / "t.parquet")]) == 2
    assert capsys.readouterr().err.count("\n") == 1
