"""File names and folders. Every file that a script reads or writes is found here."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

from matclust.mscript.errors import ScriptError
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

if TYPE_CHECKING:
    from matclust.mscript.session import Session

SIDE_FOLDER = "matclust-written"
_PROGRAMS = frozenset(
    """app appimage applescript bash bat cfg class cmd com command cpl csh
        desktop dll dylib egg exe fish hta ini ipy ipynb jar js jse ksh lnk m
        mjs mk mlx msc msi nbc nbi p php pickle pif pkl pl ps1 psm1 pth py pyc
        pyd pyi pyo pyw pyx pyz r rb reg scf scpt scr service sh so toml url vb
        vbe vbs whl wsf wsh zsh""".split()
)
_PROGRAM_NAMES = ("makefile", "gnumakefile", "dockerfile", "authorized_keys", "__pycache__")


class Written:
    """What a run has written."""

    def __init__(self, session: Session) -> None:
        self.moved: dict[str, Path] = {}  # By the name that the script used.
        self.unflushed: dict[Path, Callable[[], None]] = {}


def _spelled(name: Value) -> str:
    """Scripts written on Windows part folders with backslashes."""
    return to_text(name).replace("\\", "/")


def _is_absolute(name: str) -> bool:
    return name.startswith(("/", "~/")) or bool(PureWindowsPath(name).drive)


def _local(folder: Path, name: str) -> Path:
    if name.startswith("//"):
        return folder / "no-network" / name.lstrip("/")  # On Windows this would reach a server.
    return folder / os.path.expanduser(name)


def _in_any_case(path: Path) -> Path | None:
    """The file that Windows and macOS would open, where letter case does not count."""
    if path.exists():
        return path
    folder = _in_any_case(path.parent) if path.parent != path else None
    if folder is None or not folder.is_dir():
        return None
    found = [name for name in os.listdir(folder) if name.casefold() == path.name.casefold()]
    return (
        folder / path.name if path.name == ".." else folder / found[0] if len(found) == 1 else None
    )


def locate(session: Session | None, name: Value, suffixes: Sequence[str] = ()) -> Path | None:
    """The file that a name means, perhaps with one of `suffixes` added, or None."""
    text = _spelled(name)
    names = [text] if Path(text).suffix else [*(text + suffix for suffix in suffixes), text]
    names += [text + suffix for suffix in suffixes if Path(text).suffix]
    folders = [session.folder, *session.search_path] if session else [Path.cwd()]
    written = session.state(Written) if session else None

    def first(names: Sequence[str], folders: Sequence[Path]) -> Path | None:
        for path in (_local(folder, name) for folder in folders for name in names):
            if written and path.resolve() in written.unflushed:
                written.unflushed[path.resolve()]()
            found = _in_any_case(path)
            if found and found.is_file():
                return found
        return None

    moved = [str(written.moved[name]) for name in names if name in written.moved] if written else []
    found = first([*moved, *names], folders)
    if found or not session or not _is_absolute(text):
        return found
    found = first(
        [PureWindowsPath(name).name for name in names], [*session.search_path, session.folder]
    )
    if found:
        session.notice(
            f"There is no {to_text(name)}, so {found} was read instead.",
            f"找不到 {to_text(name)}，已改为读取 {found}。",
        )
    return found


def readable(session: Session | None, name: Value, suffixes: Sequence[str] = ()) -> Path:
    """As `locate`, with an error if there is no such file."""
    found = locate(session, name, suffixes)
    if found is None:
        text, folder = to_text(name), session.folder if session else Path.cwd()
        raise ScriptError(
            "MATLAB:FileNotFound",
            f"There is no file '{text}' in {folder}, or beside the script.",
            f"在 {folder} 和脚本所在文件夹中都找不到文件 '{text}'。",
        )
    return found


def _refusal(name: str, why: str, chinese: str) -> ScriptError:
    return ScriptError(
        "matclust:WriteRefused",
        f"'{name}' was not written: {why}.",
        f"未写入 '{name}'：{chinese}。",
    )


def _permitted(session: Session | None, path: Path, name: str) -> Path:
    """`path` with its links followed, if a script may write there."""
    path = path.resolve()
    roots = (
        [root.resolve() for root in (session.out, session.root) if root]
        if session
        else [Path.cwd().resolve()]
    )
    root = next((root for root in roots if path.is_relative_to(root)), None)
    if root is None:
        raise _refusal(
            name,
            "a script writes only under the working folder or --out",
            "脚本只能写入工作文件夹或 --out 之下",
        )
    parts = [part.lower().rstrip(". ") for part in path.relative_to(root).parts]
    if any(part.startswith(".") or ":" in part or part in _PROGRAM_NAMES for part in parts):
        raise _refusal(
            name, "a script writes no hidden or system files", "脚本不能写入隐藏文件或系统文件"
        )
    if parts and (
        (parts[-1].rpartition(".")[2] in _PROGRAMS and "." in parts[-1]) or _is_program(path)
    ):
        raise _refusal(name, "a script writes no programs", "脚本不能写入程序文件")
    return path


def _is_program(path: Path) -> bool:
    """Whether a file can be run. Some drives mark every file so, hence the look inside."""
    if os.name == "nt" or not path.is_file() or not os.access(path, os.X_OK):
        return False
    with path.open("rb") as file:
        return not path.suffix or file.read(4).startswith((b"#!", b"\x7fELF"))


def writable(session: Session | None, name: Value) -> Path:
    """Where to write a file, or an error if a script may not.

    A file in a folder of the author's machine goes to a folder of its own, so that it can replace
    nothing of the user's. Later reads of `name` find it there.
    """
    text = _spelled(name)
    path = _local(session.folder if session else Path.cwd(), text)
    if not session or not _is_absolute(text) or path.parent.is_dir():
        return _permitted(session, path, to_text(name))
    folder = session.out or session.root / SIDE_FOLDER
    path = _permitted(session, folder / PureWindowsPath(text).name, to_text(name))
    folder.mkdir(parents=True, exist_ok=True)
    session.state(Written).moved[text] = path
    session.notice(
        f"There is no folder for {to_text(name)}, so it is written as {path}.",
        f"{to_text(name)} 所在的文件夹不存在，已改为写入 {path}。",
    )
    return path


@contextmanager
def replacing(session: Session | None, name: Value) -> Iterator[str]:
    """A scratch path to write to, which takes the place of the file only if all goes well."""
    from matclust.io._access import whole_file

    with whole_file(writable(session, name)) as scratch:
        yield scratch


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
    folder = _in_any_case(_local(session.folder, _spelled(name)))
    if folder and folder.is_dir():
        session.folder = folder.resolve()
    elif _is_absolute(_spelled(name)):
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
    path = _local(session.folder, _spelled(name))
    if not path.is_dir():
        _permitted(session, path, name).mkdir(parents=True)
    return (True, "", "") if nargout else None


def dir_(pattern: Value = ".", *, nargout: int, session: Session) -> Value:
    path = _local(session.folder, _spelled(pattern))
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
    return _local(session.folder, _spelled(name)).is_dir()


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "pwd": lambda *, session: str(session.folder),
    "filesep": lambda: os.sep,
    "pathsep": lambda: os.pathsep,
    "isdir": isfolder,
    "isfile": lambda name, *, session: locate(session, name) is not None,
    "which": lambda name, *, session: str(locate(session, name, (".m",)) or ""),
}
