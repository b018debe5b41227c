r"""Formulas, written once, as MathML for the page and as editable equations for Word.

The notation is a little of LaTeX: `x_{i}`, `x^{2}`, `\frac{a}{b}`, `\sqrt{a}`, `\bar{x}`,
`\text{words}`, `\sum{i}{term}` and `\under{min}{i}`. Every argument is in braces.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from html import escape

_PAIR = "d(x, y) = "
_GAP = "|x_{j} − y_{j}|"
_SQUARE = "(x_{j} − y_{j})^{2}"
_SQUARED_EUCLIDEAN = rf"{_PAIR}\sum{{j}}{{{_SQUARE}}}"

# By the key of the phrase that names each.
FORMULAS = {
    "scale.zscore": r"z = \frac{x − \bar{x}}{s}",
    "scale.minmax": r"z = \frac{x − x_{\text{min}}}{x_{\text{max}} − x_{\text{min}}}",
    "metric.euclidean": rf"{_PAIR}\sqrt{{\sum{{j}}{{{_SQUARE}}}}}",
    "metric.squaredeuclidean": _SQUARED_EUCLIDEAN,
    "metric.sqeuclidean": _SQUARED_EUCLIDEAN,
    "metric.seuclidean": _PAIR + r"\sqrt{\sum{j}{\frac{(x_{j} − y_{j})^{2}}{{s_{j}}^{2}}}}",
    "metric.mahalanobis": _PAIR + r"\sqrt{(x − y)^{\text{T}}S^{−1}(x − y)}",
    "metric.cityblock": rf"{_PAIR}\sum{{j}}{{{_GAP}}}",
    "metric.minkowski": rf"{_PAIR}(\sum{{j}}{{{_GAP}^{{q}}}})^{{1/q}}",
    "metric.chebychev": rf"{_PAIR}\under{{\text{{max}}}}{{j}}{_GAP}",
    "metric.cosine": _PAIR + r"1 − \frac{x^{\text{T}}y}{\sqrt{x^{\text{T}}x}\sqrt{y^{\text{T}}y}}",
    "metric.correlation": _PAIR + "1 − r(x, y)",
    "metric.abscorrelation": _PAIR + "1 − |r(x, y)|",
    "metric.spearman": _PAIR + r"1 − r(\text{rank}(x), \text{rank}(y))",
    "metric.hamming": _PAIR + r"\frac{N(x_{j} ≠ y_{j})}{p}",
    "metric.jaccard": _PAIR + r"\frac{N(x_{j} ≠ y_{j})}{p − N(x_{j} = y_{j} = 0)}",
    "metric.lance": _PAIR + r"\frac{1}{p}\sum{j}{\frac{|x_{j} − y_{j}|}{x_{j} + y_{j}}}",
    "linkage.single": r"D(A, B) = \under{\text{min}}{x ∈ A, y ∈ B}d(x, y)",
    "linkage.complete": r"D(A, B) = \under{\text{max}}{x ∈ A, y ∈ B}d(x, y)",
    "linkage.average": r"D(A, B) = \frac{1}{n_{A}n_{B}}\sum{x ∈ A}{\sum{y ∈ B}{d(x, y)}}",
    "linkage.weighted": r"D(A ∪ B, C) = \frac{D(A, C) + D(B, C)}{2}",
    "linkage.centroid": r"D(A, B) = d(\bar{x}_{A}, \bar{x}_{B})",
    "linkage.median": r"D(A ∪ B, C)^{2} = \frac{D(A, C)^{2} + D(B, C)^{2}}{2} − "
    r"\frac{D(A, B)^{2}}{4}",
    "linkage.ward": r"D(A, B) = \sqrt{\frac{2n_{A}n_{B}}{n_{A} + n_{B}}}"
    r"d(\bar{x}_{A}, \bar{x}_{B})",
    "formula.kmeans": r"J = \sum{i}{\sum{x ∈ G_{i}}{d(x, c_{i})}}",
    "formula.kmedoids": r"J = \sum{i}{\sum{x ∈ G_{i}}{d(x, m_{i})}}",
    "formula.fcm": r"J = \sum{i}{\sum{x}{u_{i}(x)^{m}d(x, c_{i})}}",
    "formula.gmm": r"f(x) = \sum{i}{π_{i}φ(x; μ_{i}, Σ_{i})}",
    "formula.bic": r"\text{BIC} = q\text{ ln }n − 2\text{ ln }L",
    "formula.dbscan": r"N(d(x, y) ≤ ε) ≥ \text{MinPts}",
    "formula.silhouette": r"s(x) = \frac{b(x) − a(x)}{\text{max}(a(x), b(x))}",
}

# The markup of each construct. The numbers stand for its arguments.
MATHML = {
    "letter": "<mi>{0}</mi>",
    "number": "<mn>{0}</mn>",
    "sign": "<mo>{0}</mo>",
    "text": "<mtext>{0}</mtext>",
    "group": "<mrow>{0}</mrow>",
    "(": '<mrow><mo stretchy="{1}">(</mo>{0}<mo stretchy="{1}">)</mo></mrow>',
    "|": '<mrow><mo stretchy="false">|</mo>{0}<mo stretchy="false">|</mo></mrow>',
    "_": "<msub>{0}{1}</msub>",
    "^": "<msup>{0}{1}</msup>",
    "frac": "<mfrac>{0}{1}</mfrac>",
    "sqrt": "<msqrt>{0}</msqrt>",
    "bar": '<mrow class="bar">{0}</mrow>',  # An accent is lost where there is no font for maths.
    "sum": "<mrow><munder><mo>∑</mo>{0}</munder>{1}</mrow>",
    "under": "<munder>{0}{1}</munder>",
}
_RUN = '<m:r><m:t xml:space="preserve">{0}</m:t></m:r>'
OMML = {
    "letter": _RUN,
    "number": _RUN,
    "sign": _RUN,
    "text": _RUN.replace("<m:r>", "<m:r><m:rPr><m:nor/></m:rPr>"),
    "group": "{0}",
    "(": "<m:d><m:e>{0}</m:e></m:d>",
    "|": '<m:d><m:dPr><m:begChr m:val="|"/><m:endChr m:val="|"/></m:dPr><m:e>{0}</m:e></m:d>',
    "_": "<m:sSub><m:e>{0}</m:e><m:sub>{1}</m:sub></m:sSub>",
    "^": "<m:sSup><m:e>{0}</m:e><m:sup>{1}</m:sup></m:sSup>",
    "frac": "<m:f><m:num>{0}</m:num><m:den>{1}</m:den></m:f>",
    "sqrt": '<m:rad><m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/><m:e>{0}</m:e></m:rad>',
    "bar": '<m:bar><m:barPr><m:pos m:val="top"/></m:barPr><m:e>{0}</m:e></m:bar>',
    "sum": '<m:nary><m:naryPr><m:chr m:val="∑"/><m:limLoc m:val="undOvr"/><m:supHide m:val="1"/>'
    "</m:naryPr><m:sub>{0}</m:sub><m:sup/><m:e>{1}</m:e></m:nary>",
    "under": "<m:limLow><m:e>{0}</m:e><m:lim>{1}</m:lim></m:limLow>",
}

_TOKEN = re.compile(r"\\text\{[^}]*\}|\\[a-z]+|\S")
_CLOSERS = {"{": "}", "(": ")", "|": "|"}


def typeset(formula: str, markup: Mapping[str, str]) -> str:
    """A formula in `MATHML` or in `OMML`.

    >>> typeset("x^{2}", MATHML)
    '<msup><mi>x</mi><mrow><mn>2</mn></mrow></msup>'
    """
    tokens = iter(_TOKEN.findall(formula))

    def sequence(closer: str = "") -> str:
        parts: list[str] = []
        while (token := next(tokens, closer)) != closer:
            if token in ("_", "^"):
                parts[-1] = markup[token].format(parts[-1], item(next(tokens)))
            else:
                parts.append(item(token))
        return "".join(parts)

    def item(token: str) -> str:
        if token in _CLOSERS:
            inside = sequence(_CLOSERS[token])
            tall = "true" if "∑" in inside else "false"
            return markup.get(token, markup["group"]).format(inside, tall)
        if token.startswith(r"\text"):
            return markup["text"].format(token[6:-1].replace(" ", "\u2009"))
        if token.startswith("\\"):
            template = markup[token[1:]]
            return template.format(*(item(next(tokens)) for _ in re.findall(r"\{\d\}", template)))
        kind = "letter" if token.isalpha() else "number" if token.isdigit() else "sign"
        return markup[kind].format(escape(token))

    return sequence()
