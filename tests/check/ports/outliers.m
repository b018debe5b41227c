T = readtable('towns.csv');
X = T{:, {'income', 'rent', 'green'}};
mu = mean(X); S = cov(X);
d2 = mahal(X, X);
limit = chi2inv(0.80, 3);
far = find(d2 > limit);
[sorted, order] = sort(d2, 'descend');
for i = 1:3
    fprintf('%s  %.2f\n', T.town{order(i)}, sorted(i));
end
fprintf('%d beyond %.2f\n', numel(far), limit);
clean = X; clean(far, :) = [];
summary = table(mean(clean)', median(clean)', std(clean)', 'VariableNames', {'Mean', 'Median', 'SD'})
figure; stem(d2); hold on; plot([1 24], [limit limit], 'r--');
figure; histogram(d2, 0:1:8);
