"""The output folder: all of a run's files or none, and never over anyone else's."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from matclust.errors import InputError

# Holds the digest of each file that the last run wrote. A file edited since is the user's.
RECORD = ".matclust-files.json"
# A run's scratch folders. Those of version 0.1 have no process number.
_SCRATCH = re.compile(r"\.matclust-(?:(?P<pid>\d+)-)?[a-z0-9_]{8}(?:-old|-new)?")
_ELSEWHERE = "Move it, or give --out another folder."


@contextmanager
def output_folder(path: str, names: Sequence[str], source: str) -> Iterator[Path]:
    """A scratch folder to write `names` in. If all goes well they replace the last run's files.

    A name that is taken is refused on entry, before any work is done. `source` is the input.
    """
    folder = Path(path).expanduser()
    try:
        with ExitStack() as undo:
            _clear_killed_runs(folder)
            _replaceable(folder, names, source)
            for parent in reversed([folder, *folder.parents]):
                if not parent.exists():
                    undo.callback(_remove_if_empty, parent)
                    parent.mkdir()
            stem = f".matclust-{os.getpid()}-{os.urandom(4).hex()}"
            old, new = folder / f"{stem}-old", folder / f"{stem}-new"
            for scratch in (old, new):
                undo.callback(shutil.rmtree, scratch, ignore_errors=True)
                scratch.mkdir()
            yield new
            digests = {file.name: _digest(file) for file in new.iterdir()}
            _write_record(new, digests)
            # Both records stay in the scratch folders until the last move, in case of a kill.
            replaced = _replaceable(folder, list(digests), source)
            _move_all(
                [(folder / name, old / name) for name in replaced]
                + [(new / name, folder / name) for name in (*digests, RECORD)]
            )
    except InputError as error:
        if error.identifier != "matclust:CannotWrite" or ".matclust-" not in str(error):
            raise
        # The writer named a file in the scratch folder, which is gone.
        message = re.sub(rf"{_SCRATCH.pattern}[/\\]", "", str(error))
        raise InputError(error.identifier, message) from None
    except OSError as error:
        cause = error.strerror or str(error)
        if isinstance(error, PermissionError):
            cause = "it is read-only, or one of its files is open in a program such as Excel"
        raise InputError("matclust:CannotWrite", f"{path} cannot be written: {cause}.") from None


def _clear_killed_runs(folder: Path) -> None:
    """Delete the scratch folders of dead runs. Files that they had put in place stay ours."""
    for scratch in folder.glob(".matclust-*"):
        named = _SCRATCH.fullmatch(scratch.name)
        if not named or scratch.is_symlink() or not scratch.is_dir() or _is_running(named["pid"]):
            continue
        placed = {
            file.name: digest
            for name, digest in _read_record(scratch / RECORD).items()
            if (file := folder / name).name == name and file.exists() and _digest(file) == digest
        }
        if placed:
            _write_record(folder, _read_record(folder / RECORD) | placed)
        shutil.rmtree(scratch, ignore_errors=True)


def _is_running(pid: str | None) -> bool:
    import psutil

    try:
        return pid is not None and psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)


def _write_record(folder: Path, digests: dict[str, str]) -> None:
    (folder / RECORD).write_text(json.dumps(digests, indent=1), encoding="utf-8")


def _replaceable(folder: Path, names: Sequence[str], source: str) -> list[str]:
    """What the last run left in `folder`, untouched. Anything else in the way is an error."""
    if not folder.is_dir():
        if os.path.lexists(folder):
            raise InputError("matclust:CannotWrite", f"--out takes a folder; {folder} is a file.")
        return []
    record = _read_record(folder / RECORD)
    read = Path(source).resolve()
    ours = [RECORD] if record else []
    for file in folder.iterdir():
        wanted = file.name.casefold() in (*names, RECORD) and file.name not in ours
        if not wanted and file.name not in record:
            continue
        if file.exists() and any(map(file.samefile, filter(Path.exists, (read, *read.parents)))):
            cause = "is the input"
        elif file.name not in record or file.is_symlink():
            cause = "was not written by matclust"
        elif record[file.name] != _digest(file):
            cause = "has been changed since matclust wrote it"
        else:
            ours.append(file.name)
            continue
        if wanted:
            raise InputError(
                "matclust:WouldReplace", f"{file} {cause}, so it is not replaced. {_ELSEWHERE}"
            )
    return ours


def _read_record(file: Path) -> dict[str, str]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _digest(path: Path) -> str:
    """The digest of a file, or of a folder's names and contents."""
    if path.is_dir():
        listing = [(child.name, _digest(child)) for child in sorted(path.iterdir())]
        return hashlib.sha256(ascii(listing).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Make every move, or after a failure take back those that were made."""
    with ExitStack() as undo:
        for origin, target in moves:
            undo.callback(_move_back, origin, target)
            os.rename(origin, target)
        undo.pop_all()


def _move_back(origin: Path, target: Path) -> None:
    if not os.path.lexists(origin):
        os.rename(target, origin)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
