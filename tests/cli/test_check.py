import json

import numpy as np
import pytest
from scipy import stats
from scipy.cluster import hierarchy
from scipy.io import savemat

import matclust as mc
from matclust.cli.main import main
from tests.check.scripts import saved, script

PORT = script()
X, S, Y, Z, T, C = (PORT[name] for name in "XSYZTC")
RENUMBERED = {
    "idx": 4 - PORT["idx"],
    "C": C[::-1],
    "sumd": PORT["sumd"][::-1],
    "D": PORT["D"][:, ::-1],
}


@pytest.fixture
def check(tmp_path, capsys):
    """Run the command on a workspace, and perhaps a port. Gives the status and the output."""

    def run(matlab, port=None, *flags):
        files = [tmp_path / "run.mat", tmp_path / "port.npz"][: 1 + (port is not None)]
        savemat(files[0], matlab)
        if port is not None:
            np.savez(files[1], **port)
        status, printed = main(["check", *map(str, files), *flags]), capsys.readouterr()
        return status, json.loads(printed.out) if flags else printed.out + printed.err

    return run


def test_a_line_for_each_variable(check):
    status, text = check(saved(PORT) | {"title": "beer"})
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert status == 0 and lines[-1] == "9 matching, 1 taken as input, 1 skipped."
    assert lines[:3] == ["X input data", "S match zscore(X)", "Y match pdist(S, 'cityblock')"]


def test_a_changed_value_is_placed(check):
    changed = Y.copy()
    changed[4] = np.nan
    status, report = check(saved(PORT | {"Y": changed}), None, "--json")
    assert (status, report["status"], report["earliest"]) == (1, 1, "Y")
    record = next(each for each in report["variables"] if each["name"] == "Y")
    assert (record["place"], record["matlab"], record["python"]) == ([5], "nan", Y[4])


SHUFFLED = {name: np.random.default_rng(0).permutation(PORT[name]) for name in "YT"}
STRANGE = mc.linkage(SHUFFLED["Y"])


@pytest.mark.parametrize(
    ("name", "variables"),
    [
        ("c", {"Z": Z, "Y": Y, "c": 0.512345}),
        ("W", {"W": X / X.sum(0), "Y": mc.pdist(X / X.sum(0))}),
        ("Y", {"Y": SHUFFLED["Y"], "Z": STRANGE}),
        ("Z", {"Y": Y, "Z": STRANGE, "T": mc.cluster(STRANGE, 3)}),
        ("T", {"T": SHUFFLED["T"], "s": mc.silhouette(S, SHUFFLED["T"])}),
        ("C", {"C": C + 3, "D": mc.pdist2(S, C + 3)}),
    ],
)
def test_an_unexplained_result_is_no_pass_even_if_later_steps_follow_it(check, name, variables):
    matlab = saved({"X": X, "S": S, "k": 3, "cutoff": 0.7} | variables)
    status, report = check(matlab, None, "--json")
    assert status == 3
    assert [each["name"] for each in report["variables"] if each["status"] == "unchecked"] == [name]
    assert check(matlab, None, "--json", "--skip", f"k, {name}")[0] == 0


def test_a_result_that_the_port_lacks_is_no_pass(check):
    matlab = saved({"X": X, "T": T, "k": 3}) | {"title": "beer"}
    assert check(matlab, {"X": X, "T": T})[0] == 0
    for port in ({"X": X}, {"X": X, "t": T}, {"X": X, "T": T.astype(str)}):
        assert check(matlab, port)[0] == 3


def test_nothing_to_check_is_not_a_pass(check):
    for port in (None, {"other": X}):
        status, text = check({"X": X, "title": "beer"}, port)
        assert status == 2 and "Nothing could be checked" in text


@pytest.mark.parametrize("content", [None, b"", b"not a workspace" * 20])
def test_an_unreadable_file(tmp_path, capsys, content):
    if content is not None:
        (tmp_path / "run.mat").write_bytes(content)
    assert main(["check", str(tmp_path / "run.mat")]) == 2
    assert "run.mat" in capsys.readouterr().err


def test_a_pickle_is_never_loaded(check, tmp_path):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "loaded").touch, ()

    status, _ = check({"X": X}, {"X": np.array([Marker()], object)})
    assert status == 2 and not (tmp_path / "loaded").exists()


@pytest.mark.parametrize(
    ("port", "name", "cause"),
    [
        ({}, "Y", "equal"),
        ({"S": S + 1e-15}, "S", "rounding"),
        ({"C": C.T}, "C", "transposed"),
        ({"T": T - 1}, "T", "zero-based"),
        ({"perm": PORT["perm"] - 1}, "perm", "zero-based"),
        ({"Z": mc.to_scipy(Z)}, "Z", "scipy-tree"),
        (RENUMBERED, "D", "relabelled"),
    ],
)
def test_conventions_pass(check, port, name, cause):
    status, report = check(saved(PORT), PORT | port, "--json")
    assert (status, report["earliest"]) == (0, None)
    assert {each["name"]: each["cause"] for each in report["variables"]}[name] == cause


@pytest.mark.parametrize(
    ("port", "name", "cause", "call"),
    [
        ({"S": stats.zscore(X), "Y": Y * 1.1}, "S", "divisor", "zscore(X, 1)"),
        ({"Y": Y**2, "Z": mc.linkage(Y**2)}, "Y", "squared", None),
        (script(metric="euclidean"), "Y", "different", "pdist(S)"),
        ({"Y": mc.pdist(X, "cityblock")}, "Y", "different", "pdist(X, 'cityblock')"),
        ({"Z": hierarchy.linkage(Y)}, "Z", "different", "linkage(Y, 'single')"),
        ({"T": mc.cluster(Z, 5) - 1}, "T", "different", "cluster(Z, 'maxclust', 5)"),
        (script(X[::-1]), "X", "different", None),
        ({"X": X - 1}, "X", "different", None),
        ({"perm": PORT["perm"][::-1]}, "perm", "different", None),
        (RENUMBERED | {"C": C}, "C", "different", None),
        ({"C": C[::-1]}, "C", "different", None),
        ({"D": PORT["D"] ** 0.5}, "D", "squared", "pdist2(S, C)"),
    ],
)
def test_the_earliest_slip_is_named(check, port, name, cause, call):
    status, report = check(dict(reversed(saved(PORT).items())), PORT | port, "--json")
    record = next(each for each in report["variables"] if each["name"] == name)
    assert (status, report["earliest"], record["cause"]) == (1, name, cause)
    assert record["note"] == (call and f"The port's value is that of {call}.")


def test_a_tie_in_the_port(check):
    ratings = np.random.default_rng(0).integers(1, 6, (40, 3))
    matlab = saved({"X": ratings, "Z": mc.linkage(ratings, "average")})
    status, text = check(matlab, {"X": ratings, "Z": hierarchy.linkage(ratings, "average")})
    assert status == 1 and "The trees part at row" in text and "differs is Z." in text


def test_names_from_a_file_cannot_drive_the_terminal(check):
    status, text = check({"X": X}, {"X": X, "a\x1b[2J": X})
    assert status == 3 and "\x1b" not in text
