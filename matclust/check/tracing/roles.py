"""What a script's text tells of its variables: which are counters, indices or layout."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from matclust.mscript import syntax as s

_LAYOUT = {"axis", "xlim", "ylim", "zlim", "clim", "caxis", "colormap", "get", "gca", "gcf"}
_LAYOUT |= {"lines", "jet", "hsv", "parula", "turbo", "hot", "cool"}
# The outputs, counted from 0, that are positions or labels.
_POSITIONS = {
    **dict.fromkeys(["find", "ind2sub"], (0, 1)),
    **dict.fromkeys(["min", "max", "mink", "maxk", "sort", "sortrows", "ismember"], (1,)),
    **dict.fromkeys(["unique", "intersect", "setdiff", "dendrogram", "pdist2"], (1, 2)),
    **dict.fromkeys(["randperm", "randsample", "knnsearch", "optimalleaforder", "sub2ind"], (0,)),
    **dict.fromkeys(["cluster", "clusterdata", "kmeans", "spectralcluster", "grp2idx"], (0,)),
    **dict.fromkeys(["dbscan", "perms"], (0,)),
    "kmedoids": (0, 4),
    "datasample": (1,),
}
_PASSING_ON = ("unique", "sort", "setdiff", "union", "intersect", "mode", "reshape")
_COMPONENTS = {
    **dict.fromkeys(["pca", "princomp"], (0, 1)),
    **dict.fromkeys(["pcacov", "cmdscale", "eig", "eigs", "mdscale", "null", "orth"], (0,)),
    **dict.fromkeys(["svd", "svds"], (0, 2)),
}


@dataclass
class Roles:
    """Names, without their functions'."""

    variables: set[str] = field(default_factory=set)
    counters: set[str] = field(default_factory=set)  # Of for loops.
    indices: set[str] = field(default_factory=set)  # A port may count these from 0.
    components: set[str] = field(default_factory=set)  # Their columns' signs are arbitrary.
    layout: set[str] = field(default_factory=set)  # From limits or colours that each library picks.
    functions: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, programs: Iterable[s.Program]) -> Roles:
        """The roles in these files."""
        nodes = list(s.walk(list(programs)))
        assignments = [node for node in nodes if isinstance(node, s.Assign)]
        functions = [node for node in nodes if isinstance(node, s.FunctionDefinition)]
        roles = cls(functions={node.name for node in functions})
        roles.counters = {node.variable for node in nodes if isinstance(node, s.For)}
        variables = roles.counters | {name for node in assignments for name in _targets(node)}
        variables |= {name for node in functions for name in node.parameters}
        roles.variables = variables
        roles.layout = derived(assignments, _LAYOUT - variables)
        roles.components = derived(assignments, _outputs(assignments, _COMPONENTS))
        roles.indices = roles.counters | _outputs(assignments, _POSITIONS)
        for node in nodes:
            if isinstance(node, s.Index) and s.root_name(node) in variables:
                roles.indices.update(name for part in node.arguments for name in _carried(part))
        for node in assignments * 2:  # The second pass follows a loop round.
            if roles.indices & _carried(node.value):
                roles.indices.update(_targets(node)[:1])
            if roles.indices.intersection(_targets(node)[:1]):
                roles.indices |= _carried(node.value) & variables
        return roles


def names_in(node: s.Node) -> set[str]:
    """The variables and functions that are named."""
    return {each.name for each in s.walk(node) if isinstance(each, s.Name)}


def inputs_of(node: s.Statement) -> set[str]:
    """The names that a statement reads. A variable that it only replaces is not among them."""
    if not isinstance(node, s.Assign):
        return names_in(node)
    parts = [target for target in node.targets if not isinstance(target, s.Name)]
    return {name for part in (node.value, *parts) for name in names_in(part)}


def derived(assignments: list[s.Assign], sources: Iterable[str]) -> set[str]:
    """`sources`, and every variable that is computed from one of them."""
    found, count = set(sources), -1
    flows = [(names_in(node.value), _targets(node)) for node in assignments]
    while count != (count := len(found)):
        found.update(name for reads, targets in flows if reads & found for name in targets if name)
    return found


def _targets(node: s.Assign) -> list[str]:
    return [s.root_name(target) or "" for target in node.targets]


def _outputs(assignments: list[s.Assign], outputs: dict[str, tuple[int, ...]]) -> set[str]:
    return {
        name
        for node in assignments
        for position, name in enumerate(_targets(node))
        if name and any(position in outputs.get(f, ()) for f in _carried(node.value))
    }


def _carried(node: s.Expression) -> set[str]:
    """The names whose values an expression passes on, at most shifted or rearranged."""
    match node:
        case s.Group(inner=inner) | s.Unary(operator="'" | ".'", operand=inner):
            return _carried(inner)
        case s.Binary(operator="+" | "-", left=left, right=s.Number()):
            return _carried(left)
        case s.Matrix(rows=rows):
            return {name for row in rows for item in row for name in _carried(item)}
        case s.Index(base=s.Name(name=name), arguments=[first, *_]) if name in _PASSING_ON:
            return {name} | _carried(first)
    return {s.root_name(node) or ""} - {""}
