"""Finds the command, runs it, and turns whatever stops it into one line and an exit status."""

from __future__ import annotations

import gc
import io
import os
import sys
import warnings
from argparse import HelpFormatter
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any

from matclust import __version__
from matclust._compat.tables import printable
from matclust.cli.failures import Terminated, explain, fit_under_cap, stopping_on_signals
from matclust.cli.languages import in_chinese, language_in
from matclust.cli.parser import ChineseHelp, Parser
from matclust.errors import MatclustWarning

# Each is a module of this package, with `add_arguments(parser)` and `run(args)`, which returns the
# exit status. Only the one that is asked for is imported.
COMMANDS = {
    "run": "run a MATLAB script",
    "port": "write a MATLAB script as Python, and check that they agree",
    "hier": "hierarchical clustering of the table in a file",
    "kmeans": "k-means clustering of the table in a file",
    "kmedoids": "k-medoids clustering, about rows of the table",
    "dbscan": "density-based clustering, which leaves noise out",
    "gmm": "clustering by a Gaussian mixture",
    "fcm": "fuzzy c-means clustering",
    "check": "check a port against its script, or a script against MATLAB's results",
    "demo": "cluster 20 beers, and write their report",
}
# These share the module `clustering`.
CLUSTERING = ("hier", "kmeans", "kmedoids", "dbscan", "gmm", "fcm")
MISTAKE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def console() -> int:
    """Run this process's command line, and spare it needless work."""
    # Searches for garbage would go through all that the imports make, and once more at exit.
    gc.set_threshold(100_000, 2, 2)
    # OpenBLAS's idle threads spin for 2**28 cycles, which slows the whole of a short command.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    try:
        return main()
    finally:
        gc.freeze()


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    argv = sys.argv[1:] if argv is None else list(argv)
    chinese = language_in(argv) == "zh"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(), stopping_on_signals():
            warnings.showwarning = partial(_show_warning, chinese)
            warnings.simplefilter("default", MatclustWarning)
            for for_programmers in (DeprecationWarning, FutureWarning):
                warnings.simplefilter("ignore", for_programmers)
            status = _dispatch(argv, chinese)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        _abandon_output()
        return PIPE_CLOSED
    except (Exception, Terminated) as error:
        if (message := explain(error)) is None:
            raise
        _say("error", message, getattr(error, "identifier", ""), chinese)
        try:
            sys.stdout.flush()
        except OSError:
            _abandon_output()
        return MISTAKE
    except KeyboardInterrupt:
        return INTERRUPTED


def _dispatch(argv: list[str], chinese: bool) -> int:
    look: dict[str, Any] = {"formatter_class": ChineseHelp if chinese else HelpFormatter}
    if argv and (name := argv[0]) in COMMANDS:
        fit_under_cap()
        module = import_module(f"matclust.cli.{'clustering' if name in CLUSTERING else name}")
        command = Parser(prog=f"matclust {name}", description=COMMANDS[name], **look)
        command.set_defaults(command=name)
        module.add_arguments(command)
        return int(module.run(command.parse_args(argv[1:])))
    parser = Parser(prog="matclust", description="MATLAB's cluster analysis, from a file.", **look)
    parser.add_argument("--version", action="version", version=f"matclust {__version__}")
    parser.add_argument("--lang", metavar="en|zh", help="English (default) or Chinese")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary, add_help=False)
    args, _ = parser.parse_known_args(argv)
    if args.command and args.lang:  # The language came before the command.
        return _dispatch([*argv[argv.index(args.command) :], "--lang", args.lang], chinese)
    parser.parse_args(argv)
    parser.print_help()
    return 0


def _abandon_output() -> None:
    """Python flushes the stream again as it exits, and would report the same fault."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _show_warning(chinese: bool, message: Warning | str, *_: Any, **__: Any) -> None:
    _say("warning", str(message), getattr(message, "identifier", ""), chinese)


def _say(kind: str, message: str, identifier: str, chinese: bool) -> None:
    if chinese:
        kind, message = in_chinese(kind), in_chinese(message, identifier)
    print(f"matclust: {kind}: {printable(message)}", file=sys.stderr)
