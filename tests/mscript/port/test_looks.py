"""How a port's figures look, which the comparison of their data does not cover."""

import runpy

import matplotlib
import pytest
from matplotlib import pyplot

from matclust.cli.port import checked_port


@pytest.fixture
def drawn(tmp_path, monkeypatch):
    """Runs the port of a script, and gives all the axes that it drew."""
    monkeypatch.setattr(pyplot, "show", lambda: None)

    def run(text):
        script, out = tmp_path / "s.m", tmp_path / "s.py"
        script.write_text(text)
        port, verdict = checked_port(script, out)
        assert verdict.agrees
        out.write_text(port.source, encoding="utf-8")
        runpy.run_path(str(out))
        return [axes for number in pyplot.get_fignums() for axes in pyplot.figure(number).axes]

    with matplotlib.rc_context():
        pyplot.switch_backend("agg")
        pyplot.close("all")
        yield run
        pyplot.close("all")


def test_a_colormap_colours_all_of_one_figure(drawn):
    panels = "for k = 1:2, subplot(1, 2, k); imagesc(rand(3)); end"
    every = drawn(f"{panels}, colormap(hot); figure; imagesc(rand(3))")
    assert [axes.images[0].get_cmap().name for axes in every] == ["hot", "hot", "viridis"]


def test_markers_are_hollow_until_they_are_given_a_colour(drawn):
    [axes] = drawn("plot(1:3, 'rp'); hold on; h = plot(1:3, 'o'); set(h, 'MarkerFaceColor', 'g')")
    looks = [(line.get_marker(), line.get_markerfacecolor()) for line in axes.lines]
    assert looks == [("*", "none"), ("o", "g")]


def test_a_computed_subscript_is_a_subscript(drawn):
    [axes] = drawn(r"k = 2; plot(1:3); title(['\mu_' num2str(k)]); xlabel(sprintf('C_{%d}', k))")
    assert (axes.get_title(), axes.get_xlabel()) == ("μ$_{2}$", "C$_{2}$")


def test_an_image_keeps_its_caption(drawn):
    [axes] = drawn("imshow(rand(4)); xlabel('before')")
    assert axes.axison and axes.get_xlabel() == "before" and not len(axes.get_xticks())


def test_computed_text_is_never_mathtext(drawn):
    [axes] = drawn("name = 'a_b_c'; plot(1:3); title(['file_' name])")
    assert axes.get_title() == "file_a_b_c"
