"""Calling functions by name, and running text as MATLAB code. It is never run as Python."""

from __future__ import annotations

import io
from collections.abc import Sequence

from matclust.mscript import syntax as s
from matclust.mscript.errors import ScriptError
from matclust.mscript.evaluator.functions import Frame
from matclust.mscript.evaluator.statements import translate, translate_expression
from matclust.mscript.parsing.statements import parse
from matclust.mscript.session import Session
from matclust.mscript.values import (
    EMPTY,
    Function,
    Value,
    char_rows,
    is_char,
    to_text,
    wrong_class,
)


def feval(function: Value, *args: Value, session: Session, nargout: int) -> tuple[Value, ...]:
    """Call a function, given by handle or by name."""
    return tuple(session.call(function, *args, nargout=nargout))


def func2str(function: Value) -> str:
    """A handle's name, or its text."""
    if not isinstance(function, Function):
        raise wrong_class(function, "a function handle", "函数句柄")
    return function.name


def str2func(text: Value, *, session: Session) -> Value:
    """A handle from a name, or from an anonymous function's text."""
    text = to_text(text).strip()
    if not text.startswith("@"):
        return session.function(text)
    return _evaluate(text, Frame(session.frame.file, {}), 1)[0]


def _evaluate(text: str, frame: Frame, nargout: int) -> Sequence[Value]:
    """Run text in a frame's workspace: as statements, or as an expression if outputs are wanted."""
    try:
        body = parse(text, variables=frame.variables).body
    except ScriptError as error:
        error.stack = []  # The line to blame is the caller's.
        raise
    for node in s.walk(body):
        node.line = frame.line
    if not nargout:
        translate(frame.file, body, frame.variables, frame.declared)(frame.variables, frame)
        return ()
    code = [node for node in body if not isinstance(node, s.Comment)]
    if len(code) != 1 or not isinstance(code[0], s.Evaluate):
        raise ScriptError(
            "MATLAB:m_syntax", f"{text!r} is not one expression.", f"{text!r} 不是单个表达式。"
        )
    outputs = translate_expression(frame.file, code[0].expression, frame, nargout)
    return outputs(frame.variables, frame)


def eval_(text: Value, otherwise: Value = None, *, session: Session, nargout: int) -> Value:
    """Run text, and `otherwise` if that fails."""
    try:
        return tuple(_evaluate(to_text(text), session.frame, nargout))
    except Exception as error:
        if otherwise is None:
            raise
        session.caught(error)
    return tuple(_evaluate(to_text(otherwise), session.frame, nargout))


def evalc(text: Value, *, session: Session, nargout: int) -> Value:
    """Run text, and return what it prints before any outputs of its own."""
    captured = io.StringIO()
    outer = session.stdout, session.observer
    session.stdout, session.observer = captured, None
    try:
        outputs = _evaluate(to_text(text), session.frame, max(nargout - 1, 0))
    finally:
        session.stdout, session.observer = outer
    return captured.getvalue(), *outputs


def _workspace(name: Value, session: Session) -> Frame:
    if to_text(name) not in ("base", "caller"):
        raise wrong_class(name, "'base' or 'caller'", " 'base' 或 'caller'")
    callers = [frame for frame in session.frames if frame.variables is not session.variables()]
    return callers[-1] if callers and to_text(name) == "caller" else session.frames[0]


def evalin(workspace: Value, text: Value, *, session: Session, nargout: int) -> Value:
    """Run text in the 'base' or the 'caller' workspace."""
    return tuple(_evaluate(to_text(text), _workspace(workspace, session), nargout))


def assignin(workspace: Value, name: Value, value: Value, *, session: Session) -> None:
    """Set a variable in the 'base' or the 'caller' workspace."""
    _workspace(workspace, session).assign({to_text(name): value})


def str2num(text: Value, *, session: Session) -> tuple[Value, bool]:
    """Evaluate text as the inside of square brackets, and say whether that worked."""
    rows = char_rows(text) if is_char(text) else [to_text(text)]
    try:
        return _evaluate(f"[{';'.join(rows)}]", Frame(session.frame.file, {}), 1)[0], True
    except ScriptError:
        return EMPTY, False


def run(name: Value, *, session: Session) -> None:
    """Run a script file, with its folder as the current one meanwhile."""
    name = to_text(name).replace("\\", "/")
    folders, suffixes = (session.folder, *session.search_path), ("", ".m", ".mlx")
    candidates = [folder / (name + suffix) for folder in folders for suffix in suffixes]
    path = next((path for path in candidates if path.is_file()), candidates[0])
    script = session.load(path).main(path.stem)
    before, session.folder = session.folder, path.resolve().parent
    try:
        script.call([], 0)
    finally:
        session.folder = before
