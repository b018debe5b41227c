"""Runs Python as a user would just after installing matclust."""

from __future__ import annotations

import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

_ROOT = Path(__file__).parents[1]


@cache
def _installed() -> TemporaryDirectory[str]:
    """A folder into which pip has installed this checkout."""
    folder = TemporaryDirectory()
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    install = [sys.executable, "-m", "pip", "install", *options, "--target", folder.name, _ROOT]
    subprocess.run(list(map(str, install)), check=True)
    return folder


def run(*arguments: str) -> bytes:
    """What `python *arguments` prints, run outside the checkout with an empty cache of kernels."""
    with TemporaryDirectory() as empty:
        settings = os.environ | {"PYTHONPATH": _installed().name, "MATCLUST_CACHE_DIR": empty}
        settings.pop("PYTHONDONTWRITEBYTECODE", None)  # The peers need their bytecode too.
        return subprocess.check_output([sys.executable, *arguments], env=settings, cwd=empty)
