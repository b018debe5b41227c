"""The folders that are searched for functions and data."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from matclust.mscript.session import Session
from matclust.mscript.values import Value, to_text


def _folders(args: Sequence[Value], session: Session) -> list[Path]:
    names = [name for text in map(to_text, args) for name in re.split(f"[;{os.pathsep}]", text)]
    return [
        (session.folder / name.replace("\\", "/")).resolve()
        for name in names
        if name and not name.startswith("-")
    ]


def addpath(*args: Value, session: Session) -> None:
    """Add folders to those searched for functions and data."""
    folders = _folders(args, session)
    for folder in folders:
        if not folder.is_dir():
            session.warn(
                "MATLAB:mpath:nameNonexistentOrNotADirectory",
                f"There is no folder {folder}.",
                f"文件夹 {folder} 不存在。",
            )
    at = len(session.search_path) if "-end" in map(to_text, args) else 0
    session.search_path[at:at] = filter(Path.is_dir, folders)
    session.search_path[:] = dict.fromkeys(session.search_path)
    session.forget_functions()


def rmpath(*args: Value, session: Session) -> None:
    """Remove folders from the search path."""
    removed = _folders(args, session)
    session.search_path[:] = [folder for folder in session.search_path if folder not in removed]
    session.forget_functions()


def genpath(folder: Value, *, session: Session) -> str:
    """A folder and those under it, as one text for `addpath`."""
    found = []
    for path, children, _ in os.walk(session.folder / to_text(folder).replace("\\", "/")):
        children[:] = sorted(x for x in children if x != "private" and x[0] not in "@+.")
        found.append(path + os.pathsep)
    return "".join(found)


def path(*args: Value, session: Session) -> str | None:
    """The search path, as one text; or set it, as in ``path(path, folder)``."""
    if not args:
        return os.pathsep.join(map(str, session.search_path))
    addpath(*args, session=session)
    return None
