% One figure for each kind of drawing. A line that starts with %% begins the next.
rng(1); X = [randn(30, 3); randn(30, 3) + 4]; g = [ones(30, 1); 2 * ones(30, 1)]; t = 0:0.1:6;
%% lines
plot(t, sin(t), 'r--o', t, cos(t), 'k:'); hold on; plot(t, [t; t / 2] / 6, 'linew', 2); grid on
legend('sin', 'cos', 'x_1', '\alpha^2', 'Location', 'SW'); title('第1类 \mu_{ab} 的 x^2'); xlabel('时间')
xline(2, '--', 'two'); yline(0.5, 'r', 'half'); text(3, 0.2, {'one', 'two'}, 'EdgeColor', 'k')
%% markers
codes = 'o+*.xsd^v><ph'; hold on
for k = 1:13, plot(k, 1, codes(k), 'MarkerSize', 10); scatter(k, 2, 100, codes(k)); scatter(k, 3, 100, codes(k), 'filled'); end
ylim([0 4]); annotation('textarrow', [0.3 0.5], [0.85 0.7], 'String', 'here'); annotation('ellipse', [0.6 0.2 0.2 0.2])
%% scatter
scatter(X(:, 1), X(:, 2), 40, X(:, 3), 'filled'); c = colorbar; c.Label.String = 'third'; axis equal
rectangle('Position', [-2 -2 4 4], 'Curvature', [1 1]); viscircles([4 4], 2); title('Above', 'below')
%% three dimensions
scatter3(X(:, 1), X(:, 2), X(:, 3), 30, g); hold on; plot3(t, t, sin(t), 'r'); text(0, 0, 0, 'O')
xlabel x; ylabel y; zlabel z; legend points curve
%% subplots
subplot(2, 2, 1); bar([1 2 3; 4 5 6]); subplot(222); barh([1 2; 3 4; 2 2], 'stacked'); title two
subplot(2, 2, [3 4]); b = bar(categorical({'甲', '乙', '丙'}), [3 5 2], 'FaceColor', 'flat'); b.CData(2, :) = [1 0 0];
text(b.XEndPoints, b.YEndPoints, string(b.YData), 'Vert', 'bottom'); sgtitle('All')
%% tiles
layout = tiledlayout('flow'); nexttile; stem(1:5, 'filled'); nexttile; stairs(t, sin(t)); nexttile; area([1 2; 3 1; 2 2])
nexttile; errorbar(1:3, [2 3 1], [0.2 0.5 0.1], '-s'); nexttile; loglog(1:100, (1:100) .^ 2); grid on
title(layout, 'Tiles'); xlabel(layout, 'shared')
%% histograms
subplot(221); histogram(X(:, 1)); hold on; histogram(X(:, 2) + 3, 5); subplot(222); hist(X(:, 1:2))
subplot(223); histfit(X(1:30, 1)); subplot(224); histogram(categorical({'a', 'b', 'a'}))
%% pie and pareto
subplot(121); pie([1 2 3], [0 1 0], {'a', 'b', 'c'}); subplot(122); pareto([5 60 25 10], {'w', 'x', 'y', 'z'})
%% two sides
yyaxis left; bar(1:4, [4 3 2 1] * 1e5); ylabel left; yyaxis right; plot(1:4, [0.1 0.4 0.2 0.3] / 100, '-o'); ylabel right; legend a b
%% images
subplot(221); imagesc(squareform(pdist(X))); colorbar; axis square; subplot(222); imshow(uint8(255 * rand(8, 12, 3)))
subplot(223); imshow(magic(5), []); title grey; subplot(224); pcolor(magic(5)); colormap(gca, hot)
%% surfaces
subplot(221); surf(peaks(15)); subplot(222); meshc(peaks(15)); subplot(223); contourf(peaks); subplot(224)
[C, h] = contour(peaks, 5); clabel(C, h)
%% formulas
subplot(221); fplot(@sin, [0 6]); subplot(222); ezcontour(@(x, y) x * y, [-1 1]); subplot(223); ezplot('x^2+y^2=4')
subplot(224); ezsurf(@(x, y) exp(-x .^ 2 - y .^ 2), [-2 2], 20); shading interp
%% shapes
fill([0 1 1], [0 0 1], 'r', 'FaceAlpha', 0.3); hold on; patch([1 2 2 1], [1 1 2 2], [0 0.5 0]); quiver([0 1], [1 2], [1 1], [1 -1], 0)
voronoi(rand(8, 1) * 2, rand(8, 1) * 2)
%% boxes
subplot(121); boxplot([X; 12 0 0], 'Labels', {'a', 'b', 'c'}); subplot(122); boxplot(X(:, 1), g, 'Notch', 'on', 'Orientation', 'horizontal')
%% matrix
plotmatrix(X); title('plotmatrix')
%% grouped matrix
gplotmatrix(X, [], g, [], [], [], [], [], {'a', 'b', 'c'})
%% many variables
subplot(221); parallelcoords(X, 'Group', g); subplot(222); andrewsplot(X, 'Group', g, 'Quantile', 0.25)
[coeff, score] = pca(X); subplot(223); biplot(coeff(:, 1:2), 'Scores', score(:, 1:2), 'VarLabels', {'a', 'b', 'c'})
subplot(224); polarplot(t, 2 + sin(3 * t))
%% distributions
subplot(221); qqplot(X(:, 1)); subplot(222); normplot(X(:, 1)); subplot(223); cdfplot(X(:, 1)); subplot(224); bar3(magic(3))
%% heat map
h = heatmap({'a', 'b', 'c'}, {'x', 'y', 'z'}, corr(X)); h.Title = 'Correlations'; xlabel('across')
%% confusion
confusionchart(g, 1 + (X(:, 1) > 1), 'RowSummary', 'row-normalized');
%% trees
Z = linkage(X, 'average'); subplot(211); H = dendrogram(Z, 'ColorThreshold', 'default'); set(H, 'LineWidth', 1.5)
subplot(212); dendrogram(Z, 0);
%% tree on its side
names = "a rather long name " + (1:12)'; dendrogram(linkage(X(1:12, :)), 'Orientation', 'left', 'Labels', names); xlabel distance
%% clusters
x = X(:, 1); y = X(:, 2); subplot(221); gscatter(x, y, g); hold on; plot(0, 0, 'kx'); subplot(222); silhouette(X, g)
subplot(223); plot(evalclusters(X, 'kmeans', 'silhouette', 'KList', 2:5)); subplot(224); scatter(x, y); lsline
%% clustergram
close; cg = clustergram(X(1:3:end, :), 'Standardize', 'column'); addTitle(cg, 'Rows');
%% networks
subplot(221); triplot(delaunay(X(:, 1), X(:, 2)), X(:, 1), X(:, 2)); subplot(222); plot(graph([1 2 3], [2 3 4]))
subplot(223); glyphplot(X(1:4, :)); subplot(224); trisurf(convhull(X(:, 1), X(:, 2), X(:, 3)), X(:, 1), X(:, 2), X(:, 3))
%% margins
scatterhist(X(:, 1), X(:, 2), 'Group', g)
%% self-organizing map
net = train(selforgmap([4 3]), X'); subplot(231); plotsomtop(net); subplot(232); plotsomnc(net)
subplot(233); plotsomhits(net, X'); subplot(234); plotsomnd(net); subplot(2, 3, 5:6); plotsompos(net, X')
%% weight planes
plotsomplanes(train(selforgmap([4 3], 100, 3, 'gridtop'), X'))
%% newer charts
subplot(221); boxchart(categorical(g), X(:, 1), 'GroupByColor', X(:, 2) > X(:, 3)); subplot(222); bubblechart(1:4, 1:4, [1 5 2 9])
subplot(223); geoscatter(X(:, 1), X(:, 2), 20, g, 'filled'); subplot(224); histfit(abs(X(:, 1)), 8, 'gamma')
%% faces
subplot(121); glyphplot(rand(9, 12), 'Glyph', 'face'); subplot(222); cylinder([1 2 1])
subplot(224); G = graph([1 1 2 3], [2 3 3 4], [1 5 2 3]); h = plot(G, 'EdgeLabel', G.Edges.Weight); highlight(h, minspantree(G), 'EdgeColor', 'r', 'LineWidth', 2)
%% rulers
kind = categorical(g); x = X(:, 1); y = X(:, 2); p = parallelplot(table(x, y, kind), 'GroupVariable', 'kind'); p.Title = 'Rulers';
%% several images
subplot(221); montage({rand(4, 4, 3), rand(4, 4, 3)}, 'Size', [1 2]); subplot(222); imshowpair(eye(4), magic(4))
subplot(223); plotsom(hextop(3, 2)); subplot(224); imshow(frame2im(struct('cdata', rand(4, 4, 3), 'colormap', [])))
