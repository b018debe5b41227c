"""Model formulas, in Wilkinson and Rogers' (1973) notation."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import choice
from matclust.mscript.values import Value

Term = tuple[str, ...]  # The variables that are multiplied. The constant has none.

_NAMED_MODELS = ("constant", "linear", "interactions", "purequadratic", "quadratic")
_FACTOR = r"\w+(\^\d)?"


def named_terms(name: Value, variables: Sequence[str]) -> set[Term]:
    """The terms of a model such as 'quadratic'."""
    model = choice(name, *_NAMED_MODELS)
    terms: set[Term] = {(), *((x,) for x in variables if model != "constant")}
    terms.update(itertools.combinations(variables, 2) if model in _NAMED_MODELS[2::2] else ())
    terms.update((x, x) for x in variables if model.endswith("quadratic"))
    return terms


def _expanded(product: str) -> set[Term]:
    """``a*b`` holds a, b and a:b, and ``a^2`` holds a."""
    terms: set[Term] = set()
    for crossed in product.split("*"):
        powers = [factor.partition("^")[::2] for factor in crossed.split(":")]
        choices = [[(x,) * k for k in range(1, int(power or 1) + 1)] for x, power in powers]
        new = {sum(parts, ()) for parts in itertools.product(*choices)}
        terms |= new | {a + b for a in terms for b in new}
    return {tuple(sorted(term)) for term in terms}


def formula_terms(text: str) -> set[Term]:
    """The terms on the right of a formula."""
    terms: set[Term] = {()}
    for sign, product in re.findall(r"([+-]?)([^+-]+)", "".join(text.split())):
        if not re.fullmatch(f"{_FACTOR}([*:]{_FACTOR})*", product):
            raise unsupported(f"'{product}' in a formula", f"公式中的 '{product}'")
        found = {()} if product == "1" else _expanded(product)
        terms = terms - found if sign == "-" else terms | found
    return terms


def in_order(terms: set[Term], variables: list[str]) -> list[Term]:
    """By degree, with products before powers, and then as the variables come."""
    places = [sorted(map(variables.index, term)) for term in terms]
    places.sort(key=lambda term: (len(term), -len(set(term)), term))
    return [tuple(variables[place] for place in term) for term in places]


def product_name(factors: Sequence[str]) -> str:
    """``a:b^2``."""
    powers = {x: factors.count(x) for x in factors}
    return ":".join(x if power == 1 else f"{x}^{power}" for x, power in powers.items())


def formula_text(terms: list[Term]) -> str:
    """The right side of a formula. A product takes in its factors, if the model has them."""
    pairs = [t for t in terms if len(set(t)) == len(t) == 2 and {t[:1], t[1:]} <= set(terms)]
    taken = {(x,) for pair in pairs for x in pair}
    return " + ".join(
        "*".join(term) if term in pairs else product_name(term) or "1"
        for term in terms
        if term not in taken
    )
