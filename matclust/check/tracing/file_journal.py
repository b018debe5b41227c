"""Undoes what a run writes, so that checking leaves the user's files as they were."""

from __future__ import annotations

import filecmp
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Libraries keep compiled code and font lists in these, which are worth keeping.
_CACHES = {"__pycache__", ".cache", "Cache", "Caches", ".matplotlib"}


class Journal:
    """Each path that was about to change, with a copy of the file, or None if it was new."""

    def __init__(self, store: Path) -> None:
        self.store = store
        self.files: dict[Path, Path | None] = {}
        self.start = Path.cwd().resolve()

    def keep(self, name: Any) -> None:
        """Remember a path as it is now, unless it has been remembered already."""
        if isinstance(name, int):
            return
        path = Path(os.fsdecode(name)).resolve()
        is_cache = any(
            folder.name in _CACHES and not self.start.is_relative_to(folder)
            for folder in path.parents
        )
        if path in self.files or path.is_relative_to(self.store) or is_cache:
            return
        if path.is_file():
            self.files[path] = Path(shutil.copy2(path, self.store / str(len(self.files))))
        elif not path.exists():
            self.files[path] = None

    def undo(self) -> None:
        """Remove what is new, then put back what was there."""
        for path, copy in reversed(self.files.items()):
            if copy is None and path.is_file():
                path.unlink()
            elif copy is None and path.is_dir() and not any(path.iterdir()):
                path.rmdir()
        for path, copy in self.files.items():
            if copy is not None and not _is_unchanged(path, copy):
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(copy, path)


def _is_unchanged(path: Path, copy: Path) -> bool:
    return path.is_file() and filecmp.cmp(path, copy, shallow=False)


_open_journals: list[Journal] = []


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if not _open_journals:
        return
    if (event == "open" and args[2] & _WRITING) or event in ("os.mkdir", "os.remove"):
        _open_journals[-1].keep(args[0])
    elif event == "shutil.rmtree":  # It removes files by names that are relative to their folders.
        for path in Path(os.fsdecode(args[0])).rglob("*"):
            _open_journals[-1].keep(path)
    elif event == "os.rename":
        _open_journals[-1].keep(args[0])
        _open_journals[-1].keep(args[1])


@cache
def _listen() -> None:
    sys.addaudithook(_audit)  # A hook cannot be removed, so there is one for the process.


@contextmanager
def undoing_writes() -> Iterator[Journal]:
    """Let the block write files as usual, and restore them all when it ends."""
    _listen()
    with tempfile.TemporaryDirectory(prefix="matclust-") as store:
        journal = Journal(Path(store).resolve())
        _open_journals.append(journal)
        try:
            yield journal
        finally:
            _open_journals.pop()
            journal.undo()
