"""How MATLAB's optional arguments and outputs become those of a Python function."""

from __future__ import annotations

from matclust.mscript import syntax as s
from matclust.mscript.port.code import Code, Unportable, is_attribute

# For ``nargin OP n``: what to add to n for the parameter's number, and whether it was given.
_TESTS = {"<": (0, False), "<=": (1, False), ">": (1, True), ">=": (0, True)}


def declared(function: s.FunctionDefinition) -> list[s.Argument]:
    """The lines of its ``arguments`` block."""
    return [node for node in function.body if isinstance(node, s.Argument)]


def options_name(function: s.FunctionDefinition) -> str | None:
    """The struct that holds its name-value options."""
    names = {node.name for node in declared(function) if node.option}
    if len(names) > 1:
        raise Unportable("options in more than one struct")
    return min(names, default=None)


def positional(function: s.FunctionDefinition) -> list[str]:
    """The parameters that take one argument each."""
    others = {"varargin", *(node.name for node in declared(function) if node.option)}
    return [name for name in function.parameters if name not in others]


def mentions(function: s.FunctionDefinition, *names: str) -> bool:
    """Whether a function's own body has one of some names."""
    nodes = s.walk(function.body, into_functions=False)
    return any(isinstance(node, s.Name) and node.name in names for node in nodes)


def counts_outputs(function: s.FunctionDefinition) -> bool:
    """Whether its callers must say how many outputs they want."""
    return "varargout" in function.outputs or mentions(function, "nargout", "nargoutchk")


def tested_parameter(function: s.FunctionDefinition, node: s.Node) -> tuple[str, bool] | None:
    """The parameter that a comparison of ``nargin`` is about, and whether it says it was given."""
    if not (isinstance(node, s.Binary) and isinstance(node.right, s.Number)):
        return None
    if s.dotted_name(node.left) != "nargin":
        return None
    names, number = positional(function), int(node.right.value.real)
    tests = dict(_TESTS)
    if "varargin" not in function.parameters and number == len(names):
        tests |= {"==": (0, True), "~=": (0, False)}
    elif number == 0:
        tests |= {"==": (1, False), "~=": (1, True)}
    if node.operator not in tests:
        return None
    offset, is_given = tests[node.operator]
    name = dict(enumerate(names, 1)).get(number + offset, "~")
    return None if name == "~" else (name, is_given)


def with_keywords(
    function: s.FunctionDefinition, args: list[Code]
) -> tuple[list[Code], dict[str, Code]]:
    """A call's arguments, with its name-value pairs apart."""
    options = {node.option.lower(): node.option for node in declared(function) if node.option}
    is_name = [str(arg.value).lower() in options for arg in args]
    if True not in is_name:
        return args, {}
    start = is_name.index(True)
    if not all(is_name[start::2]) or (len(args) - start) % 2:
        raise Unportable("an option whose name is not written out in full")
    if not all(map(is_attribute, options.values())):
        raise Unportable("an option whose name is a word of Python's")
    pairs = zip(args[start::2], args[start + 1 :: 2], strict=True)
    return args[:start], {options[name.value.lower()]: value for name, value in pairs}
