"""`matclust demo`: a course's MATLAB lines on 20 beers, and their report."""

from __future__ import annotations

import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

import numpy as np

from matclust import cluster, dendrogram, inconsistent, kmeans, linkage, pdist, rng, zscore
from matclust._compat.tables import TextTable
from matclust.cli import deliver, options
from matclust.cli.folder import output_folder
from matclust.datasets import BEER_FILE, beers
from matclust.evaluation.members import members
from matclust.io._read import read_table
from matclust.report.dataset.selection import gather
from matclust.report.methods.hier import METHOD, run_hier
from matclust.report.numbers import fixed
from matclust.report.words import Words
from matclust.report.writers.bundle import FILES, write_bundle

_PICTURE, _TABLE = _EXTRAS = "course-dendrogram.png", "beer.csv"


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    options.add_output_options(parser, "matclust-demo")


def run(args: Namespace) -> int:
    """Run the course's lines, and write the report that `matclust hier` gives for the beers."""
    say = Words(args.lang)
    names, variables, X = beers()
    with output_folder(args.out, [*FILES, *METHOD.pictures, *_EXTRAS], BEER_FILE) as scratch:
        deliver.show([say("demo.data", n=len(X), titles=say.join(variables)), ""])
        Z2 = linkage(pdist(zscore(X)))
        deliver.show([">> X2 = zscore(X); Y2 = pdist(X2); Z2 = linkage(Y2); C = inconsistent(Z2);"])
        deliver.show([*_tree_lines(Z2, names, say), ""])
        T = cluster(Z2, 6)
        deliver.show([">> T = cluster(Z2, 6); H = dendrogram(Z2);"])
        members(T, names, Language=args.lang)
        rng("default")
        idx = kmeans(X, 2)
        deliver.show(["", f">> idx = kmeans(X, 2);  % {say('demo.raw')}"])
        members(idx, Language=args.lang)
        rows = np.flatnonzero(idx == np.bincount(idx)[1:].argmin() + 1).tolist()
        deliver.show([say("demo.smaller", names=say.join([names[row] for row in rows])), ""])
        result = run_hier(gather(read_table(BEER_FILE)), k=[4])
        deliver.show(["$ matclust hier beer.csv -k 4", *deliver.method_lines(result, say)])
        deliver.show([*deliver.cluster_lines(result, say), ""])
        written = write_bundle(result, say, scratch)
        (scratch / _PICTURE).write_bytes(_picture(Z2, T, names))
        shutil.copyfile(BEER_FILE, scratch / _TABLE)
    deliver.show(list(deliver.file_lines(args.out, [*written, *_EXTRAS], say)))
    return 0


def _tree_lines(Z: np.ndarray, names: list[str], say: Words) -> Iterator[str]:
    """Z, with the beers' names and each link's inconsistency."""
    n = len(names)
    C = inconsistent(Z)

    def node(number: float) -> str:
        return f"{number:2.0f} {names[int(number) - 1] if number <= n else ''}"

    header = [say(f"demo.{name}") for name in ("node", "first", "second", "height", "inconsistent")]
    rows = [
        [str(n + 1 + link), node(first), node(second), fixed(height, 4), fixed(C[link, 3], 4)]
        for link, (first, second, height) in enumerate(Z.tolist())
    ]
    yield from repr(TextTable(header, rows, left=(1, 2))).splitlines()


def _picture(Z: np.ndarray, T: np.ndarray, names: list[str]) -> bytes:
    from matclust.plot.canvas import new_axes
    from matclust.report.sections.figures import WIDTH, png, report_look

    with report_look():
        axes = new_axes(WIDTH, 4.5)
        dendrogram(axes, Z, Labels=names, ClusterIndices=T, ShowCut=True)
        return png(axes.figure)
