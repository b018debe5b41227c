"""The objects XAxis, YAxis and ZAxis."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.model.kinds import INK
from matclust.mscript.graphics.model.labelled import Labelled
from matclust.mscript.graphics.model.properties import matching, switch
from matclust.mscript.indexing import take
from matclust.mscript.values import Object, Value

# A ruler's properties, each with the ending of the axes' property that it stands for.
_NAMES = {
    **{name: name for name in ("Color", "Label", "Scale", "MinorTick")},
    **{name: name for name in ("TickLabelRotation", "TickLabelFormat")},
    **{"Limits": "Lim", "TickValues": "Tick", "TickLabels": "TickLabel", "Direction": "Dir"},
}


class Ruler(Object):
    """``ax.XAxis``: another way to reach the axes' properties for one direction."""

    class_name = "matlab.graphics.axis.decorator.NumericRuler"

    def __init__(self, sides: list[Any], axis: str) -> None:
        self._sides, self._axis, self.shape = sides, axis, (len(sides), 1)

    def index(self, subscripts: Any) -> Value:
        places = take(np.arange(len(self._sides)).reshape(-1, 1), subscripts)
        return Ruler([self._sides[place] for place in np.ravel(places)], self._axis)

    def assign(self, subscripts: Any, value: Value) -> Value:
        return self

    def _name(self, text: str) -> str:
        found = matching(text, _NAMES)
        return self._axis + _NAMES[found[0]] if len(found) == 1 else text

    def get(self, name: str) -> Value:
        return Labelled.get(self._sides[0], self._name(name))

    def set(self, name: str, value: Value) -> Value:
        for side in self._sides:
            if name.lower() == "visible":
                side.values[f"{self._axis}Color"] = INK if switch(value, "Visible") else "none"
            else:
                Labelled.set(side, self._name(name), value)
        return self
