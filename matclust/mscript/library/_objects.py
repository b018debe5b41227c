"""The base of objects that are read through their properties."""

from __future__ import annotations

from matclust.mscript.values import Object, Value


class Record(Object):
    """An object whose `properties` are all that ``obj.name`` can read."""

    def get(self, name: str) -> Value:
        known = self.properties()
        return known[name] if name in known else super().get(name)
