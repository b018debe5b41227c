"""File names and folders."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable
from fnmatch import fnmatch
from typing import Any

from matclust.mscript.errors import ScriptError
from matclust.mscript.library.paths import (
    if_permitted,
    in_any_case,
    is_absolute,
    local_path,
    locate,
    with_slashes,
)
from matclust.mscript.session import Session
from matclust.mscript.values import (
    Cell,
    Strings,
    StructArray,
    Value,
    cell,
    is_text,
    objects,
    strings,
    to_text,
    to_texts,
)


def fullfile(*parts: Value) -> Value:
    lists = [to_texts(part) for part in parts]
    rows = [[texts[k % len(texts)] for texts in lists] for k in range(max(map(len, lists)))]
    paths = [
        re.sub(r"(?<=.)/+", "/", "/".join(filter(None, row)).replace(os.sep, "/")).replace(
            "/", os.sep
        )
        for row in rows
    ]
    shape = next((part.data.shape for part in parts if not is_text(part)), (1, 1))
    kinds = set(map(type, parts))
    return (
        strings(paths, shape)
        if Strings in kinds
        else cell(paths, shape)
        if Cell in kinds
        else paths[0]
    )


def fileparts(name: Value) -> tuple[Value, ...]:
    text = to_text(name)
    cut = max(text.rfind("/"), text.rfind("\\"))
    stem, dot, suffix = text[cut + 1 :].rpartition(".")
    parts = (
        text[: max(cut, 1) if cut >= 0 else 0],
        *((stem, dot + suffix) if dot else (suffix, "")),
    )
    return tuple(strings([part]) for part in parts) if type(name) is Strings else parts


def cd(name: Value = None, *, nargout: int, session: Session) -> Value:
    before = str(session.folder)
    if name is None:
        return before
    folder = in_any_case(local_path(session.folder, with_slashes(name)))
    if folder and folder.is_dir():
        session.folder = folder.resolve()
    elif is_absolute(with_slashes(name)):
        session.notice(
            f"There is no folder {to_text(name)}, so the current folder stays {before}.",
            f"找不到文件夹 {to_text(name)}，当前文件夹仍为 {before}。",
        )
    else:
        raise ScriptError(
            "MATLAB:cd:NonExistentFolder",
            f"There is no folder '{to_text(name)}'.",
            f"找不到文件夹 '{to_text(name)}'。",
        )
    return before if nargout else None


def mkdir(*names: Value, nargout: int, session: Session) -> Value:
    name = to_text(fullfile(*names))
    path = local_path(session.folder, with_slashes(name))
    if not path.is_dir():
        if_permitted(session, path, name).mkdir(parents=True)
    return (True, "", "") if nargout else None


def dir_(pattern: Value = ".", *, nargout: int, session: Session) -> Value:
    path = local_path(session.folder, with_slashes(pattern))
    folder, wanted = (path, "*") if path.is_dir() else (path.parent, path.name)
    names = [".", "..", *os.listdir(folder)] if folder.is_dir() else []
    names = sorted(name for name in names if fnmatch(name, wanted.replace("[", "[[]")))
    if not nargout:
        session.write("".join(f"{name}\n" for name in names))
        return None
    from matclust.mscript.library.dates import datestr

    records = []
    for name in names:
        status, is_folder = (folder / name).lstat(), (folder / name).is_dir()
        day = 719529 + (status.st_mtime + time.localtime(status.st_mtime).tm_gmtoff) / 86400
        size = 0.0 if is_folder else float(status.st_size)
        records.append((name, str(folder.resolve()), datestr(day), size, is_folder, day))
    fields = ("name", "folder", "date", "bytes", "isdir", "datenum")
    return StructArray(
        objects((dict(zip(fields, r, strict=True)) for r in records), (-1, 1)), fields
    )


def isfolder(name: Value, *, session: Session) -> bool:
    return local_path(session.folder, with_slashes(name)).is_dir()


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "pwd": lambda *, session: str(session.folder),
    "filesep": lambda: os.sep,
    "pathsep": lambda: os.pathsep,
    "isdir": isfolder,
    "isfile": lambda name, *, session: locate(session, name) is not None,
    "which": lambda name, *, session: str(locate(session, name, (".m",)) or ""),
}
