"""What the figures look like in matplotlib, and how they are saved."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.backend_bases import FigureManagerBase
from numpy.testing import assert_allclose
from PIL import Image

from matclust.mscript import run_code
from matclust.mscript.errors import ScriptError
from matclust.mscript.graphics import output
from matclust.mscript.graphics.render import merging
from matclust.mscript.graphics.render.figure import pixels
from matclust.mscript.graphics.render.tex import convert

SETUP, *GALLERY = Path(__file__).with_name("gallery.m").read_text("utf-8").split("\n%% ")


def rendered(code):
    (figure,) = output.matplotlib_figures(run_code(code))
    return figure


@pytest.mark.filterwarnings("ignore:No installed font")
@pytest.mark.parametrize("section", GALLERY, ids=lambda text: text.partition("\n")[0])
def test_each_kind_of_picture_is_drawn_in_colour(section, capsys):
    picture = pixels(rendered(f"{SETUP}\n% {section}"), 40)
    assert np.mean(np.ptp(picture, axis=2) > 10) > 0.002
    assert "left out" not in capsys.readouterr().err


def test_plots_are_ordinary_artists_with_the_scripts_data():
    (axes,) = rendered("plot([1 2], [3 4], 'g--'); hold on; scatter(5, 6); bar(7, 8); title a").axes
    assert axes.lines[0].get_xydata().tolist() == [[1, 3], [2, 4]]
    assert axes.lines[0].get_color() == (0, 1, 0)
    assert axes.collections[0].get_offsets().tolist() == [[5, 6]]
    assert_allclose(axes.patches[0].get_center(), (7, 4))
    assert axes.get_title() == "a"


@pytest.mark.parametrize(
    "call",
    [
        "plot(x(k), y(k), 'o', 'Color', C(k, :), 'MarkerFaceColor', 'auto', 'MarkerSize', 9)",
        "scatter(x(k), y(k), 30 + k / 9, C(k, :), 'filled')",
        "scatter(x(k), y(k), 50, k, 'filled')",
        "plot([0 x(k)], [y(k) y(k)], 'r')",
    ],
)
def test_plots_from_a_long_loop_are_one_artist_and_look_the_same(call, monkeypatch):
    code = f"""x = mod(1:250, 7); y = mod(1:250, 5); C = prism(250); hold on
    for k = 1:250, {call}; end; axis([-1 7 -1 5])"""
    joined = rendered(code)
    assert len(joined.axes[0].lines) + len(joined.axes[0].collections) == 1
    monkeypatch.setattr(merging, "_FEWEST", 1000)
    apart = pixels(rendered(code), 96).astype(int)
    assert np.mean(abs(pixels(joined, 96) - apart) > 128) < 0.005


def test_dates_are_ticked_at_round_dates():
    (axes,) = rendered("plot(datenum(2020, 1:12, 15), 1:12); datetick('x', 'mm/dd')").axes
    assert {label.get_text()[2:] for label in axes.get_xticklabels()} == {"/01"}


def test_a_plot_whose_properties_disagree_is_left_out_with_a_warning(capsys):
    (axes,) = rendered("b = bar(1:3); b.YData = 1:2; hold on; plot(1:2)").axes
    assert len(axes.lines) == 1 and "A bar is left out" in capsys.readouterr().err


def test_a_figure_that_cannot_be_drawn_does_not_stop_the_others(tmp_path, capsys):
    session = run_code("plot([-realmax realmax]); figure; plot(1:2)")
    assert [path.name for path in output.finish(session, tmp_path, show=False)] == ["figure2.png"]
    assert "line 1 could not be drawn" in capsys.readouterr().err


def test_long_labels_and_outside_legends_stay_in_the_figure():
    figure = rendered(
        "barh(1:2); yticklabels({'a label of some length', 'b'});"
        "legend('beside the axes', 'Location', 'eastoutside')"
    )
    used = figure.axes[0].get_tightbbox()
    assert used.x0 >= 0 and used.x1 <= figure.bbox.width


@pytest.mark.parametrize(
    ("text", "interpreter", "shown", "is_math"),
    [
        (r"\alpha \leq 5^\circ", "tex", "α ≤ 5°", False),
        ("x_{ab}", "tex", r"x$_{\mathdefault{ab}}$", True),
        (r"a\_b {c}", "tex", "a_b c", False),
        ("$5 or $6", "tex", "$5 or $6", False),
        (r"{\itx}_i of", "tex", r"$\mathit{x}_{\mathdefault{i}}$ of", True),
        (r"\bf all", "tex", "all", False),
        ("a_b_c", "tex", r"a$_{\mathdefault{b}}{}_{\mathdefault{c}}$", True),
        (r"5\% $\bm{x} \le 1$", "latex", r"5% $\mathbf{x} \leq 1$", True),
        ("a_b", "none", "a_b", False),
        (r"$\frac{1}{2}$", "latex", r"$\frac{1}{2}$", True),
        (r"$\nonsense$", "latex", r"$\nonsense$", False),
    ],
)
def test_markup(text, interpreter, shown, is_math):
    converted, style = convert([text], interpreter)
    assert (converted, style["parse_math"]) == (shown, is_math)


def test_pictures_are_saved_only_in_the_working_folder(tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    run_code(
        "plot(1:2); saveas(gcf, 'a', 'jpg'); print -dpng -r48 b; print('c.pdf')", folder=folder
    )
    assert sorted(path.name for path in folder.iterdir()) == ["a.jpg", "b.png", "c.pdf"]
    assert Image.open(folder / "b.png").size == (280, 210)
    with pytest.raises(ScriptError, match="was not written"):
        run_code("plot(1:2); saveas(gcf, '../a.png')", folder=folder)
    assert list(tmp_path.iterdir()) == [folder]


def test_closed_figures_are_saved_and_only_open_ones_are_shown(tmp_path, monkeypatch):
    session = run_code("plot(1); close\nfigure\nfigure('Name', 'kept');\nplot(2)\nx = 1;")
    saved = output.finish(session, tmp_path, show=False)
    assert [session.figure_lines[path.name] for path in saved] == [1, 4]
    titles = []
    pyplot.close("all")
    monkeypatch.setattr(output, "_has_display", lambda: True)
    monkeypatch.setattr(FigureManagerBase, "set_window_title", lambda _, text: titles.append(text))
    monkeypatch.setattr(pyplot, "show", lambda: titles.append(pyplot.get_fignums()))
    output.finish(session, None, show=True)
    assert titles[-2:] == ["Figure 2: kept", [1]]


def test_a_run_that_shows_nothing_does_not_load_matplotlib():
    script = """
import sys
from matclust.mscript import run_code
from matclust.mscript.graphics.output import finish
code = '''X = rand(9, 2); g = kmeans(X, 2); dendrogram(linkage(X)); figure; silhouette(X, g)
subplot(121); gscatter(X(:, 1), X(:, 2), g, 'rb'); legend a b; axis; clustergram(X);'''
finish(run_code(code), None, show=True)
sys.exit('matplotlib' in sys.modules)
"""
    settings = os.environ | {"MPLBACKEND": "Agg", "PYTHONPATH": str(Path(__file__).parents[3])}
    done = subprocess.run([sys.executable, "-c", script], env=settings, capture_output=True)
    assert done.returncode == 0 and b"--out" in done.stderr


def test_dates_are_labelled_in_the_tick_format():
    figure = rendered("plot(datetime(2020, 1, 1) + hours(0:24), 0:24); xtickformat('HH:mm')")
    assert "12:00" in [label.get_text() for label in figure.axes[0].get_xticklabels()]


def test_a_label_shows_under_an_image_but_not_after_axis_off():
    (image,) = rendered("imshow(eye(3)); xlabel a").axes
    (hidden,) = rendered("plot(1:3); xlabel a; axis off").axes
    assert image.xaxis.label.get_visible() and not hidden.xaxis.label.get_visible()
