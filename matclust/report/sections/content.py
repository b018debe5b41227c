"""From a result to the content of its report."""

from __future__ import annotations

from os.path import basename

from matclust import __version__
from matclust.report.blocks import Report
from matclust.report.clustering import Clustering
from matclust.report.methods.dbscan import Density
from matclust.report.methods.hier import Hierarchy
from matclust.report.methods.partition import Partition
from matclust.report.sections.common import Sections
from matclust.report.sections.dbscan import DensitySections
from matclust.report.sections.figures import report_look
from matclust.report.sections.hier import HierSections
from matclust.report.sections.partition import PartitionSections
from matclust.report.words import Words

_SECTIONS: dict[type[Clustering], type[Sections]] = {
    Hierarchy: HierSections,
    Partition: PartitionSections,
    Density: DensitySections,
}


def compose(result: Clustering, say: Words) -> Report:
    """Work out the evidence, and draw the pictures."""
    builder = _SECTIONS[type(result)](result, say)
    data = result.data
    with report_look():
        sections = builder.sections()
    file = basename(data.table.path)
    lead = "page.lead"
    if data.by_variables:
        lead = "page.lead_variables"
    elif data.pairs:
        lead = "page.lead_pairs"
    return Report(
        title=say(f"page.{result.command}"),
        file=file,
        lead=say(lead, file=file, n=len(data.X), p=data.X.shape[1], k=result.k),
        summary=list(builder.summary()),
        sections=sections,
        colours=builder.colours,
        footer=say("page.made", version=__version__),
    )
