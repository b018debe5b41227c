"""`matclust run`: runs a MATLAB script, and shows or saves what it makes."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from matclust.cli.languages import in_chinese
from matclust.mscript.errors import ScriptError
from matclust.mscript.running import run_file
from matclust.mscript.session import Session

FAILED = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_script_arguments(parser)
    parser.add_argument(
        "--out", metavar="DIR", help="save the figures, and a page of the code, output and figures"
    )
    parser.add_argument("--save", metavar="FILE.mat", help="save the workspace as a MAT-file")


def add_script_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the script, which may be named without its .m, and the language."""
    parser.add_argument(
        "script", metavar="FILE", type=_script_path, help="a .m file or a Live Script (.mlx)"
    )
    parser.add_argument(
        "--lang", choices=("en", "zh"), default="en", type=str.lower, help="language of messages"
    )


def _script_path(text: str) -> Path:
    path = Path(text).expanduser()
    return path if path.suffix or not path.name or path.is_file() else path.with_suffix(".m")


def run(args: argparse.Namespace) -> int:
    """Run the script, and return the exit status."""
    session = Session(args.script, lang=args.lang)
    session.needs_comments = bool(args.out)
    if args.lang == "zh":
        session.in_chinese = in_chinese
    if args.save and not (folder := Path(args.save).expanduser().parent).is_dir():
        raise FileNotFoundError(f"--save names a file in {folder}, and there is no such folder.")
    error = _run_with_page(session, args.out) if args.out else _run(session)
    if args.save and error is None:
        from matclust.mscript.library.bridge import save_workspace

        save_workspace(Path(args.save).expanduser(), session.frame.visible())
    if not args.out:
        _figures(session, None)
    return FAILED if error else 0


def _run(session: Session) -> ScriptError | None:
    try:
        run_file(session)
    except ScriptError as error:
        from matclust._compat.tables import printable

        if error.function and error.chinese == error.message:
            error.chinese = session.in_chinese(error.message, error.identifier)
        lines = error.report(session.lang).split("\n")
        session.write_error("".join(f"{printable(line.expandtabs(4))}\n" for line in lines))
        return error
    return None


def _run_with_page(session: Session, out: str) -> ScriptError | None:
    from matclust.cli.folder import output_folder
    from matclust.mscript.page import Transcript, page_text

    script = session.script or Path()
    name = f"{script.stem}.html"
    session.out = Path(out).expanduser().resolve()
    session.stdout = transcript = Transcript(session)
    try:
        with output_folder(out, [name.casefold()], str(script)) as scratch:
            error = _run(session)
            if error and not session.has_started:
                raise error  # Nothing ran, so the last run's files are left as they are.
            figures = _figures(session, scratch)
            page = page_text(session, transcript, figures, error)
            (scratch / name).write_text(page, encoding="utf-8", errors="replace")
    except ScriptError as refusal:
        if refusal is not error:
            raise
        return error
    session.notice(f"wrote {Path(out, name)}", f"已写入 {Path(out, name)}")
    return error


def _figures(session: Session, out: Path | None) -> list[Path]:
    """Save the figures in `out`, or else show them."""
    if not any(name.startswith("matclust.mscript.graphics.") for name in sys.modules):
        return []
    from matclust.mscript.graphics.output import finish

    session.stdout.flush()
    return finish(session, out, show=out is None)
