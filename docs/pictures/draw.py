"""Redraws each picture in this folder, or those named, from the example of the same name."""

import runpy
import sys
from pathlib import Path

from matplotlib import pyplot

FOLDER = Path(__file__).parent

pyplot.switch_backend("Agg")
pyplot.show = lambda: None
for name in sys.argv[1:] or [path.stem for path in FOLDER.glob("*.png")]:
    runpy.run_path(str(FOLDER.parents[1] / "examples" / f"{name}.py"))
    pyplot.savefig(FOLDER / f"{name}.png", dpi=80, bbox_inches="tight")
    pyplot.close("all")
