"""Runs MATLAB scripts that analyse data. See docs/running.md; docs/mscript.md has the design."""

from matclust.mscript.errors import ScriptError
from matclust.mscript.running import run, run_code

__all__ = ["ScriptError", "run", "run_code"]
