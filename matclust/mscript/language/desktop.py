"""Commands to MATLAB's desktop, debugger and parallel pool. None changes what a script computes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from matclust.mscript.session import Session
from matclust.mscript.values import EMPTY, Value, is_text, to_float, to_text

# Output is kept and never paged, as when MATLAB publishes a script; and parfor needs no pool.
_NEEDLESS = (
    "clc dbclear dbstop feature gcp home matlabpool more pack parpool profile rehash savepath"
)
# In MATLAB these show or keep something, so the user is told that they were left out.
_LEFT_OUT = "diary doc echo edit help keyboard open openvar web winopen"


def _nothing(*_: Value, nargout: int) -> Value:
    return EMPTY if nargout else None


def _left_out(name: str, *args: Value, session: Session) -> None:
    if not (args and is_text(args[0]) and to_text(args[0]) == "off"):
        hint, chinese = (
            " --out FOLDER saves all that is printed.",
            "可用 --out 文件夹 保存全部输出。",
        )
        session.notice(
            f"{name} does nothing here.{hint * (name == 'diary')}",
            f"{name} 在此不起作用。{chinese * (name == 'diary')}",
        )


def _exit(*args: Value) -> None:
    """End the script. No ``catch`` takes this."""
    raise SystemExit(next((int(to_float(x)) for x in args if not is_text(x)), 0))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(_NEEDLESS.split(), _nothing),
    **{name: partial(_left_out, name) for name in _LEFT_OUT.split()},
    "exit": _exit,
    "quit": _exit,
}
