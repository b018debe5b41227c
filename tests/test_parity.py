import json

import pytest

from matlab_parity.__main__ import main
from matlab_parity.runner import CASES, load_cases


@pytest.mark.parametrize("case", load_cases(), ids=lambda case: case.id)
def test_stored_output(case):
    differences = case.differences()
    if case.known_mismatch:
        assert differences
        pytest.xfail(case.known_mismatch)
    assert differences == []


@pytest.mark.parametrize("folder", ["parity/outside", "parity/family/outside"])
def test_stored_outputs_on_other_projects_data(folder, outside):
    found = {case.id: case.differences() for case in load_cases(outside(folder))}
    assert found and {name: faults for name, faults in found.items() if faults} == {}


@pytest.mark.parametrize(("program", "status"), [("MATLAB", 1), ("Octave", 0)])
def test_a_changed_figure_is_reported_and_only_matlabs_count(program, status, tmp_path, capsys):
    case = json.loads((CASES / "cophenet-five-points-cityblock-average.json").read_text("utf-8"))
    case["source"]["program"] = program
    case["expect"][0]["value"] += 1e-6
    (tmp_path / "case.json").write_text(json.dumps(case))
    assert main([str(tmp_path)]) == status
    printed = capsys.readouterr().out
    assert f"Differs from {program}" in printed and f"0 of {status} MATLAB cases" in printed
