"""The report as one page of HTML, with nothing to fetch and nothing to run."""

from __future__ import annotations

import os
from base64 import b64encode
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from matclust import __version__
from matclust._compat.tables import printable
from matclust.report.blocks import Picture
from matclust.report.clustering import Clustering
from matclust.report.figures import report_look
from matclust.report.words import Words


def render(result: Clustering, say: Words) -> tuple[str, list[Picture]]:
    """The page, and the pictures in it."""
    kind: Any
    if result.command == "hier":
        from matclust.report.hier_sections import HierSections as kind
    else:
        from matclust.report.kmeans_sections import KmeansSections as kind
    teller, data = kind(result, say), result.data
    with report_look():
        sections = [section for section in teller.sections() if section.blocks]
    file = os.path.basename(data.table.path)
    lead = "page.lead" + "_variables" * data.by_variables + "_pairs" * bool(data.pairs)
    pages = Environment(
        loader=FileSystemLoader(os.path.dirname(__file__)),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_legible,
    )
    pages.filters["base64"] = lambda png: Markup(b64encode(png).decode())
    pages.filters["kind"] = lambda block: type(block).__name__
    page = pages.get_template("page.html").render(
        say=say,
        title=say(f"page.{result.command}"),
        file=file,
        lead=say(lead, file=file, n=len(data.X), p=data.X.shape[1], k=result.k),
        summary=list(teller.summary()),
        sections=sections,
        colours=teller.colours,
        version=__version__,
    )
    return page, [block for _, blocks in sections for block in blocks if isinstance(block, Picture)]


def _legible(value: Any) -> Any:
    """Text with its control characters spelt out, which a page could not show or would obey."""
    return "\n".join(map(printable, value.split("\n"))) if type(value) is str else value
