import shutil
import subprocess

import pytest

from matlab_parity.__main__ import main
from matlab_parity.runner import HOME, load_cases


@pytest.mark.skipif(not shutil.which("octave"), reason="GNU Octave is not installed")
def test_octave_records_cases_that_replay_and_do_not_count(tmp_path, capsys):
    script = "record('new', 'pdist-infinite|ties-single-line-9|cutoff-distance-small|empty-drop')"
    command = ["octave", "--norc", "--no-gui", "--path", str(HOME), "--eval", script]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    if "package statistics is not installed" in run.stderr:
        pytest.skip("Octave's statistics package is not installed")
    assert "wrote 4 of 4 cases" in run.stdout, run.stderr
    cases = {case.id: case for case in load_cases(tmp_path / "new")}
    assert {case.program for case in cases.values()} == {"Octave"}
    assert cases["pdist-infinite"].differences() == []
    assert main([str(tmp_path / "new")]) == 0
    printed = capsys.readouterr().out
    assert "0 of 0 MATLAB cases" in printed and "could not be replayed" not in printed
