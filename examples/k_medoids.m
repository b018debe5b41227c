% K-medoids: three outliers drag a mean away, but not a medoid.
rng(1);
X = [randn(30, 2); randn(30, 2) + 6; 16 2; 17 4; 18 3];

[~, means] = kmeans(X, 2, 'Replicates', 5);
[idx, C, ~, ~, midx] = kmedoids(X, 2, 'Distance', 'euclidean');
fprintf('The medoids are rows %d and %d\n', sort(midx));

gscatter(X(:, 1), X(:, 2), idx);
hold on
plot(C(:, 1), C(:, 2), 'ko', 'MarkerSize', 12);
plot(means(:, 1), means(:, 2), 'kx', 'MarkerSize', 12);
title('Medoids (rings) and the centres of k-means (crosses)');
