"""Variables, a call's arguments, and the search path."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from matclust.mscript import registry
from matclust.mscript.errors import ScriptError, bad_count, unsupported
from matclust.mscript.evaluator.functions import Anonymous, Frame, Named, UserFunction
from matclust.mscript.session import Session
from matclust.mscript.values import (
    Boxed,
    StructArray,
    Table,
    Value,
    cell,
    class_of,
    elements,
    is_char,
    numel,
    objects,
    shape_of,
    to_float,
    to_text,
    to_texts,
)


def _function_frame(session: Session, name: str) -> Frame:
    if not any(frame.function for frame in session.frames):
        raise ScriptError(
            "MATLAB:err_transparency_violation",
            f"{name} can be used only in a function.",
            f"{name} 只能在函数中使用。",
        )
    return session.frame


def _defined(function: Value, session: Session) -> Anonymous | UserFunction:
    found = session.function(function)
    found = found.resolved() if isinstance(found, Named) else found
    if not isinstance(found, (Anonymous, UserFunction)):
        raise unsupported("counting a built-in function's arguments", "查询内置函数的参数个数")
    return found


def nargin(function: Value = None, *, session: Session) -> float:
    """How many inputs this call was given, or how many a function takes."""
    if function is None:
        return float(_function_frame(session, "nargin").nargin)
    found = _defined(function, session)
    return -len(found.parameters) - 1 if found.has_varargin else len(found.parameters)


def nargout(function: Value = None, *, session: Session) -> float:
    """How many outputs this call was asked for, or how many a function gives."""
    if function is None:
        return float(_function_frame(session, "nargout").nargout)
    found = _defined(function, session)
    if isinstance(found, Anonymous):
        return -1
    return -len(found.outputs) - 1 if found.has_varargout else len(found.outputs)


def narginchk(fewest: Value, most: Value, *, session: Session) -> None:
    """Stop unless the number of inputs is in a range."""
    frame = _function_frame(session, "narginchk")
    if not to_float(fewest) <= frame.nargin <= to_float(most):
        raise bad_count(frame.function, "missing" if frame.nargin < fewest else "inputs")


def nargoutchk(fewest: Value, most: Value, *, session: Session) -> None:
    """Stop unless the number of outputs is in a range."""
    frame = _function_frame(session, "nargoutchk")
    if not to_float(fewest) <= frame.nargout <= to_float(most):
        raise ScriptError(
            "MATLAB:nargoutchk",
            f"{frame.function} was called for {frame.nargout} outputs, which it does not allow.",
            f"{frame.function} 不允许以 {frame.nargout} 个输出参数调用。",
        )


def nargchk(fewest: Value, most: Value, count: Value, *_: Value) -> str:
    """The message for `error` if a count of inputs is out of range, and otherwise ''."""
    if to_float(count) < to_float(fewest):
        return "Not enough input arguments."
    return "Too many input arguments." if to_float(count) > to_float(most) else ""


def _matching(names: Iterable[str], words: Sequence[str]) -> list[str]:
    """The names that match any pattern: wildcards, or expressions after ``-regexp``."""
    split = words.index("-regexp") if "-regexp" in words else len(words)
    return [
        name
        for name in names
        if any(fnmatchcase(name, word) for word in words[:split])
        or any(re.search(word, name) for word in words[split + 1 :])
    ]


def _words(args: Sequence[Value]) -> list[str]:
    return [word for argument in args for word in to_texts(argument)]


def _forget(frame: Frame, names: Iterable[str]) -> None:
    for name in names:
        frame.variables.pop(name, None)
        frame.declared.pop(name, None)


def clear(*args: Value, session: Session) -> None:
    """Remove variables: all, or those that match."""
    words, frame = _words(args) or ["*"], session.frame
    keyword = words[0].removeprefix("-")
    if keyword in ("all", "classes", "variables") and keyword not in frame.variables:
        words = ["*"]
    if keyword in ("all", "classes", "global"):
        words = words[keyword == "global" :] or ["*"]
        for name in _matching(session.globals, words):
            del session.globals[name]
        if keyword == "global":
            return
    for file in session.files_in_use():  # A function that is cleared loses its persistent values.
        for function in file.functions.values():
            if keyword in ("all", "functions", function.name):
                function.body = None
    _forget(frame, _matching(frame.visible(), words))


def clearvars(*args: Value, session: Session) -> None:
    """Remove variables, but for those after ``-except``."""
    words = [word for word in _words(args) if word != "-global"]
    split = words.index("-except") if "-except" in words else len(words)
    names = _matching(session.frame.visible(), words[:split] or ["*"])
    _forget(session.frame, set(names) - set(_matching(names, words[split + 1 :])))


def who(*patterns: Value, session: Session, nargout: int) -> Value:
    """List the variables."""
    names = sorted(_matching(session.frame.visible(), _words(patterns) or ["*"]))
    if nargout:
        return cell(names, (-1, 1) if names else (0, 0))
    if names:
        session.write(f"\nYour variables are:\n\n{'  '.join(names)}  \n\n")
    return None


def _bytes(value: Value) -> int:
    if type(value) in (dict, Table):
        return sum(map(_bytes, (value if type(value) is dict else value.columns).values()))
    if isinstance(value, Boxed) and value.data.dtype == object:
        return sum(104 + _bytes(item) for item in value.items())
    if is_char(value):
        return 2 * numel(value)
    return elements(value).nbytes if isinstance(value, (float, bool, np.ndarray, Boxed)) else 0


def whos(*patterns: Value, session: Session, nargout: int) -> Value:
    """List the variables with their sizes and classes. The bytes of a container are approximate."""
    if "-file" in _words(patterns):
        raise unsupported("whos -file")
    variables = session.frame.visible()
    names = sorted(_matching(variables, _words(patterns) or ["*"]))
    rows = [
        (x, shape_of(variables[x]), _bytes(variables[x]), class_of(variables[x])) for x in names
    ]
    if nargout:
        items = (
            {"name": name, "size": np.array([shape], float), "bytes": float(size), "class": kind}
            for name, shape, size, kind in rows
        )
        return StructArray(objects(items, (-1, 1)), ("name", "size", "bytes", "class"))
    width = max(map(len, ["Name", *names])) + 4
    lines = [f"  {'Name':<{width}}{'Size':>8}{'Bytes':>18}  Class     Attributes", ""]
    for name, shape, size, kind in rows:
        rest = "x".join(map(str, shape[1:]))
        lines.append(f"  {name:<{width}}{shape[0]:>5}x{rest:<10}{size:>10}  {kind}")
    session.write("\n".join(lines) + "\n\n" if rows else "")
    return None


def exist(name: Value, kind: Value = "", *, session: Session) -> float:
    """1 for a variable, 2 for a file, 5 for a built-in function, 7 for a folder, or else 0."""
    name, kind = to_text(name), to_text(kind)
    frame = session.frame
    if kind in ("", "var") and (name in frame.variables or name in frame.declared):
        return 1
    if kind == "var" or not name:
        return 0
    paths = [folder / name.replace("\\", "/") for folder in (session.folder, *session.search_path)]
    if kind in ("", "file", "dir") and any(map(os.path.isdir, paths)):
        return 7
    if kind in ("", "file") and (any(map(os.path.isfile, paths)) or frame.file.path_of(name)):
        return 2
    if kind in ("", "file", "builtin") and name in registry.homes():
        return 2 if kind == "file" else 5
    return 0


def mfilename(option: Value = "", *, session: Session) -> str:
    """The running file's name or, with 'fullpath', its path, without the extension."""
    file = session.frame.file.program.file
    if not file:
        return ""
    path = (session.root / file).resolve().with_suffix("")
    return str(path) if to_text(option).lower().startswith("fullpath") else path.name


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
