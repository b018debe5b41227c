"""Draw the tutorial's pictures again, from its own code: python docs/tutorial/draw.py"""

import re
from pathlib import Path

import matplotlib.pyplot as plt

folder = Path(__file__).parent
page = (folder.parent / "tutorial.md").read_text(encoding="utf-8")
plt.rcParams |= {"figure.figsize": (6, 4), "figure.constrained_layout.use": True}
names: dict = {}
for block in re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
    prompted = re.findall(r"^>>> (.*)", block, re.MULTILINE)
    exec("\n".join(prompted) or block, names)
for number in plt.get_fignums():
    plt.figure(number).savefig(folder / f"{number}.png", dpi=90)
