"""The options that choose the data."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from matclust import linkage, zscore
from matclust.datasets import BEER_FILE, beers
from tests.cli.running import blobs, printed, refusal, result, table

NAMES, VARIABLES, BEERS = beers()
ROWS = [[name, *row] for name, row in zip(NAMES, BEERS.tolist(), strict=True)]


def tree(X):
    return linkage(zscore(X), "ward").tolist()


def test_exclude():
    found = result("hier", BEER_FILE, "--exclude", "COST", "--exclude", "2")
    assert (found["Z"], found["names"]) == (tree(BEERS[:, 1:3]), NAMES)
    assert found["left_out"] == {"calories": "excluded", "cost": "excluded"}
    both = result("hier", BEER_FILE, "--columns", "2-4", "--exclude", "3")
    assert both["variables"] == ["calories", "alcohol"]


def test_dropped_rows_take_no_part_even_with_a_stray_word(tmp_path):
    file = table(tmp_path / "a.csv", ["name", *VARIABLES], [*ROWS, ["北 京", 1, "lots", 2, 3]])
    found = result("hier", file, "--drop-rows", "北京，coors light,1")
    assert (found["dropped"], found["skipped"]) == ([1, 12, 21], [])
    assert found["Z"] == tree(np.delete(BEERS, [0, 11], axis=0))
    assert [row for row, label in enumerate(found["labels"], 1) if not label] == [1, 12, 21]
    assert "Did you mean 'Kirin'" in refusal("hier", file, "--drop-rows", "Kiri")


def test_keep_rows_names_the_only_rows_or_takes_back_a_total(tmp_path):
    total = BEERS.sum(axis=0).round(2)
    file = table(tmp_path / "a.csv", ["name", *VARIABLES], [*ROWS, ["Total", *total]])
    assert result("hier", file)["Z"] == tree(BEERS)
    assert result("hier", file, "--keep-rows", "Budweiser:Heineken")["Z"] == tree(BEERS[:5])
    assert result("hier", file, "--keep-rows", "total")["Z"] == tree(np.vstack([BEERS, total]))
    some = result("hier", file, "--keep-rows", "1-3,Total")
    assert some["Z"] == tree(np.vstack([BEERS[:3], total]))


def test_transpose_gives_what_the_upright_table_does(tmp_path):
    kinds = ["light" if "Light" in name else "full" for name in NAMES]
    rows = [*zip(VARIABLES, *BEERS.tolist(), strict=True), ["kind", *kinds]]
    file = table(tmp_path / "a.csv", ["measure", *NAMES], rows)
    found = result("hier", file, "--transpose", "--groups", "kind")
    assert (found["Z"], found["names"], found["variables"]) == (tree(BEERS), NAMES, VARIABLES)
    assert found["groups"] == ["full", "light"]


def test_minmax():
    scaled = (BEERS - BEERS.min(axis=0)) / np.ptp(BEERS, axis=0)
    found = result("hier", BEER_FILE, "--scale", "minmax")
    assert np.array(found["Z"]) == pytest.approx(linkage(scaled, "ward"))


@pytest.mark.parametrize(("fill", "average"), [("mean", np.mean), ("median", np.median)])
def test_fill(tmp_path, fill, average):
    rows, X = [list(row) for row in ROWS], BEERS.copy()
    rows[0][2], X[0, 1] = "", average(BEERS[1:, 1])
    file = table(tmp_path / "a.csv", ["name", *VARIABLES], [*rows, ["blank", "", "", "", ""]])
    found = result("hier", file, "--fill", fill)
    assert found["Z"] == tree(X) and None not in found["labels"][:20]
    assert f"{fill}, 1 missing value: sodium (1)" in printed("hier", file, "--fill", fill)


def test_spss_labels_are_titles_and_name_their_columns(tmp_path):
    frame = pd.DataFrame(BEERS, columns=["v1", "v2", "v3", "v4"])
    pyreadstat.write_sav(frame, file := tmp_path / "a.sav", column_labels=[*VARIABLES[:3], None])
    found = result("hier", file, "--exclude", "sodium")
    assert (found["variables"], found["titles"]) == (
        ["v1", "v3", "v4"],
        ["calories", "alcohol", "v4"],
    )
    assert "calories" in " ".join(found["profiles"])


def test_known_groups(tmp_path):
    X, groups = blobs(30)
    known = (10 + groups).tolist()
    known[0], known[1] = 12, ""
    file = table(tmp_path / "a.csv", ["kind", *"xyz"], zip(known, *X.T.tolist(), strict=True))
    found = result("kmeans", file, "--groups", "kind")
    assert (found["variables"], found["groups"]) == (list("xyz"), ["10", "11", "12"])
    order = [label - 1 for label in found["labels"][:3]]
    assert np.array(found["cross_table"])[:, order].tolist() == [[9, 0, 0], [0, 9, 0], [1, 0, 10]]
    # Of 406 pairs, 117 are together on both sides, 127 in the groups and 126 in the clusters.
    chance = 127 * 126 / 406
    assert found["adjusted_rand"] == pytest.approx((117 - chance) / (126.5 - chance))
    assert "adjusted Rand index is 0.891" in printed("kmeans", file, "--groups", "kind")
    assert "20 different values" in refusal("hier", BEER_FILE, "--groups", "name")
