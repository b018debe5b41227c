% A clustergram. Thirty simulated genes each follow one of three patterns over eight samples.
rng(1);
patterns = 1.5 * randn(3, 8);
kind = randi(3, 30, 1);
values = patterns(kind, :) + 0.4 * randn(30, 8);

cg = clustergram(values, 'ColumnLabels', {'A', 'B', 'C', 'D', 'E', 'F', 'G', 'H'}, ...
    'Colormap', redbluecmap, 'Dendrogram', 3, 'ColumnLabelsRotate', 0);
addTitle(cg, 'Genes by samples');
fprintf('The samples run %s\n', strjoin(cg.ColumnLabels, ' '));
