"""Compares the titles and axis labels of two axes that show the same data. Wording is free."""

from __future__ import annotations

from matclust.check.findings import Finding, judged
from matclust.check.ports.pairing import Pairing
from matclust.check.tokens import excerpt, tokens_in, words_in
from matclust.check.tracing.figures import Caption, Panel


def wrong_caption(theirs: Panel, ours: Panel, pairing: Pairing) -> Finding | None:
    """The finding for labels that are swapped, or for a caption that states another number."""

    def differs(message: str, own: Caption) -> Finding:
        return judged("figure", message, script=theirs[0].place, python=own.place, time=own.time)

    a, b = theirs.captions, ours.captions
    # Bars and trees may lie on their side, and take their labels with them.
    if all(series.kind == "points" for series in theirs) and {"x", "y"} <= a.keys() & b.keys():
        x, y = a["x"].text, a["y"].text
        if x != y and (b["x"].text, b["y"].text) == (y, x):
            return differs("The labels of the x and y axes are swapped.", b["x"])
    if pairing.script.timings.may_show_in(pairing.script.names_read):
        return None
    for role, caption in a.items():
        if role in b and _states_other_numbers(caption.text, b[role].text, pairing.keeps_numbers):
            texts = excerpt(caption.text), excerpt(b[role].text)
            return differs("MATLAB's plot says {}, and Python's {}.".format(*texts), b[role])
    return None


def _states_other_numbers(theirs: str, ours: str, keeps_numbers: bool) -> bool:
    a, b = tokens_in(theirs), tokens_in(ours)
    if words_in(theirs) != words_in(ours) or [x.is_word for x in a] != [x.is_word for x in b]:
        return False
    # A whole number may be a label, a count from 0, or a value shown without its decimals.
    return any(
        not x.fits(y) and ((x.room and y.room) or (keeps_numbers and not x.room and not y.room))
        for x, y in zip(a, b, strict=True)
    )
