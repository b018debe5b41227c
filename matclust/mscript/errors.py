"""The error that stops a script, and that its `catch` receives."""

from __future__ import annotations

from typing import NamedTuple

from matclust.errors import MatclustError


class Place(NamedTuple):
    """A line of a script or of a function file."""

    file: str
    line: int
    text: str
    function: str = ""


class ScriptError(MatclustError):
    """A script cannot be read, or cannot go on.

    Attributes
    ----------
    identifier : str
        MATLAB's identifier, or one of ours that starts with ``matclust:``.
    message, chinese : str
        The cause, in English and in Chinese.
    stack : list of Place
        Where it happened, innermost call first. The evaluator fills this in.
    function : str
        The built-in function that raised it, if one did.
    """

    def __init__(self, identifier: str, message: str, chinese: str = "") -> None:
        super().__init__(identifier, message)
        self.message = message
        self.chinese = chinese or message
        self.stack: list[Place] = []
        self.function = ""


def unsupported(what: str, chinese: str = "") -> ScriptError:
    """The error for something that MATLAB does and we do not, such as "sort's option 'x'"."""
    return ScriptError(
        "matclust:Unsupported",
        f"matclust does not support {what}.",
        f"matclust 不支持 {chinese or what}。",
    )
