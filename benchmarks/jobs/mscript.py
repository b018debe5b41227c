"""MATLAB scripts beside GNU Octave: loops in a process that has started, and whole processes."""

from __future__ import annotations

import io
import subprocess
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import process
from benchmarks.job import Contest, Job, close

_OCTAVE = ["octave-cli", "--norc", "--quiet"]
_DATA = "X = reshape(mod((1:n * 4) .^ 2 * 0.618, 7), n, 4);"
# Each sets `s` from `n`. Octave wants a script's functions first, and MATLAB takes them anywhere.
LOOPS = {
    "scalar loop": """
        s = 0;
        for k = 1:n
            if mod(k, 3) == 0 && s > 1, s = s - sqrt(k); else, s = s + k * 0.5; end
        end""",
    "element indexing": """
        A = zeros(n / 100, 100);
        for i = 2:n / 100
            for j = 2:100, A(i, j) = (A(i - 1, j) + A(i, j - 1)) / 2 + 1; end
        end
        s = A(end);""",
    "row slices": f"""{_DATA}
        d = zeros(n, 1);
        for k = 2:n, d(k) = sqrt(sum((X(k, :) - X(k - 1, :)) .^ 2)); end
        s = sum(d);""",
    "row updates": f"""{_DATA}
        for k = 2:n, row = X(k - 1, :); X(k, :) = X(k, :) + row / 2; end
        s = sum(X(:));""",
    "function calls": """
        function y = mix(a, b)
            y = a / 2 + b;
        end
        twice = @(a) 2 * a;
        s = 0;
        for k = 1:n, s = mix(s, twice(k)); end""",
    "growing arrays": """
        x = []; c = {};
        for k = 1:n, x(end + 1) = k; c{end + 1} = k; end
        s = sum(x) + numel(c);""",
}
SCRIPTS = {
    "hierarchical": f"""{_DATA}
        Z = linkage(pdist(zscore(X)), 'average');
        s = sum(Z(:, 3));""",
    "k-means": f"""{_DATA}
        [~, ~, sumd] = kmeans(X, 3, 'Start', X(1:3, :), 'MaxIter', 500);
        s = numel(sumd);""",
}


class _Folder:
    """Holds a script for as long as a contest needs it."""

    def __init__(self, code: str, n: int) -> None:
        self.folder = TemporaryDirectory()
        self.script = Path(self.folder.name, "job.m")
        self.script.write_text(f"n = {n};\n{code}\nfprintf('%.17g\\n', s);")


def _running_octave(job: _Folder) -> Callable[[], float]:
    pipes = subprocess.PIPE
    octave = subprocess.Popen(
        _OCTAVE, stdin=pipes, stdout=pipes, stderr=subprocess.DEVNULL, text=True
    )
    weakref.finalize(job, octave.communicate)

    def run() -> float:
        assert octave.stdin and octave.stdout
        command = f"clear; try, source('{job.script}'); catch, disp(NaN), end; fflush(stdout);"
        print(command, file=octave.stdin, flush=True)
        return float(octave.stdout.readline())

    return run


def _loop(code: str, kind: str, n: int) -> Contest:
    from matclust.mscript import run_code

    job = _Folder(code, n)

    def ours() -> float:
        return run_code(job.script.read_text(), stdout=io.StringIO()).variables()["s"]

    return Contest(ours, {"Octave": _running_octave(job)}, close)


def _whole(code: str, kind: str, n: int) -> Contest:
    job = _Folder(code, n)

    def octave() -> float:
        command = [*_OCTAVE, "--eval", f"pkg load statistics; source('{job.script}')"]
        return float(subprocess.check_output(command, stderr=subprocess.DEVNULL))

    return Contest(
        lambda: float(process.run("-m", "matclust", "run", str(job.script))), {"Octave": octave}
    )


JOBS = [
    *(
        Job(
            f"matclust run, {name}, {n:,}x4",
            n,
            2,
            partial(_whole, code),
            ("mixture",),
            whole_process=True,
        )
        for name, code in SCRIPTS.items()
        for n in (20, 200, 1_000)
    ),
    *(
        Job(
            f".m {name}, {n:,} passes",
            n,
            1 if "growing" in name else 2,
            partial(_loop, code),
            ("mixture",),
        )
        for (name, code), n in zip(
            LOOPS.items(), (100_000, 100_000, 30_000, 30_000, 50_000, 10_000), strict=True
        )
    ),
]
