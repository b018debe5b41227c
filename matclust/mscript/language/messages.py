"""A script's own errors and warnings."""

from __future__ import annotations

import re
from collections.abc import Sequence

from matclust.mscript.errors import ScriptError
from matclust.mscript.printf import sprintf
from matclust.mscript.session import Session
from matclust.mscript.values import (
    Object,
    StructArray,
    Value,
    cell,
    elements,
    is_true,
    normal,
    numel,
    objects,
    to_text,
    wrong_class,
)

_IDENTIFIER = re.compile(r"[A-Za-z][\w-]*(:[\w-]+)+")


class ErrorObject(Object):
    """What ``catch`` receives, and `MException` makes."""

    class_name = "MException"

    def __init__(self, error: ScriptError) -> None:
        self.error = error

    def properties(self) -> dict[str, Value]:
        places = (
            {"file": place.file, "name": place.function, "line": float(place.line)}
            for place in self.error.stack
        )
        return {
            "identifier": self.error.identifier,
            "message": self.error.message,
            "cause": cell([], (0, 0)),
            "stack": normal(StructArray(objects(places, (-1, 1)), ("file", "name", "line"))),
        }

    def get(self, name: str) -> Value:
        properties = self.properties()
        return properties[name] if name in properties else super().get(name)

    def method(self, name: str) -> Value:
        return {"throw": throw, "rethrow": rethrow, "getReport": getReport}.get(name)


def _identified(args: Sequence[Value]) -> tuple[str, str]:
    """An identifier and a message. A message that stands alone is not a format."""
    first = to_text(args[0])
    if len(args) == 1:
        return "", first
    if _IDENTIFIER.fullmatch(first):
        return first, sprintf(to_text(args[1]), args[2:])
    return "", sprintf(first, args[1:])


def error(first: Value, *args: Value, session: Session) -> None:
    """Stop with a message, unless it is empty."""
    if numel(first) == 0:
        return
    if type(first) is dict:
        identifier, message = first.get("identifier", ""), first.get("message", "")
    else:
        identifier, message = _identified([first, *args])
    raise session.located(ScriptError(identifier, message))


def assert_(condition: Value, *args: Value, session: Session) -> None:
    """Stop unless a condition holds."""
    if not is_true(condition):
        error(*(args or ("MATLAB:assertion:failed", "Assertion failed.")), session=session)


def MException(identifier: Value, template: Value, *args: Value) -> ErrorObject:
    """An error to `throw`."""
    return ErrorObject(ScriptError(to_text(identifier), sprintf(to_text(template), args)))


def _error_in(value: Value) -> ScriptError:
    if type(value) is dict and "message" in value:
        return ScriptError(value.get("identifier", ""), value["message"])
    if not isinstance(value, ErrorObject):
        raise wrong_class(value, "an MException", " MException 对象")
    return value.error


def throw(exception: Value, *, session: Session) -> None:
    """Raise an error from this line."""
    found = _error_in(exception)
    raise session.located(ScriptError(found.identifier, found.message, found.chinese))


def rethrow(exception: Value, *, session: Session) -> None:
    """Raise an error again, from where it first arose."""
    raise session.located(_error_in(exception))


def getReport(exception: Value, *_: Value) -> str:
    """An error's message."""
    return _error_in(exception).message


def warning(*args: Value, session: Session, nargout: int) -> Value:
    """Give a warning; or turn warnings 'on' or 'off', and return how they were."""
    first: Value = args[0] if args else "query"
    is_setting = type(first) in (dict, StructArray)
    word = "" if is_setting else to_text(first).lower()
    if not is_setting and word not in ("on", "off", "query"):
        session.warn(*_identified(args))
        return None
    identifier, is_on = to_text(args[1]) if args[1:] else "all", session.warnings_on
    before = [
        {"identifier": name, "state": "on" if is_on.get(name, is_on["all"]) else "off"}
        for name in (is_on if identifier == "all" else [identifier])
    ]
    if is_setting:
        settings = [(x["identifier"], x["state"]) for x in elements(first).flat]
    else:
        settings = [] if word == "query" else [(identifier, word)]
    for name, state in settings:
        if name == "all":
            is_on.clear()
        is_on[name] = state == "on"
    return StructArray(objects(before, (-1, 1)), ("identifier", "state")) if nargout else None


def lasterr(*, session: Session) -> tuple[str, str]:
    """The last caught error's message and identifier."""
    return session.last_error


def lasterror(*, session: Session) -> dict[str, Value]:
    """The last caught error, as a struct for `rethrow`."""
    return dict(zip(("message", "identifier"), session.last_error, strict=True))
