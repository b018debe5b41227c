T = readtable('towns.csv');
X = normalize(T{:, 2:end}, 'range');
methods = {'single', 'complete', 'average', 'weighted'};
Y = pdist(X, 'cityblock');
best = 0;
for i = 1:numel(methods)
    Z = linkage(Y, methods{i});
    c(i) = cophenet(Z, Y);
    fprintf('%-10s %.4f\n', methods{i}, c(i));
    if c(i) > best
        best = c(i);
        bestMethod = methods{i};
    end
    subplot(2, 2, i); dendrogram(Z, 0); title(methods{i});
end
disp(['Best: ' bestMethod]);
Z = linkage(Y, bestMethod);
gaps = diff(Z(:, 3));
[~, at] = max(gaps);
k = size(X, 1) - at;
fprintf('Suggested k = %d\n', k);
