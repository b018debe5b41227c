"""What a function's ``arguments`` block does to its inputs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from matclust.mscript import syntax as s
from matclust.mscript.errors import ScriptError, bad_count
from matclust.mscript.operators import transpose
from matclust.mscript.values import DTYPES, Value, class_of, shape_of, to_text, wrong_class

if TYPE_CHECKING:
    from matclust.mscript.evaluator.functions import Frame
    from matclust.mscript.session import Session


def read_options(frame: Frame, declared: list[s.Argument]) -> None:
    """Move a call's name-value pairs to the structs that the block declares for them."""
    structs = {node.option: node.name for node in declared if node.option}
    if not structs:
        return
    variables = frame.variables
    given = [variables.pop(node.name) for node in declared if node.name in variables]
    given += variables.pop("varargin").items()
    variables.update({name: {} for name in structs.values()})
    frame.nargin = 0
    for node in declared:
        is_name = bool(given) and type(given[0]) is str and given[0] in structs
        if node.option or not given or (node.default and is_name):
            break
        variables[node.name] = given.pop(0)
        frame.nargin += 1
    if len(given) % 2:
        raise bad_count(frame.function, "inputs")
    for name, value in zip(map(to_text, given[::2]), given[1::2], strict=True):
        found = [option for option in structs if option.lower().startswith(name.lower())]
        if name not in structs and len(found) != 1:
            raise ScriptError(
                "MATLAB:TooManyInputs",
                f"{frame.function} has no option '{name}'. It has {', '.join(structs)}.",
                f"{frame.function} 没有选项 '{name}'。可用选项：{', '.join(structs)}。",
            )
        option = name if name in structs else found[0]
        variables[structs[option]] = variables[structs[option]] | {option: value}


def conform(session: Session, value: Value, node: s.Argument) -> Value:
    """An input, converted to its declared class and, if it is a vector, orientation."""
    wanted = node.class_name
    if wanted and wanted != class_of(value):
        if wanted not in (*DTYPES, "string", "categorical"):
            raise wrong_class(
                value, f"a {wanted} as '{node.name}'", f" {wanted} 作为 '{node.name}'"
            )
        value = session.call(wanted, value)[0]
    extents = [size.value if isinstance(size, s.Number) else None for size in node.size]

    def fits(shape: tuple[int, ...]) -> bool:
        padded = shape + (1,) * (len(extents) - len(shape))
        same = (extent in (None, n) for extent, n in zip(extents, padded, strict=True))
        return len(padded) == len(extents) and all(same)

    shape = shape_of(value)
    if not extents or fits(shape) or (shape == (0, 0) and None in extents):
        return value
    if len(shape) == 2 and 1 in shape and fits(shape[::-1]):
        return transpose(value)
    size = f"({','.join(map(s.source_text, node.size))})"
    raise wrong_class(value, f"'{node.name}' of size {size}", f"大小为 {size} 的 '{node.name}'")
