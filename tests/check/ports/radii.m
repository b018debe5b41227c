X = readmatrix('towns.csv'); X = normalize(X(:, 2:end), 'range');
epsList = [0.15 0.2 0.3 0.7];
results = zeros(numel(epsList), 3);
for i = 1:numel(epsList)
    idx = dbscan(X, epsList(i), 4);
    results(i, :) = [epsList(i), numel(unique(idx(idx > 0))), sum(idx == -1)];
    fprintf('eps = %.2f: %d clusters, %d outliers\n', results(i, :));
end
[~, d] = knnsearch(X, X, 'K', 5);
density = 1 ./ mean(d(:, 2:end), 2);
fprintf('Median density %.3f\n', median(density));
bar(results(:, 3));
