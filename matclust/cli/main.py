"""Finds the command, runs it, and turns whatever stops it into one line and an exit status."""

from __future__ import annotations

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from matclust import __version__
from matclust._compat.tables import printable
from matclust.errors import InputError, MatclustError, MatclustWarning

# Each is a module of this package, with `add_arguments(parser)` and `run(args)`, which returns the
# exit status. Only the one that is asked for is imported.
COMMANDS = {
    "run": "run a MATLAB script",
    "hier": "hierarchical clustering of the table in a file",
    "kmeans": "k-means clustering of the table in a file",
    "check": "check a workspace saved by MATLAB against Python",
    "demo": "cluster 20 beers, and write their report",
}
MISTAKE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("matclust:Usage", f"{message.rstrip('.')}. See {self.prog} --help.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            warnings.simplefilter("default", MatclustWarning)
            for for_programmers in (DeprecationWarning, FutureWarning):
                warnings.simplefilter("ignore", for_programmers)
            status = _dispatch(sys.argv[1:] if argv is None else list(argv))
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes the stream again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (MatclustError, OSError, MemoryError) as error:
        _say("error", str(error) or "There is not enough memory for this job.")
        return MISTAKE
    except KeyboardInterrupt:
        return INTERRUPTED


def _dispatch(argv: list[str]) -> int:
    parser = _Parser(prog="matclust", description="MATLAB's cluster analysis, from a file.")
    parser.add_argument("--version", action="version", version=f"matclust {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:
            module = import_module(f"matclust.cli.{name}")
            module.add_arguments(command)
            return int(module.run(command.parse_args(argv[1:])))
    parser.parse_args(argv)
    parser.print_help()
    return 0


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _say("warning", str(message))


def _say(kind: str, message: str) -> None:
    print(f"matclust: {kind}: {printable(message)}", file=sys.stderr)
