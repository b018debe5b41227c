data = readmatrix('towns.csv');
data = data(:, 2:end);
[Z, mu, sigma] = zscore(data);
rng(0);
SSE = zeros(1, 3);
for k = 1:3
    [idx, C, sumd] = kmeans(Z, k, 'Replicates', 10);
    SSE(k) = sum(sumd);
end
centers = C .* sigma + mu;
sil = mean(silhouette(Z, idx));
fprintf('Silhouette: %.4f\n', sil);
for j = 1:3
    fprintf('Cluster %d: %d members, mean income %.1f\n', j, sum(idx == j), centers(j, 1));
end
centers
figure; plot(1:3, SSE, 'b-o'); xlabel('k'); ylabel('SSE'); grid on
colors = 'rgb';
figure; hold on
for j = 1:3
    plot(data(idx == j, 1), data(idx == j, 2), [colors(j) '.']);
end
