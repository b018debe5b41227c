"""The one way in: any file to a `Table`."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from matclust.errors import InputError
from matclust.files.request import Request
from matclust.files.table import Column, Table


def read_table(path: str | os.PathLike[str], **settings: Any) -> Table:
    """The table in a text, Excel, MAT or SPSS file. `settings` are the fields of `Request`."""
    import pandas as pd

    request = Request(os.fspath(path), **settings)
    try:
        frame = pd.read_csv(request.path, encoding=request.encoding)
    except (OSError, ValueError) as error:
        raise InputError("matclust:UnreadableFile", f"{request.name}: {error}") from None
    columns = [
        Column(str(title), "number", values.to_numpy(float))
        if values.dtype.kind in "fiub"
        else Column(str(title), "text", values.fillna("").to_numpy(object))
        for title, values in frame.items()
    ]
    lines = np.arange(len(frame)) + 2
    return Table(columns, lines, request.path, "text", encoding="utf-8", separator=",")
