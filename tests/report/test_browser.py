"""The report as a real browser lays it out and prints it."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from matclust.datasets import BEER_FILE
from tests.cli.running import awkward_table, blobs, named_table, printed

BROWSER = next(filter(None, map(shutil.which, ("chromium", "google-chrome", "chrome"))), None)
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
pytestmark = pytest.mark.skipif(BROWSER is None, reason="there is no Chromium or Chrome to test in")

# Measures the page at the width of A4 within its margins, and leaves the findings as its content.
PROBE = """<script>onload = () => {
  document.body.style.cssText = "width: 176mm; padding: 0";
  document.documentElement.style.fontSize = "10pt";
  const all = (selector) => [...document.querySelectorAll(selector)];
  document.body.textContent = JSON.stringify({
    title: document.title,
    language: document.documentElement.lang,
    scripts: document.scripts.length,
    elements: all("*").length,
    headings: all("h2").map((node) => node.innerText),
    pictures: all("img").map((node) => node.naturalWidth),
    spilt: all("body, .table, pre").filter((node) => node.scrollWidth > node.clientWidth).length,
    lost: all("a").filter((node) => !document.querySelector(node.hash)).length,
    text: document.body.innerText,
  });
}</script>"""


def browse(page, action):
    profile = page.parent / f"profile-{os.urandom(4).hex()}"
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [BROWSER, *FLAGS.split(), f"--user-data-dir={profile}", *as_root]
    done = subprocess.run([*command, action, page.as_uri()], capture_output=True, timeout=180)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def seen(folder):
    """What the page shows without its content policy, which would hide any fault in escaping."""
    text = (folder / "report.html").read_text(encoding="utf-8")
    copy = folder / "probed.html"
    copy.write_text(re.sub("<meta http-equiv.*", lambda _: PROBE, text), encoding="utf-8")
    body = re.search("<body[^>]*>(.*)</body>", browse(copy, "--dump-dom"), re.S)[1]
    found = json.loads(html.unescape(body))
    assert (found["scripts"], found["spilt"], found["lost"]) == (1, 0, 0)
    assert len(found["pictures"]) == 3 and min(found["pictures"]) > 1000
    return found


def pages(folder):
    browse(folder / "report.html", f"--print-to-pdf={folder / 'report.pdf'}")
    return len(re.findall(rb"/Type /Page\b", (folder / "report.pdf").read_bytes()))


def test_the_beers_in_english(tmp_path):
    printed("hier", BEER_FILE, "-k", 9, "--out", tmp_path)
    found = seen(tmp_path)
    assert (found["language"], found["headings"][1]) == ("en", "2 Formulas")
    assert "cophenetic correlation" in found["text"] and "No merge was tied" in found["text"]
    assert 5 <= pages(tmp_path) <= 12


def test_awkward_names_in_chinese(tmp_path):
    printed("kmeans", awkward_table(tmp_path / "a.csv"), "--lang", "zh", "--out", tmp_path)
    found = seen(tmp_path)
    assert (found["language"], found["title"]) == ("zh-CN", "K 均值聚类分析报告 – a.csv")
    assert "<script>document.title='run'</script>" in found["text"]


def test_a_hundred_thousand_rows_make_a_short_page(tmp_path):
    file = named_table(tmp_path / "a.csv", blobs(100_000)[0])
    printed("kmeans", file, "--replicates", 1, "--out", tmp_path)
    found = seen(tmp_path)
    assert "100,000 rows" in found["text"] and found["elements"] < 2000
    assert (tmp_path / "report.html").stat().st_size < 1_000_000
    assert pages(tmp_path) <= 9
