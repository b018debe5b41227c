"""The Command Window."""

from __future__ import annotations

import sys

from matclust.mscript import printf
from matclust.mscript.display import disp_text
from matclust.mscript.display.numbers import FORMATS
from matclust.mscript.errors import ScriptError, unsupported
from matclust.mscript.session import Session
from matclust.mscript.values import (
    EMPTY,
    Strings,
    Value,
    elements,
    is_char,
    is_numeric,
    strings,
    to_int,
    to_text,
)


def disp(value: Value, *, session: Session) -> None:
    """Show a value without its name."""
    session.write(disp_text(value, session))


def display(value: Value, name: Value = "", *, session: Session) -> None:
    """Show a variable with its name, and any other value without."""
    if name := to_text(name) or "".join(session.argument_names()):
        session.echo(name, value)
    else:
        disp(value, session=session)


def format_(*words: Value, session: Session) -> None:
    """Set how numbers are shown, or whether blank lines are."""
    style = "".join(map(to_text, words)).lower().replace("rational", "rat")
    if style in ("", "default"):
        session.number_format, session.compact = "short", False
    elif style in ("compact", "loose"):
        session.compact = style == "compact"
    elif style in FORMATS:
        session.number_format = style
    else:
        raise unsupported(f"format {style}")


def _template(value: Value) -> str:
    is_matrix = is_char(value) and type(value) is not str
    return "".join(elements(value).T.flat) if is_matrix else to_text(value)


def sprintf(template: Value, *args: Value) -> Value:
    """Formatted text: a string if the format is one."""
    text = printf.sprintf(_template(template), args)
    return strings([text]) if type(template) is Strings else text


def fprintf(first: Value, *args: Value, session: Session, nargout: int) -> Value:
    """Write formatted text to the Command Window, or to the file whose number comes first."""
    file = 1
    if is_numeric(first) and args:
        file, first, args = to_int(first), args[0], args[1:]
    text = printf.sprintf(_template(first), args)
    if file == 1:
        session.write(text)
    elif file == 2:
        session.write_error(text)
    else:
        from matclust.mscript.library.files import write_text

        write_text(session, file, text)
    return len(text.encode(errors="replace")) if nargout else None


def input_(prompt: Value, as_text: Value = None, *, session: Session) -> Value:
    """Read a line from standard input: as text, or as an expression."""
    session.write(printf.sprintf(to_text(prompt), []))
    session.stdout.flush()
    line = sys.stdin.readline()
    if not line:
        raise ScriptError(
            "matclust:NoInput",
            "The script asks for input, and there is none.",
            "脚本需要输入，但没有输入。",
        )
    line = line.rstrip("\r\n")
    if as_text is not None:
        return line
    return session.call("eval", line)[0] if line.strip() else EMPTY
