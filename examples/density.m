% DBSCAN: a ring around a blob, in scattered noise. The sorted distances suggest epsilon.
rng(1);
theta = 2 * pi * rand(300, 1);
X = [4 * [cos(theta), sin(theta)] + 0.2 * randn(300, 2); 0.5 * randn(100, 2); unifrnd(-7, 7, 30, 2)];

minpts = 5;
[~, D] = knnsearch(X, X, 'K', minpts);
subplot(1, 2, 1);
plot(sort(D(:, minpts)));
title('The curve turns up near 0.6');
ylabel('distance to the 5th nearest row');

idx = dbscan(X, 0.6, minpts);
fprintf('%d clusters, and %d rows of noise\n', max(idx), sum(idx == -1));
subplot(1, 2, 2);
gscatter(X(:, 1), X(:, 2), idx);
title('Noise is -1');
