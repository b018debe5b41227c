"""A signal, a full disk or a memory cap: one line, status 2, and nothing left behind."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from matclust import load
from matclust.cli.folder import RECORD
from matclust.datasets import BEER_FILE, beers
from tests.cli.running import printed, result
from tests.cli.test_folder import contents, write

linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's signals and limits")


def command(before, *argv):
    script = f"import os, sys\nfrom matclust.cli.main import main\n{before}\nsys.exit(main())"
    return subprocess.run([sys.executable, "-c", script, *map(str, argv)], capture_output=True)


def assert_refused(done, words):
    assert done.returncode == 2 and done.stderr.count(b"\n") == 1, done.stderr
    assert words in done.stderr.decode() and b".matclust-" not in done.stderr


@linux
def test_sigterm_while_writing(tmp_path):
    before = """from matclust.report.writers import bundle
def write(result, say, folder):
    (folder / 'clusters.csv').write_text('private')
    os.kill(os.getpid(), 15)
bundle.write_bundle = write"""
    assert_refused(command(before, "hier", BEER_FILE, "--out", tmp_path / "out"), "SIGTERM")
    assert not list(tmp_path.iterdir())


@linux
@pytest.mark.parametrize("renames", range(7))
def test_after_a_kill_at_any_step_the_next_run_clears_up(tmp_path, renames):
    write(tmp_path, "old")
    script = f"""import os, sys
from matclust import load
from matclust.cli.folder import output_folder
rename, calls = os.rename, iter(range(99))
def dying(*paths):
    if next(calls) == {renames}:
        os.kill(os.getpid(), 9)
    rename(*paths)
os.rename = dying
with output_folder(sys.argv[1], ['a.csv', 'b.png'], 'in') as new:
    (new / 'a.csv').write_text('killed'), (new / 'b.png').write_text('killed')
    os.kill(os.getpid(), 9 * ({renames} == 6))"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == -9
    write(tmp_path)
    assert contents(tmp_path) == {"a.csv": "new", "b.png": "new"}


@linux
def test_a_full_disk(tmp_path):
    printed("hier", BEER_FILE, "--out", tmp_path)
    before = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))"
    assert_refused(command(limit, "hier", BEER_FILE, "--out", tmp_path), "cannot be written")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == before


@linux
def test_a_full_disk_behind_the_terminal():
    before = "os.dup2(os.open('/dev/full', os.O_WRONLY), 1)"
    assert_refused(command(before, "hier", BEER_FILE), "No space left")


@linux
def test_a_memory_cap():
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (150 << 20, 150 << 20))"
    assert_refused(command(limit, "kmeans", BEER_FILE), "ulimit -v")


def test_a_folder_of_version_0_1_opens_and_is_replaced_cleanly(tmp_path):
    """That version wrote it, by `matclust kmeans beer.csv -k 2 --out DIR`."""
    shutil.unpack_archive(Path(__file__).with_name("folder-0.1.zip"), tmp_path)
    saved = load(tmp_path / "result.mat")
    assert (saved.data.tolist(), list(saved.names)) == (beers()[2].tolist(), beers()[0])
    for name in ("clusters.csv", "clusters.xlsx"):
        assert result("kmeans", tmp_path / name, "-k", 2)["labels"] == saved.idx.ravel().tolist()
    (killed := tmp_path / ".matclust-k3_x9q0z-new").mkdir()  # What its killed runs left.
    (killed / "clusters.csv").write_text("private")
    written = result("hier", BEER_FILE, "--out", tmp_path)["files"]
    assert {file.name for file in tmp_path.iterdir()} == {*written, RECORD}
    assert "Z" in load(tmp_path / "result.mat")
