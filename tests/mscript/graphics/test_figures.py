"""MATLAB's rules for figures, as a script reads them back."""
# ruff: noqa: E501

import numpy as np
import pytest
from numpy.testing import assert_allclose

from matclust.mscript import run_code
from matclust.mscript.errors import ScriptError

BLUE, ORANGE = "[0 0.447 0.741]", "[0.85 0.325 0.098]"
TREE = "Z = linkage([0; 1; 5; 7]);"

RULES = [
    # hold and the colour order
    ("plot(1:3); title a; plot(1:2);", "numel(gca().Children)", "1"),
    ("plot(1:3); title a; plot(1:2);", "get(get(gca, 'Title'), 'String')", "''"),
    ("plot(1:3); hold on; h = plot(1:2);", "h.Color", ORANGE),
    ("plot(1:3); hold on; plot(1:2); hold off; h = plot(1);", "h.Color", BLUE),
    ("plot(1:3); line([0 1], [0 1]); text(0, 0, 'a');", "get(gca().Children, 'Type')", "{'text'; 'line'; 'line'}"),
    ("hold on; plot(1:3);", "get(gca, 'Box')", "'off'"),
    ("yyaxis left; plot(1:2); yyaxis right; h = plot(5:6); ylim([0 9]); yyaxis left;", "[h.Color ylim]", f"[{ORANGE} 1 2]"),
    # data and line codes
    ("h = plot([1 2; 3 4; 5 6]);", "[h.YData]", "[1 3 5 2 4 6]"),
    ("h = plot(1:2, [1 2; 3 4; 5 6]);", "h(3).YData", "[5 6]"),
    ("h = plot(1, 1, 'g*', 2, 2, '-.sk');", "{h.Color, h.LineStyle, h.Marker}", "{[0 1 0], [0 0 0], 'none', '-.', '*', 's'}"),
    ("h = plot(1, 1, 'black.-', 'markers', 9, 'MarkerFace', 'r');", "[h.Color h.MarkerSize h.markerfacecolor]", "[0 0 0 9 1 0 0]"),
    ("h = scatter(1:4, 1:4, 9, 'r', 'filled');", "{h.CData, h.SizeData, h.MarkerFaceColor}", "{[1 0 0], 9, 'flat'}"),
    ("b = bar([1 2; 3 4], 'stacked');", "b(2).YEndPoints", "[3 7]"),
    ("b = bar([1 2; 3 4]);", "round(7 * b(2).XEndPoints, 9)", "[8 15]"),
    ("[n, c] = hist([1 2 2 3 9], 4);", "{n, c, findobj('Type', 'figure') == 1}", "{[4 0 0 1], [2 4 6 8], false(0)}"),
    ("hist([NaN NaN]); [n, c] = hist([NaN NaN], 2); [m, d] = hist([1 NaN 3], 2);", "[n, isnan(c), m, d]", "[0 0 1 1 1 1 1.5 2.5]"),
    ("h = waterfall([1 2; 3 4]);", "h.ZData", "[1 1; 1 3; 2 4; 1 1]"),
    ("h = histogram([1 2 2 3], [0 2 4], 'Normalization', 'probability');", "h.Values", "[0.25 0.75]"),
    ("boxplot([1 2 3 4 50]);", "{get(findobj('Tag', 'Median'), 'YData'), get(findobj('Tag', 'Outliers'), 'YData')}", "{[3 3], 50}"),
    ("C = contour([0 2; 0 2], [1 1]);", "[C(:, 1)' C(1, 2:3)]", "[1 2 1.5 1.5]"),
    # figures, subplots and tiles
    ("figure(3); figure; close(1); f = figure;", "f.Number", "1"),
    ("a = figure; b = figure; figure(a); close;", "[gcf == b, ishandle(a)]", "[true false]"),
    ("a = subplot(221); subplot(222); b = subplot(2, 2, 1);", "a == b", "true"),
    ("a = subplot(221); b = subplot(224); subplot(2, 1, 1);", "isvalid([a b])", "[false true]"),
    ("subplot(2, 2, 1);", "round(get(gca, 'Position'), 4)", "[0.13 0.5838 0.3347 0.3412]"),
    ("t = tiledlayout('flow'); a = nexttile; nexttile; nexttile;", "[t.GridSize, nexttile(1) == a]", "[2 2 1]"),
    # limits and ticks
    ("plot([0.3 9.2], [-2.15 2.6]);", "axis", "[0 10 -3 3]"),
    ("plot([0.3 9.2], [1 2]); axis tight;", "xlim", "[0.3 9.2]"),
    ("plot(0:1);", "yticks", "(0:10) / 10"),
    ("imagesc(magic(3));", "{axis, caxis, get(gca, 'YDir')}", "{[0.5 3.5 0.5 3.5], [1 9], 'reverse'}"),
    ("semilogy([2 300]);", "ylim", "[1 1000]"),
    ("ax = gca; ax.XAxis.Limits = [2 3]; ax.XLabel.String = 'x';", "{xlim, ax.XLimMode, ax.XLabel.String}", "{[2 3], 'manual', 'x'}"),
    # legends
    ("plot(magic(3)); g = legend('a', 'b', 'loc', 'NW'); hold on; plot(1);", "[g.String, {g.Location}]", "{'a', 'b', 'data1', 'northwest'}"),
    ("h = plot(magic(3)); legend(h([3 1]), {'c', 'a'});", "h(3).DisplayName", "'c'"),
    ("plot(eye(2)); g = legend('Position', 'Color');", "g.String", "{'Position', 'Color'}"),
    # arrays of handles, and defaults
    ("h = zeros(1, 2); hold on; h(1) = plot(1); h(2) = plot(2); set(h, 'LineWidth', 3);", "get(h, 'linew')", "{3; 3}"),
    ("hold on; h(3) = plot(1); h(1) = plot(2); h(2) = []; h = [h, plot(3)];", "[h.YData]", "[2 1 3]"),
    ("h = plot(eye(2)); set(h, {'Marker'}, {'o'; 'x'}); delete(h(1));", "get(findobj(gca, 'Type', 'line'), 'Marker')", "'x'"),
    ("set(0, 'defaultLineLineWidth', 2); h = plot(1);", "h.LineWidth", "2"),
    ("colormap(jet(3));", "colormap", "[0 0 1; 0 1 1; 1 1 0]"),
    ("h = plot(eye(2)); h(1).Annotation.LegendInformation.IconDisplayStyle = 'off'; legend b", "h(2).DisplayName", "'b'"),
    ("h = plot(eye(3));", "[ismember(h(2), h), setdiff(h, h(1:2)) == h(3)]", "[true true]"),
    ("imagesc(1); c = colorbar; a = gca;", "c.Position([2 4])", "a.Position([2 4])"),
    ("plot(1); set(gca, 'XTickLabels', {'a'}); a = gca; a.YRuler.Limits = [1 4];", "{xticklabels, ylim}", "{{'a'}, [1 4]}"),
    ("yyaxis right; hold on; plot(1:2); h = plot(2:3);", "h.LineStyle", "'--'"),
    ("[a, h] = plotyy(1, 1, 2, 2); hold(a(2), 'on'); plot(a(2), 3);", "[isvalid(h), numel(a(2).Children)]", "[1 2]"),
    ("legend; hold on; for k = 1:60, plot(k); end", "numel(legend().String)", "50"),
    # other plots
    ("p = patch('Vertices', [0 0; 2 0; 2 3], 'Faces', [3 1 2]); p.Vertices(3, 2) = 5;", "p.YData", "[5 0 0]'"),
    ("p = patch([0 1 1], [0 0 2], 'r');", "{p.Vertices, p.Faces}", "{[0 0; 1 0; 1 2], 1:3}"),
    ("h = heatmap([1 2; 3 4]); h.YDisplayData = flipud(h.YDisplayData);", "h.ColorDisplayData", "[3 4; 1 2]"),
    ("b = boxchart([1; 1; 2; 2], (1:4)', 'GroupByColor', {'u'; 'v'; 'u'; 'v'});", "{b(2).DisplayName, b(2).YData}", "{'v', [2 4]}"),
    ("h = histogram(categorical([1 2 2]), 'DisplayOrder', 'descend');", "{h.Values, h.Categories}", "{[2 1], {'2'; '1'}}"),
    ("h = geoplot([30 31], [120 121], 'r', 40, 110);", "[h.XData]", "[120 121 110]"),
    ("boxplot([1 2 3 4 50], 1, 'g*', 0);", "get(findobj('Tag', 'Outliers'), {'XData', 'Marker'})", "{50, '*'}"),
    ("h = bar3([1 2; 3 4], 'stacked');", "[numel(h), max(h(2).ZData(:))]", "[2 7]"),
    ("[~, a] = gplotmatrix(magic(3), [], [1; 1; 2]);", "size(a)", "[4 3]"),
    # matclust's own pictures
    (TREE + "H = dendrogram(Z);", "[H(3).XData; H(3).YData]", "[1.5 1.5 3.5 3.5; 1 4 4 2]"),
    (TREE + "[~, ~, order] = dendrogram(Z);", "str2num(get(gca, 'XTickLabel'))'", "order"),
    (TREE + "a = subplot(121); plot(1); subplot(122); dendrogram(Z); hold on; plot(1);", "[numel(a.Children) numel(gca().Children)]", "[1 4]"),
    ("p = [1; 2]; q = p; scatter(table(p, q), 'p', 'q');", "{gca().XLabel.String, gca().YLabel.String}", "{'p', 'q'}"),
    ("p = [1; 2; 3]; h = gscatter(p, p + 1, {'b'; 'a'; 'b'});", "{h(1).XData, h(2).DisplayName, gca().XLabel.String}", "{[1 3], 'a', 'p'}"),
    ("s = silhouette([0; 1; 5; 7], [1; 1; 2; 2]);", "[size(s), numel(findobj('Type', 'axes'))]", "[4 1 0]"),
    ("e = evalclusters([0; 1; 5; 7; 20], 'linkage', 'cal', 'KList', 2:3); h = plot(e);", "h.YData", "e.CriterionValues"),
    ("c = clustergram([0 1; 9 9; 0 2], 'RowLabels', {'a', 'b', 'c'});", "c.RowLabels{2}", "'c'"),
    (TREE + "dendrogram(Z);", "xlim", "[0 5]"),
    ("grpstats([1; 3; 5; 9], [1; 1; 2; 2], 0.05); h = findobj('Type', 'errorbar');", "[h.YData round(h.YPositiveDelta, 2)]", "[2 7 12.71 25.41]"),
    ("h = plot(graph([1 2], [2 3]), 'XData', 4:6, 'YData', 1:3); h.NodeCData = [1 1 2]; old = h.LineWidth; highlight(h, [3 2], 'NodeColor', 'r', 'LineWidth', 3);", "{h.NodeCData, h.NodeColor(2, :), h.LineWidth, old}", "{[1 1 2], [1 0 0], [0.5 3], [0.5 0.5]}"),
    ("h = plot(eye(2)); [h.LineWidth] = deal(2, 3);", "[h.LineWidth]", "[2 3]"),
    ("k = categorical([1; 2], 1:2, {'low', 'high'}); g = [2; 1]; h = heatmap(table(k, g), 'k', 'g');", "h.ColorData", "[0 1; 1 0]"),
    ("plot(1); set(gca, 'LooseInset', get(gca, 'TightInset'));", "size(gca().TightInset)", "[1 4]"),
    ("c = confusionchart([1 1 2], [1 2 2]);", "c.NormalizedValues", "[1 1; 0 1]"),
]  # fmt: skip


@pytest.mark.parametrize(("code", "read", "expected"), RULES)
def test_rule(code, read, expected):
    found = run_code(f"{code}\nours = {read}; same = isequal(ours, {expected});").variables()
    assert found["same"], found["ours"]


def test_parula_runs_from_blue_to_yellow():
    table = run_code("p = parula;").variables()["p"]
    assert table.shape == (256, 3)
    assert_allclose(255 * table[[0, -1]], np.array([[0x3E, 0x26, 0xA8], [0xF9, 0xFB, 0x15]]))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("plot(1:3, 1:4)", "1×3, 1×4"),
        ("plot(1, 'rq')", "'rq' is neither a line code"),
        ("plot(1, 'Colour', 'r')", "no property 'Colour'"),
        ("plot(1, 'Color', [1 2 3])", "from 0 to 1"),
        ("h = plot(1); plot(2); h.Color = 'r';", "deleted"),
        ("hist(1:3, NaN)", "empty or NaN"),
        ("xlim([2 1])", "must increase"),
        ("daspect([0 1 1])", "above 0"),
        ("set(gca, 'Position', [0 0])", "4 elements"),
        ("title('a', 'Color', 'flat')", "cannot be 'flat'"),
        ("subplot(2, 2, 5)", "no subplot 5"),
        ("scatter(1:4, 1:4, 5, 1:2)", "4 values"),
        ("plot(1); set(gca, 'ButtonDownFcn', @sin)", "ButtonDownFcn"),
        ("delete('data.csv')", "delet"),
    ],
)
def test_a_bad_call_is_named(code, cause):
    with pytest.raises(ScriptError, match=cause):
        run_code(code)


def test_a_cosmetic_property_gets_one_notice(capsys):
    run_code("for k = 1:3, figure('WindowStyle', 'docked'); end")
    assert capsys.readouterr().err.count("WindowStyle") == 1
