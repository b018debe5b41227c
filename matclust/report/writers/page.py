"""The report as one page of HTML, with nothing to fetch and nothing to run."""

from __future__ import annotations

import os
from base64 import b64encode
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from matclust.report.blocks import Report
from matclust.report.formulas import MATHML, typeset
from matclust.report.words import Words, legible


def as_page(report: Report, say: Words) -> str:
    """The text of report.html."""
    pages = Environment(
        loader=FileSystemLoader(os.path.dirname(__file__)),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_legible,
    )
    pages.filters["base64"] = lambda png: Markup(b64encode(png).decode())
    pages.filters["mathml"] = lambda source: Markup(typeset(source, MATHML))
    pages.filters["kind"] = lambda block: type(block).__name__
    return pages.get_template("page.html").render(say=say, report=report)


def _legible(value: Any) -> Any:
    return legible(value) if type(value) is str else value
