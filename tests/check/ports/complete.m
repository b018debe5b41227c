clear; clc;
data = readtable('towns.csv');
X = table2array(data(:, 2:5));
Xn = (X - mean(X)) ./ std(X);
Y = pdist(Xn, 'euclidean');
Z = linkage(Y, 'complete');
figure; dendrogram(Z, 0);
k = 3;
T = cluster(Z, 'maxclust', k);
s = silhouette(Xn, T, 'Euclidean');
fprintf('Average silhouette: %.4f\n', mean(s));
centroids = zeros(k, 4);
for i = 1:k
    centroids(i, :) = mean(X(T == i, :));
    fprintf('Cluster %d has %d towns\n', i, sum(T == i));
end
disp(centroids);
figure; scatter(X(:, 1), X(:, 3), 40, T, 'filled');
