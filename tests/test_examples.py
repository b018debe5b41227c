import json
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot

import matclust
from matclust.mscript import run

FOLDER = Path(__file__).parents[1] / "examples"

# A line that each script prints, known from the course or from a definition.
FACTS = {
    "clustering_variables": "(2): calories, alcohol",
    "choosing": "6 methods on 4 tables",
    "density": "2 clusters",
    "fuzzy_c_means": "7 irises have no membership of 0.6",
    "k_medoids": "The medoids are rows 27 and 33",
    "mixtures": "BIC is lowest with 2 components",
    "neighbours": "versicolor        8",
    "projections": "explain 95.8% of the variance",
    "describing": "correlate by 0.96",
    "two_way": "The samples run G H D C A E B F",
    "sampling": "Rows 34, 33, 8, 51 and 17",
    "spectral": "2 eigenvalues are near 0",
    "subtractive": "4 centres",
    "distances": "seuclid    0.7016",
    "heat_map": "The pattern changes 3 times",
    "irises": "25 setosa are together",
    "provinces": "划分成5类的结果如下",
    "scores": "28 scores",
    "hierarchical": "clusterdata agrees: 1",
    "how_many_clusters": "silhouette       4",
    "k_means": "With Miller Lite: 9 10 12 16 19 20",
    "linkage_methods": "The rises add up to 76.0000",
    "more_distances": "KL 0.5108 one way and 0.3681 the other",
    "spss_hierarchical": "Cluster 4 (2): Pabst Extra Light, Olympia Gold Light",
    "spss_k_means": "Converged at iteration 2.",
}


@pytest.fixture(autouse=True)
def offstage(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pyplot, "show", lambda: pyplot.gcf().canvas.draw())


@pytest.mark.parametrize("script", sorted(FOLDER.glob("*.py")), ids=lambda path: path.stem)
def test_a_script_runs(script, capsys):
    runpy.run_path(str(script))
    assert FACTS[script.stem] in capsys.readouterr().out
    assert f"({script.name})" in (FOLDER / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("twin", sorted(FOLDER.glob("*.m")), ids=lambda path: path.stem)
def test_a_twin_makes_the_same_calls(twin):
    def calls(path):
        names = re.findall(r"(\w+)\(", path.read_text(encoding="utf-8"))
        return [name for name in names if name in set(matclust.__all__) - {"readtable", "members"}]

    assert calls(twin) == calls(twin.with_suffix(".py"))


def test_the_notebook_shows_what_it_says():
    space = {}
    for cell in json.loads((FOLDER / "beers.ipynb").read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), space)
    assert space["eva"].OptimalK == 4
    assert np.count_nonzero(matclust.crosstab(space["T"], space["idx"])) == 4
    assert space["quick"].counts.tolist() == [6, 14]


@pytest.mark.parametrize("twin", sorted(FOLDER.glob("*.m")), ids=lambda path: path.stem)
def test_a_twin_runs(twin, capsys, monkeypatch):
    monkeypatch.chdir(FOLDER)
    run(twin)
    assert " ".join(FACTS[twin.stem].split()) in " ".join(capsys.readouterr().out.split())
