"""What needs a live window or the mouse. Figures are drawn only once the script has ended."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from matclust.mscript.errors import unsupported
from matclust.mscript.graphics import COSMETIC_FUNCTIONS
from matclust.mscript.graphics.model.properties import lines_of_text
from matclust.mscript.graphics.model.scene import Figure, Scene
from matclust.mscript.session import Session
from matclust.mscript.values import EMPTY, Value


def drawnow(*options: Value) -> None:
    """There is nothing to bring up to date, to replay, or to wait for."""


def shg(*, session: Session) -> None:
    """Make sure that there is a figure."""
    session.state(Scene).figure()


def waitforbuttonpress(*, nargout: int) -> None:
    """Go on at once, as `pause` does, unless the script asks what was pressed."""
    if nargout:
        raise unsupported("the result of waitforbuttonpress", "waitforbuttonpress 的返回值")


def waitbar(*args: Value, session: Session, nargout: int) -> Value:
    """Stand in for a progress window with an empty figure, which never becomes current."""
    scene = session.state(Scene)
    scene.ignore("waitbar")
    given = next((arg for arg in args if isinstance(arg, Figure)), None)
    return (given or scene.new_dialog()) if nargout else None


def msgbox(message: Value, *options: Value, session: Session, nargout: int) -> Value:
    """Give a dialog's message on standard error."""
    session.write_error("".join(f"{line}\n" for line in lines_of_text(message)))
    return session.state(Scene).new_dialog() if nargout else None


def _cosmetic(name: str, *args: Value, session: Session, nargout: int) -> Value:
    """The result is [], on which a script can set any property to no effect."""
    session.state(Scene).ignore(name)
    return EMPTY if nargout else None


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **dict.fromkeys(("refresh", "movie", "uiwait"), drawnow),
    **dict.fromkeys(("warndlg", "errordlg", "helpdlg"), msgbox),
    **{name: partial(_cosmetic, name) for name in COSMETIC_FUNCTIONS.split()},
}
