from pathlib import Path

from matclust.mscript import manual


def test_the_manual_lists_every_function():
    page = Path(__file__).parents[2] / "docs" / "script-functions.md"
    listed = page.read_text(encoding="utf-8").partition(manual.MARK)[2]
    assert listed == manual.listing(), "Run python -m matclust.mscript.manual"
