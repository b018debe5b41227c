X = readmatrix('towns.csv');
X = zscore(X(:, [2 3]));
minpts = 3;
kD = pdist2(X, X, 'euclidean', 'Smallest', minpts);
kdist = sort(kD(end, :));
epsilon = 0.4;
labels = dbscan(X, epsilon, minpts);
nClusters = max(labels);
noise = find(labels == -1);
fprintf('%d clusters, %d noise points\n', nClusters, numel(noise));
disp(noise')
figure; plot(kdist); yline(epsilon); title('k-distance graph');
figure; gscatter(X(:, 1), X(:, 2), labels);
