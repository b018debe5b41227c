"""Where a script reads and writes: every file name is resolved here."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from matclust.mscript.errors import ScriptError
from matclust.mscript.session import Session
from matclust.mscript.values import Value, to_text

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


def with_slashes(name: Value) -> str:
    """Scripts written on Windows part folders with backslashes."""
    return to_text(name).replace("\\", "/")


def is_absolute(name: str) -> bool:
    return name.startswith(("/", "~/")) or bool(PureWindowsPath(name).drive)


def local_path(folder: Path, name: str) -> Path:
    if name.startswith("//"):
        return folder / "no-network" / name.lstrip("/")  # On Windows this would reach a server.
    return folder / os.path.expanduser(name)


def in_any_case(path: Path) -> Path | None:
    """The file that Windows and macOS would open, where letter case does not count."""
    if path.exists():
        return path
    folder = in_any_case(path.parent) if path.parent != path else None
    if folder is None or not folder.is_dir():
        return None
    found = [name for name in os.listdir(folder) if name.casefold() == path.name.casefold()]
    return (
        folder / path.name if path.name == ".." else folder / found[0] if len(found) == 1 else None
    )


def locate(session: Session | None, name: Value, suffixes: Sequence[str] = ()) -> Path | None:
    """The file that a name means, perhaps with one of `suffixes` added, or None."""
    text = with_slashes(name)
    names = [text] if Path(text).suffix else [*(text + suffix for suffix in suffixes), text]
    names += [text + suffix for suffix in suffixes if Path(text).suffix]
    folders = [session.folder, *session.search_path] if session else [Path.cwd()]
    written = session.state(Written) if session else None

    def first(names: Sequence[str], folders: Sequence[Path]) -> Path | None:
        for path in (local_path(folder, name) for folder in folders for name in names):
            if written and path.resolve() in written.unflushed:
                written.unflushed[path.resolve()]()
            found = in_any_case(path)
            if found and found.is_file():
                return found
        return None

    moved = [str(written.moved[name]) for name in names if name in written.moved] if written else []
    found = first([*moved, *names], folders)
    if found or not session or not is_absolute(text):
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


def readable(
    session: Session | None,
    name: Value,
    suffixes: Sequence[str] = (),
    identifier: str = "MATLAB:FileNotFound",
) -> Path:
    """As `locate`, with an error if there is no such file."""
    found = locate(session, name, suffixes)
    if found is None:
        text, folder = to_text(name), session.folder if session else Path.cwd()
        raise ScriptError(
            identifier,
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


def if_permitted(session: Session | None, path: Path, name: str) -> Path:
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


def set_aside(session: Session, name: Value) -> Path:
    """A place in ``--out`` or `SIDE_FOLDER`, for which `name` stands from now on."""
    folder, text = session.out or session.root / SIDE_FOLDER, with_slashes(name)
    path = if_permitted(session, folder / PureWindowsPath(text).name, to_text(name))
    folder.mkdir(parents=True, exist_ok=True)
    session.state(Written).moved[text] = path
    return path


def writable(session: Session | None, name: Value) -> Path:
    """Where to write a file, or an error if a script may not.

    A file in a folder of the author's machine goes to a folder of its own, so that it can replace
    nothing of the user's. Later reads of `name` find it there.
    """
    text = with_slashes(name)
    if session and text in session.state(Written).moved:
        return session.state(Written).moved[text]
    path = local_path(session.folder if session else Path.cwd(), text)
    if not session or not is_absolute(text) or path.parent.is_dir():
        return if_permitted(session, path, to_text(name))
    path = set_aside(session, name)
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
