X = readmatrix('towns.csv');
X = X(:, 2:5);
[coeff, score, latent, ~, explained] = pca(zscore(X));
cum = cumsum(explained);
m = find(cum >= 85, 1);
fprintf('%d components explain %.1f%%\n', m, cum(m));
Y = score(:, 1:m);
T = clusterdata(Y, 'Linkage', 'average', 'MaxClust', 3);
tabulate(T)
figure; bar(explained); xlabel('Component'); ylabel('Percent');
figure; scatter(score(:, 1), score(:, 2), 30, T, 'filled');
