"""The error that stops a script, and that its `catch` receives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from matclust.errors import MatclustError

_SHOWN_CALLS = 8


class Place(NamedTuple):
    """A line of a script or of a function file."""

    file: str
    line: int
    text: str
    function: str = ""

    def where(self, lang: str) -> str:
        """``beers.m, line 3``."""
        if lang == "zh":
            return f"{self.file} 第 {self.line} 行".lstrip()
        return f"{self.file}, line {self.line}".lstrip(", ")


class Gap(NamedTuple):
    """Something in a script that cannot be run."""

    place: Place
    message: str
    chinese: str
    is_certain: bool  # Whether the script reaches it whatever its data are.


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

    def report(self, lang: str = "en") -> str:
        """The cause, then each line in the call stack with its text."""
        if lang == "zh":
            using = self.function and f"使用 {self.function}"
            lines = [f"错误{using}：{self.chinese}"]
        else:
            using = self.function and f" using {self.function}"
            lines = [f"Error{using}: {self.message}"]
        for depth, place in enumerate(self.stack[:_SHOWN_CALLS] + self.stack[_SHOWN_CALLS:][-1:]):
            if depth == _SHOWN_CALLS and (hidden := len(self.stack) - _SHOWN_CALLS - 1):
                lines.append(
                    f"  ……另有 {hidden} 层调用" if lang == "zh" else f"  ... {hidden} more calls"
                )
            name = f" ({place.function})" if place.function else ""
            lead = ("出错位置", "调用位置") if lang == "zh" else ("in", "called from")
            lines += [f"  {lead[depth > 0]} {place.where(lang)}{name}", _quoted(place)]
        return "\n".join(lines)

    def __str__(self) -> str:
        return f"{self.message} ({self.stack[0].where('en')})" if self.stack else self.message


class UnsupportedError(ScriptError):
    """A script was not started, because of the things in `gaps`."""

    def __init__(self, gaps: Sequence[Gap]) -> None:
        english, chinese = ["The script was not started, because:"], ["脚本未运行，原因如下："]
        for gap in gaps:
            english += [f"  {gap.place.where('en')}: {gap.message}", _quoted(gap.place)]
            chinese += [f"  {gap.place.where('zh')}：{gap.chinese}", _quoted(gap.place)]
        super().__init__("matclust:Unsupported", "\n".join(english), "\n".join(chinese))
        self.gaps = gaps


def _quoted(place: Place) -> str:
    text = place.text.strip()
    return f"    {text[:200]}{'...' if len(text) > 200 else ''}"


def unsupported(what: str, chinese: str = "") -> ScriptError:
    """The error for something that MATLAB does and we do not, such as "sort's option 'x'"."""
    return ScriptError(
        "matclust:Unsupported",
        f"matclust does not support {what}.",
        f"matclust 不支持 {chinese or what}。",
    )


_COUNTS = {
    "inputs": ("MATLAB:TooManyInputs", "Too many input arguments", "输入参数太多"),
    "missing": ("MATLAB:minrhs", "Not enough input arguments", "输入参数的数目不足"),
    "outputs": ("MATLAB:TooManyOutputs", "Too many output arguments", "输出参数太多"),
}


def bad_count(function: str, fault: str) -> ScriptError:
    """The error for a call with too many "inputs" or "outputs", or with inputs "missing"."""
    identifier, english, chinese = _COUNTS[fault]
    return ScriptError(identifier, f"{english} for {function}.", f"{function} 的{chinese}。")


def as_script_error(error: Exception) -> ScriptError:
    """Any exception, as a script sees it. A closed pipe is not the script's to handle."""
    if isinstance(error, ScriptError):
        return error
    if isinstance(error, BrokenPipeError):
        raise error
    if isinstance(error, MatclustError):
        return ScriptError(error.identifier, str(error))
    if isinstance(error, MemoryError):
        return ScriptError("MATLAB:nomem", "There is not enough memory.", "内存不足。")
    if isinstance(error, RecursionError):
        return ScriptError(
            "MATLAB:recursionLimit",
            "Calls are nested too deeply. The likely cause is a recursion that never ends.",
            "调用嵌套过深。可能的原因是无限递归。",
        )
    return ScriptError(
        "matclust:Failed",
        f"It cannot be done with these values: {error}",
        f"无法用这些值完成此操作：{error}",
    )
