"""Runs a script from start to end."""

from __future__ import annotations

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TextIO

import numpy as np

import matclust
from matclust.errors import MatclustWarning
from matclust.mscript.errors import ScriptError, UnsupportedError
from matclust.mscript.evaluator.files import File
from matclust.mscript.evaluator.functions import MAX_DEPTH, Frame
from matclust.mscript.evaluator.statements import translate
from matclust.mscript.parsing.statements import parse
from matclust.mscript.precheck import find_gaps
from matclust.mscript.session import Session
from matclust.mscript.syntax import Comment, Declare, FunctionDefinition, Statement, assigned_names


def run(file: str | os.PathLike[str], *, lang: str = "en") -> dict[str, Any]:
    """Run a MATLAB script, and return its workspace.

    It prints what MATLAB prints. The script starts as in a new MATLAB session, in the current
    folder. Its own folder is also searched for data and function files.

    Parameters
    ----------
    file : str or path
        A ``.m`` file or a Live Script.
    lang : {"en", "zh"}
        The language of warnings and notices.

    Returns
    -------
    dict
        The variables, in the forms that matclust's functions take and return: numbers, arrays,
        text, lists for cell arrays, dicts for structs, and DataFrames for tables. Vectors are 1-D.

    Raises
    ------
    ScriptError
        If the script cannot be read, uses what is not supported, or stops with an error.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> script = pathlib.Path(tempfile.mkdtemp(), "pairs.m")
    >>> _ = script.write_text("T = cluster(linkage([1; 2; 9]), 'maxclust', 2);")
    >>> run(script)["T"]
    array([2., 2., 1.])
    """
    from matclust.mscript.library.bridge import to_python

    session = Session(Path(file), lang=lang)
    session.needs_comments = False
    run_file(session)
    return {name: _flattened(to_python(value)) for name, value in session.frame.visible().items()}


def _flattened(value: Any) -> Any:
    """Vectors are 1-D, as everywhere in matclust, so that ``X[T == 1]`` picks rows."""
    if isinstance(value, dict):
        return {name: _flattened(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_flattened, value))
    is_vector = isinstance(value, np.ndarray) and value.ndim == 2 and 1 in value.shape
    return value.ravel() if is_vector else value


def run_code(text: str, folder: Path | None = None, stdout: TextIO | None = None) -> Session:
    """Run MATLAB code, and return the session that holds its variables."""
    session = Session(folder=folder, stdout=stdout)
    run_file(session, File(parse(text), session))
    return session


def run_file(session: Session, file: File | None = None) -> None:
    """Check and run a file, by default the session's script."""
    with _environment(session), _own_random_stream(), session.cleanup:
        file = file or session.load(session.script or Path())
        _refuse_gaps(file)
        session.frame.file, session.has_started = file, True
        try:
            if file.program.is_function_file:
                session.answer(session.variables(), file.main("").call([], 0), echo=True)
            else:
                file.run_in(session.frame)
        except SystemExit as stop:
            if stop.code:
                raise ScriptError(
                    "matclust:Exit",
                    f"The script ended with the status {stop.code}.",
                    f"脚本以状态 {stop.code} 退出。",
                ) from None
        except Exception as error:
            raise session.located(error)  # noqa: B904 - it keeps its own cause


def run_in_steps(session: Session) -> Iterator[tuple[Statement, ScriptError | None]]:
    """Run the session's script past its errors, giving each outermost statement with its error."""
    file = session.load(session.script or Path())
    if file.program.is_function_file:
        run_file(session)
        return
    session.frame.file, session.has_started = file, True
    frame, names = Frame(file, session.variables()), assigned_names(file.program.body)
    frame.declared = session.frame.declared
    with _environment(session), _own_random_stream(), session.cleanup:
        for node in file.program.body:
            if isinstance(node, (Comment, FunctionDefinition)):
                continue
            # A return is known by its leaving this second statement unrun.
            end = Declare(0, "global", [])
            try:
                session.execute(translate(file, [node, end], names, frame.declared), frame)
            except ScriptError as error:
                yield node, error
                continue
            except SystemExit:
                return
            yield node, None
            if frame.line != end.line:
                return


def _refuse_gaps(file: File) -> None:
    gaps = find_gaps(file)
    if any(gap.is_certain for gap in gaps):
        raise UnsupportedError(gaps)
    for place, message, chinese, _ in gaps:
        file.session.notice(
            f"{place.where('en')}: {message} It is an error if the script gets there.",
            f"{place.where('zh')}：{chinese}如果运行到此处，将会出错。",
        )


@contextmanager
def _own_random_stream() -> Iterator[None]:
    """Start the random numbers as MATLAB does, and afterwards give the caller's stream back."""
    # A script that draws none should not wait for the generator to load.
    before: Any = "default"
    if "matclust.sampling" in sys.modules:
        before = matclust.rng("default", nargout=1)
    try:
        yield
    finally:
        if "matclust.sampling" in sys.modules:
            matclust.rng(before)


@contextmanager
def _environment(session: Session) -> Iterator[None]:
    """Give Python MATLAB's ways with overflow, recursion and warnings."""

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        if isinstance(message, MatclustWarning):
            chinese = session.in_chinese(str(message), message.identifier)
            session.warn(message.identifier, str(message), chinese)

    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 8 * MAX_DEPTH)
    try:
        with (
            np.errstate(all="ignore"),
            warnings.catch_warnings(),
            redirect_stdout(_Window(session)),
        ):
            warnings.simplefilter("ignore")
            warnings.simplefilter("always", MatclustWarning)
            warnings.showwarning = show
            yield
    finally:
        sys.setrecursionlimit(limit)


class _Window(io.TextIOBase):
    """Stands in for standard output, so that what `tabulate` and the like print is the script's."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def write(self, text: str) -> int:
        self.session.write(text)
        return len(text)
