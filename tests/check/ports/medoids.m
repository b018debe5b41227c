X = [2.5 2.4 1.1; 0.5 0.7 3.2; 2.2 2.9 0.9; 1.9 2.2 1.4; 3.1 3.0 0.3; 2.3 2.7 1.2; 2.0 1.6 2.1; 1.0 1.1 2.8; 1.5 1.6 2.2; 1.1 0.9 3.1];
D = squareform(pdist(X, 'cityblock'));
n = size(X, 1);
pairs = nchoosek(1:n, 2);
costs = zeros(size(pairs, 1), 1);
for i = 1:size(pairs, 1)
    costs(i) = sum(min(D(:, pairs(i, :)), [], 2));
end
[bestCost, b] = min(costs);
medoids = pairs(b, :);
[~, lab] = min(D(:, medoids), [], 2);
within = max(max(D(lab == 1, lab == 1), [], 'all'), max(D(lab == 2, lab == 2), [], 'all'));
between = min(D(lab == 1, lab == 2), [], 'all');
dunn = between / within;
fprintf('Cost %.2f, Dunn index %.4f\n', bestCost, dunn);
disp(X(medoids, :));
