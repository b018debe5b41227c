"""Each script must port, agree with the runner, and agree again on other random data."""

from pathlib import Path

import pytest

from matclust.check.ports.side_by_side import check_script
from matclust.check.tracing.script import trace_script
from matclust.cli.port import checked_port

SCRIPTS = {
    "copies": """
        A = rand(3); B = A; B(1, 1) = 5; r = A(2, :); A(2, 2) = 9; C = bump(A);
        s.x = A; t = s; t.x = 1; u = A'; u(1, 2) = 0; c = cell(1, 2); c{1} = A; A(3, 3) = 7;
        function X = bump(X)
        X(1, 1) = 0;
        end""",
    "integers": """
        a = [1 2 3]; a(2) = 0.5; b = 1:4; p = b .^ -1; q = 2 ^ -2; m = rand(1, 4) > 0.5;
        n = m + m; m2 = -m; z = false(1, 3); z(2) = 3 > 2; k = 7 / 2; w = mod(-b, 3);
        big = (1:30) .^ 20; f = 1; for i = 1:18, f = f * i; end
        g = zeros(1, 3); g(2) = true; h = floor(k); e = round(2.5); pr = prod(1:22);""",
    "redrawn lines": "h=[]; for k=1:2, if isempty(h), h=plot(1:3); else, set(h,'YData',[3 2 1]); end, end",
    "objects": "cg = clustergram(rand(6, 4)); addTitle(cg, 'Genes'); order = cg.RowLabels;",
    "maps": """
        m = containers.Map(); words = {'a', 'b', 'a'};
        for i = 1:3, if isKey(m, words{i}), m(words{i}) = m(words{i}) + 1; else, m(words{i}) = 1; end, end
        n = containers.Map('KeyType', 'int32', 'ValueType', 'any'); v = rand(1, 3); n(1) = v; v(1) = 9;
        w = n(1); w(2) = 8; x = n(1) * v'; s.p = rand(1, 2); n(2) = s; s.p(1) = 0; t = n(2); t.p(2) = 1;
        n(3) = {v, 'c'}; n(4) = "text"; n(5) = []; n(6) = rand(2, 1); n(6) = n(6) + 1; n(7) = 'ab';
        for k = [1 2 7], item = n(k); disp(class(item)); disp(size(n(k))); end
        a = n(3); b = n(4) + "s"; c = isempty(n(5)); d = n(6)' * n(6);
        y = n(2).p; same = n; same(8) = true; has = [isKey(n, 8), ~isKey(n, 9), isKey(m, {'a', 'z'})];
        box.m = m; box.m('c') = 3; z = m('c'); try, m('q'), catch e, disp(e.identifier); end""",
    "cells of several classes": """
        c = {rand(1, 3), 'ab', 4, struct('a', 1), {1, 2}, true}; c{3} = 5;
        for k = 1:6, item = c{k}; fprintf('%s %d %d', class(item), size(item, 1), numel(item)); end
        for k = 1:6, if ischar(c{k}), disp(upper(c{k})); elseif isnumeric(c{k}), disp(c{k}); end, end""",
    "classes": "a = 5; b = 0; c = a / b; d = b / b; k = int32(7) / 2; x = single(rand(2)) * 2;",
    "remainders": """
        v = rand(1, 3); a = mod(5, 0); b = mod(v, 0); c = mod(1:3, 0:2); n = 0; d = mod(v, n);
        for k = 0:3, e = v(mod(k, k) + 1) + mod(7, k); f = mod(k, 2); end""",
    "captures": """
        k = 2; v = [1 2]; g = @(t) k * t + v(1); k = 3; v(1) = 9; a = g(1);
        for i = 1:2, f{i} = @(x) x + i; end, h = f{1}; b = h(1);""",
    "broadcasting": """
        r = rand(1, 3); c = rand(3, 1); M = rand(3); a = r + c; b = M - c; d = M ./ r; e = r * c;
        f = c * r; g = M * c; h = r * M; k = M \\ c; l = r / M; n = M ^ 2; o = c' * M * c;
        p = bsxfun(@minus, M, r); q = [M; r]; t = [M, c]; u = [c, c]; v = [r; r]; w = [r, 1, r];""",
    "subscripts": """
        M = rand(4, 5); v = rand(1, 6); a = M(:); b = M(7); c = M([1 3], [2 4]); d = M(end, end - 1);
        e = v(end:-1:1); f = M(M > 0.5); g = v(1:2:end); h = M(2:end, [1, 3:end]); k = v([1 2; 3 4]);
        M(M < 0.2) = 0; M(3) = 1; M(:, 2) = []; v(v > 0.9) = []; M(1, :) = M(2, :); n = v(2:1);
        M(:, 1) = 1:4; M([1 2], [1 2]) = [1 2; 3 4]; o = M(end); p = v(1:end - 2); [i, j] = find(M);
        q = M(1:3); M(:) = 1:16; w = rand(1, 5); x = w(1:0); y = w(1:end - 5); z = w(3:end - 9);""",
    "growth": """
        for i = 1:4, a(i) = i / 2; B(i, :) = rand(1, 3); C(:, i) = rand(2, 1); d{i} = rand(1, i); end
        e = []; F = []; g = [];
        for i = 1:3, e(end + 1) = i; F = [F; rand(1, 2)]; g = [g, i]; s(i).x = i; P(:, :, i) = rand(2); end
        a(9) = 1; h = [s.x]; clear a; a(2) = 1; k = 0; k(3) = 2; names = {}; names{end + 1} = 'x';""",
    "reductions": """
        X = rand(5, 3); X(2, 2) = NaN; [a, i] = max(X); [b, j] = min(X, [], 2); c = std(X); d = mean(X, 2);
        [e, k] = sort(X(:, 1), 'descend'); [f, l] = sort([2 1 2 1]); g = cumsum(X); h = sum(sum(X(:, [1 3])));
        m = any(X > 0.9); n = max(X(:, 1), 0.5); o = var(X(:, 1), 1); p = median(X); q = norm(X(1, :));
        r = unique([3 1 3]'); t = numel(X); [u, v] = size(X'); w = repmat(X(1, :), 2, 2); x = diff(X);
        y = sum(X(:, 1) * 2 + sum(X, 2)); z = sum(1 + sum(X(:, [1 3]))); [X, where] = max(X(:, 1));""",
    "control": """
        n = 0; while true, n = n + 1; if n > 3, break, elseif n == 2, continue, end, end
        for x = [0.5 1.5], n = n + x; end
        for x = 0:0.25:1, n = n + x; end
        for col = rand(2, 3), n = n + col(2); end
        for k = 3:-1:1, n = n * k; end
        for name = {'a', 'b'}, disp(name{1}); end
        switch 'b', case {'a', 'b'}, m = 1; otherwise, m = 2; end
        if [1 1 0], m = 5; end
        try, error('Bad %d', 3); catch err, said = err.message; end
        v = rand(1, 3); for i = 1:3, v(i) = 1; end, last = i;""",
    "functions": """
        global total
        total = 0; [a, b] = both(rand(1, 3)); c = both(rand(3, 1)); d = optional(1); e = optional(1, 5);
        f = @(x, y) x .^ 2 + y; g = f([1 2], 1); h = arrayfun(@(k) k * 2, 1:3); add(2); add(3);
        k = cellfun(@length, {'ab', 'c'}); l = factorial_of(5);
        function [s, x] = both(x)
        s = sum(x); x = x * 2;
        end
        function y = optional(x, by)
        if nargin < 2, by = 2; end
        y = x * by;
        end
        function add(x)
        global total
        total = total + x;
        end
        function f = factorial_of(n)
        f = 1; if n < 2, return, end
        f = n * factorial_of(n - 1);
        end""",
    "text": """
        x = rand; n = 3; fprintf('%5.2f|%-4d|%s|100%%\\n', x, n, 'a{b}'); fprintf('%d ', 1:3); fprintf('\\n');
        s = ['k = ' num2str(n) ', ' num2str(x)]; disp(s); t = sprintf('%d', x * 0 + 4); u = "a" + n;
        c = {'a', 'bb'}; i = strcmp(c, 'bb'); l = length(s); first = s(1); v = upper(s); w = ["p" "q"];
        [has, got] = mapped(); e = strcat(c, '_'); x
        function [has, got] = mapped()
        m = containers.Map(); m('a') = 1; has = m.isKey('a'); got = m('a');
        end""",
    "tables": """
        name = {'a'; 'b'; 'c'}; x = rand(3, 1); y = rand(3, 1); T = table(name, x, y); T.z = x + y;
        A = T{:, 2:end}; A(1, 1) = 0; U = T(T.x > 0.3, :); n = height(U); v = T.x(2); w = T.name{1};
        g = categorical(name); k = g == 'b'; S = sortrows(T, 'x'); m = mean(T.y); disp(T)""",
    "clustering": """
        X = [randn(10, 2); randn(10, 2) + 6]; Z = linkage(pdist(zscore(X)), 'average');
        T = cluster(Z, 'maxclust', 2); [idx, C] = kmeans(X, 2); D = pdist2(X(1, :), C); Y = linkage(X(:, 1));
        for k = 1:2, rows = find(T == k); centre(k, :) = mean(X(rows, :)); end
        near = C(idx, :); s = silhouette(X, idx); eva = evalclusters(X, 'kmeans', 'silhouette', 'KList', 2:3);
        best = eva.OptimalK; p = randperm(20); first = X(p(1:3), :); r = randi(5, 1, 3); one = pdist(C);""",
    "figures": """
        X = rand(8, 3); plot(X(:, 1)); plot(X(:, 2), X(:, 3), 'ro', 'LineWidth', 2); hold on
        scatter(X(:, 1), X(:, 2), 20, 'filled'); text(X(1:2, 1), X(1:2, 2), {'a', 'b'}); legend('a', 'b')
        figure; subplot(1, 2, 1); h = dendrogram(linkage(X)); set(h, 'Color', 'k'); subplot(1, 2, 2); boxplot(X)
        figure; scatter3(X(:, 1), X(:, 2), X(:, 3)); bar(X(:, 1))""",
    "struct arrays": """
        blank.x = []; blank.best.cost = inf; swarm = repmat(blank, 3, 1);
        for i = 1:3, swarm(i).x = rand(1, 2); swarm(i).v = [0 0]; swarm(i).best.cost = rand; end
        kept = swarm(2).best; swarm(2).best.cost = 9; twins = swarm([1 1]); twins(1).x(2) = 5;
        swarm(3).v(1) = 0.5; swarm(5).x = 1; swarm(2) = []; for i = 1:2, node(i).e = rand; end
        [~, order] = sort([node.e]); stats.heads(3) = 1; a.(['f' num2str(1)]).z = 2; M = vertcat(twins.x);
        disp(twins(2)); boxed = {kept, kept}; costs = cellfun(@(b) b.cost, boxed); n = class(boxed);""",
    "rows in cells": """
        c = num2cell(1:3); c{1} = [c{1}, c{2}]; c(2) = []; c
        all_ = [c{:}]; M = rand(2); held = {M, 'a'}; M(1) = 7; g = cell(1, 2);
        for i = 1:3, g{1} = [g{1}; rand(1, 2)]; end, g{1}(1, 1) = 0;""",
    "preallocation": """
        for k = 2:4, w(k) = rand; end
        for i = 1:2, for j = i:3, D(i, j) = rand; end, end
        for i = 1:3, u(i) = rand; n(i) = numel(u); end
        for i = 1:3, if i < 3, p(i) = 1; end, end
        for r = 3:-1:1, clear q; for i = 1:r, q(i) = rand; end, end""",
    "drawn once": "[v, i] = sort(rand(1, 4)); [m, k] = max(rand(3, 1)); plot(rand(1, 3)); z = rand;",
    "hot lines": """
        X = rand(1100, 3); X(1, :) = NaN; X(2, 1) = NaN; top = 0;
        for i = 1:1100, [d(i), near(i)] = min(X(i, :)); top = max(top, X(i, 1)); end""",
    "one point": """
        X = rand(5, 2); [d, k] = min(pdist2(X(1, :), X(2:end, :))); e = pdist2(X, X(1, :)) + X(:, 1);
        f = pdist2(X(1, :), X(2, :)); r = corr(X, X(:, 1)) + [1; 2];""",
    "sized by values": """
        k = 1 + (rand > 0.5); J = accumarray([1 1; 2 k], 1); s = sum(J, 2); t = sum(J, 1);
        u = setdiff([0.5 1.5 2.5], [0.5, 3.5 - 2 * (k == 1)]); first = u(1); n = numel(u);""",
    "names of helpers": """
        m = containers.Map({'a', 'b'}, [1 2]); v = values(m); t = append('a', 'b'); s.x = 1;
        f = fields(s); c = {1, [2 3]}; c{:}
        1 + 1; next = ans;""",
    "images": """
        I = uint8(255 * rand(4, 5, 3)); [r, c] = size(I); [a, b, p, q] = size(I); J = I;
        J(repmat(rand(4, 5) > 0.5, [1 1 3])) = 0; K = I + 100; R = I(:, :, 1); X = double([R(:), R(:)]);
        imshow(J); for k = 1:2, S(:, :, k) = rand(2); t(k) = trace(S(:, :, k)); end""",
    "dates": """
        t = datetime(2021, 1, 1) + days(0:3)'; x = rand(4, 1); T = table(t, x); disp(T(1:2, :));
        disp(datestr(t(end))); U = table(x); U.tag = ["a"; "b"; "c"; "d"]; U""",
    "several outputs": """
        X = rand(6, 2); cost = @(m) spread(m, X); [a, b] = cost(1); c = cost(2); f = @spread; d = f(1, X);
        g = @(k) kmeans(X, k); [idx, C] = g(2); [s.a, s.b] = spread(1, X); [lo, hi] = ends(X(:, 1));
        same = itself(X); same(1) = 0; itself(X);
        function [total, each] = spread(m, X)
        each = sum(abs(X - m), 2); total = sum(each);
        end
        function [a, varargout] = ends(x)
        a = min(x); varargout{1} = max(x);
        end
        function y = itself(x)
        y = x; if nargout == 0, disp('unused'); end
        end""",
    "nested and lasting": """
        [n, seen] = walk(rand(1, 4)); for i = 1:3, c = counter(); end
        a = scaled(1); b = scaled(1, 3, Shift=rand); d = twice(1);
        function [n, seen] = walk(v)
        n = 0; seen = false(size(v));
        for i = 1:numel(v), visit(i); end
            function visit(k)
            n = n + v(k); seen(k) = v(k) > 0.5;
            end
        end
        function n = counter()
        persistent calls
        if isempty(calls), calls = 0; end
        calls = calls + 1; n = calls;
        end
        function y = scaled(x, by, opts)
        arguments
            x
            by = 2
            opts.Shift = 0
        end
        y = x * by + opts.Shift;
        end
        function y = twice(x, k)
        if nargin < 2, k = 2; end
        if nargin < 2, k = k + 1; end
        y = x * k;
        end""",
    "appending once": """
        x = rand(1, 2); x = [x 1]; y = x; x = [x 2]; x(1) = 5; b = nonzeros(x);
        X = rand(2); X = [X; 5 6]; Y = X; X = [X; 7 8]; X(1, 1) = 9; v = X(:); v(2) = 0;""",
    "dealing": "S(3).a = rand; S(2).G = 4; [S.G] = deal(0); c = {1, 2, 3}; [S.a] = deal(c{:});",
    "dealing a list": "s = struct('a', {1, 2}); t = {'x', rand}; [s.b] = t{:}; c = t{:};",
    "empty struct array": "t = struct('a', {}); t(end + 1).a = rand; v = [t.a];",
    "passing varargin on": """
        X = rand(9, 2); a = f(X, 'cityblock'); b = g(X, 'minkowski', 3);
        function Y = f(X, varargin)
        Y = pdist(X, varargin{:});
        end
        function Y = g(X, varargin)
        Y = pdist(X, varargin{1:2}); disp(varargin)
        end""",
    "labels with NaN": """
        X = rand(10, 2); X(3, 1) = NaN; idx = kmeans(X, 2); c = 'rg';
        for i = find(~isnan(idx))', disp(c(idx(i))); end""",
    "rewritten titles": """
        writecell({'Math score', '语文', '2nd'; 1, 2, 3; 4, 5, 6}, 'a.csv');
        T = readtable('a.csv'); x = T.MathScore; names = T.Properties.VariableNames;""",
    "also for Octave": "if exist('OCTAVE_VERSION', 'builtin'), pkg load statistics, end, x = rand;",
    "reversing": "v = rand(1, 4); v(end:-1:1) = v; M = rand(3); N = M(end:-1:1, end:-1:1); k = v(3:-1:1);",
    "a column of characters": "c = num2str((1:3)'); names = cellstr(c); x = rand;",
    "growing one number": """
        C = num2cell(1:4); C{1}(end + 1) = rand; C{2}(3) = rand; s.a = 1; s.a(end + 1) = rand;
        s.b = 1; s.b(2) = rand; t(2).m = 1; t(2).m(end + 1) = rand;
        m = {}; m{end + 1} = 1; k = find([1 0], 1); m{k}(end + 1) = rand;""",
    "counting arguments": """
        y = f(rand); try, f(1, 2); catch, z = 1; end
        function y = f(x, varargin)
        narginchk(1, 1); nargoutchk(0, 1); y = x;
        end""",
    "error as a value": "x = rand; ok = x < 2 || error('bad'); if x > 2, u = bsxfun(@plus); end",
    "declared twice": """
        global g; g = rand; y = f(2);
        function y = f(x)
        global g; g = g + x;
        global g; y = g;
        end""",
    "quotes": "t.a = 'x'; fprintf('%s \"it''s\" \"\"\" %4s %.2f\\n', t.a, upper('b''\"'), rand);",
    "kept error": "try, error('plain'); catch err, x = rand; end, disp(err.message)",
    "exist": "for r = 1:3, clear C; if r ~= 2, C(2) = rand; end, has(r) = exist('C', 'var'); end",
    "swaps": """
        x = rand(1, 4); [x(1), x(3)] = deal(x(3), x(1)); [x(2), k] = max(x); M = rand(3);
        [M(1, :), M(2, :)] = deal(M(2, :), M(1, :)); a = rand; [a, b] = deal(a + 1, a);""",
    "eval": """
        X = rand(4, 2); r = rand(1, 2);
        for i = 1:2, eval(['part' num2str(i) ' = X(' num2str(i) ', :) + r;']); end
        total = part1 + part2; eval('z = total * 2;'); w = eval('z(1)') + z(2);""",
    "styling": r"""
        f = figure('Position', [1 1 600 400], 'NumberTitle', 'off'); ax = subplot(1, 3, [1 2]); hold(ax, 'on');
        for k = 1:2, h(k) = plot(ax, 1:3, rand(1, 3)); end
        legend(h, {'a', 'b'}, 'Location', 'northeastoutside'); xlabel(ax, '\mu_1'); ax.TickLength = [0 0];
        subplot(1, 3, 3); imagesc(rand(3), [0 1]); c = colorbar; c.Label.String = 'p'; colormap(jet(4));
        figure; bar(rand(2)); figure; hold on; for k = 1:2, plot3(rand(3, 1), 1:3, 1:3); end, view(3)""",
    "handles": "t = tiledlayout(1, 2); a = nexttile; p = plot(rand(3)); p(1).LineWidth = 3; a.XLim = [0 4];",
    "searched handles": "plot(rand(3)); p = findobj(gca, 'Type', 'line'); p(1).YData = 1:3;",
}
IDIOMS = Path(__file__).with_name("idioms.m").read_text("utf-8").split("\n\n")[1:]
SCRIPTS |= {f"idiom {number}": text for number, text in enumerate(IDIOMS, 1)}


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_port_agrees_on_this_data_and_on_other_data(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script, out = tmp_path / "script.m", tmp_path / "script.py"
    script.write_text(SCRIPTS[name])
    port, verdict = checked_port(script, out)
    assert port.unported == {}
    assert verdict.agrees, f"{verdict.parting or verdict.findings}"
    assert ("matlab.show" in port.source) == (
        name in ("searched handles", "redrawn lines", "objects")
    )
    again = check_script(trace_script(script, seed=5), out, source=port.source, strict=True)
    assert again.agrees, str(again.parting)
