load fisheriris
X = meas(:, 3:4);
start = X([1 51 101], :);
[idx, C, sumd] = kmeans(X, 3, 'Start', start);
total = sum(sumd);
counts = accumarray(idx, 1);
s = silhouette(X, idx, 'Euclidean');
fprintf('Total within-cluster sum of squares: %.3f\n', total);
fprintf('Mean silhouette: %.3f\n', mean(s));
disp('Centroids:'); disp(C);
figure; gscatter(X(:, 1), X(:, 2), idx); hold on
plot(C(:, 1), C(:, 2), 'kx', 'MarkerSize', 12);
xlabel('Petal length'); ylabel('Petal width');
