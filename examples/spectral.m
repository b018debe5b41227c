% Spectral clustering: two crescents. The small eigenvalues count the clusters.
rng(1);
theta = pi * rand(200, 1);
X = [cos(theta), sin(theta); 1 - cos(theta), 0.4 - sin(theta)] + 0.06 * randn(400, 2);

[~, ~, D] = spectralcluster(X, 6, 'NumNeighbors', 15);
fprintf('%d eigenvalues are near 0\n', sum(D < 1e-3));
subplot(1, 2, 1);
plot(1:6, D, 'o');
title('The smallest eigenvalues');

idx = spectralcluster(X, 2, 'NumNeighbors', 15);
subplot(1, 2, 2);
gscatter(X(:, 1), X(:, 2), idx);
title('Two clusters');
