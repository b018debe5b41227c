"""Shares each job of exact-order linkage among threads.

A job takes microseconds, too few to wake a thread, so assistants spin. Each always does the same
part, whose slots then stay in its cache. A part that nobody has begun, the poster takes back.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import helper, inlined, kernel
from matclust._runtime.simd import read_shared, swap_shared, write_shared
from matclust.hierarchy._linkage import pair_rows as of
from matclust.hierarchy._linkage.pair_rows import State
from matclust.hierarchy._linkage.sweeps import ENROL, FIRST, MOVE, PICK, sweep


@inlined
def _take(line: np.ndarray) -> bool:
    return read_shared(line, of.POSTED) > 0 and swap_shared(line, of.POSTED, 0.0) > 0


@kernel
def assist(state: State, part: int) -> None:
    """Do one part of each job, until its line is closed."""
    line = state[-1][of.PARTS + part]
    while not read_shared(line, of.CLOSED):
        if _take(line):
            sweep(state, part)
            write_shared(line, of.DONE, 1.0)


@helper
def carry_out(state: State, kind: float, slot: int, row: int) -> tuple[float, int]:
    """Do a job, and give its value. A least distance comes with its slot."""
    job, lines = state[-1][of.JOB], state[-1][of.PARTS :]
    job[of.KIND], job[of.SLOT], job[of.ROW] = kind, slot, row
    for part in range(1, len(lines)):
        write_shared(lines[part], of.POSTED, 1.0)
    value = place = 0.0
    for part in range(len(lines)):
        line = lines[part]
        if part == 0 or _take(line):
            sweep(state, part)
            line[of.MISSED] += 1
        else:
            while not read_shared(line, of.DONE):
                pass
            line[of.DONE], line[of.HELPED] = 0.0, line[of.HELPED] + 1
        if part and kind in (ENROL, MOVE):
            value += line[of.VALUE]
        elif part and kind in (PICK, FIRST):
            value = max(value, line[of.VALUE])
        elif part == 0 or line[of.VALUE] < value:
            value, place = line[of.VALUE], line[of.PLACE]
    return value, int(place)
