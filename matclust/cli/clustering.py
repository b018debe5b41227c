"""The commands that cluster a file. Each is a `Method` record in `matclust.report.methods`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from importlib import import_module

from matclust.cli import options
from matclust.cli.deliver import deliver
from matclust.errors import InputError
from matclust.io._read import read_table
from matclust.io._table import Table
from matclust.report.clustering import Clustering, Method, require_distances, require_k
from matclust.report.dataset.data import Data
from matclust.report.dataset.pairs import AS_DATA
from matclust.report.dataset.selection import Selection, gather


def find_method(command: str) -> Method:
    """A command's record. Only the one that is asked for is imported."""
    return import_module(f"matclust.report.methods.{command}").METHOD


def add_arguments(parser: ArgumentParser) -> None:
    """The options of the command that `parser` is for."""
    options.add_method_options(parser, find_method(parser.get_default("command")))
    options.add_data_options(parser)
    options.add_output_options(parser)


def run(args: Namespace) -> int:
    """Cluster the file, and print or write the result."""
    method = find_method(args.command)
    given = {name: vars(args)[name] for name in method.options if vars(args)[name] is not None}
    if "exponent" in given and args.metric != "minkowski":
        raise InputError("matclust:Usage", "--exponent is only for --metric minkowski.")
    parquet = args.file.lower().endswith((".parquet", ".pq")) or os.path.isdir(args.file)
    if "scheduler" in method.options and (parquet or "scheduler" in given):
        from matclust.cli import tall

        return tall.run(args)

    def work() -> Clustering:
        data = read_data(args)
        if not data.pairs:
            require_distances(data, args.metric)
        elif not method.takes_pairs:
            raise InputError(
                "matclust:BadPairs",
                f"The table holds distances or correlations, and {args.command} needs "
                f"measurements. Use matclust hier. {AS_DATA}",
            )
        require_k(data, max(given.get("k", [1])))
        return method.run(data, args.metric, **given)

    return deliver(work, method, args)


def read_data(args: Namespace) -> Data:
    """The data that the options ask for."""
    wanted = Selection(*(vars(args)[name] for name in Selection._fields))
    table = _read(args, "words") if args.transpose else _read(args)
    if args.transpose:
        from matclust.report.dataset.transpose import transposed

        table = transposed(table)
    elif wanted.keep_rows is not None and table.skipped:
        from matclust.report.dataset.totals import with_totals

        table, wanted = with_totals(table, _read(args, "totals"), wanted)
    data = gather(table, wanted, args.metric)
    if data.groups:
        from matclust.report.groups import known_groups

        known_groups(data, data.groups)  # A column that holds no groups is refused before the work.
    return data


def _read(args: Namespace, *keep: str) -> Table:
    return read_table(
        args.file,
        sheet=args.sheet,
        cells=args.range,
        encoding=args.encoding,
        separator=args.delimiter,
        decimal=args.decimal,
        header=args.header,
        skip=args.skip,
        missing=args.missing,
        keep=keep,
        flags=True,
    )
