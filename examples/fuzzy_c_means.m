% Fuzzy c-means: each iris belongs to every cluster, to some degree.
load fisheriris
X = meas(:, 3:4);

rng(1);
[centers, U] = fcm(X, 3, [2 100 1e-5 0]);
strongest = max(U)';
fprintf('%d irises have no membership of 0.6\n', sum(strongest < 0.6));

scatter(X(:, 1), X(:, 2), 36, strongest, 'filled');
colorbar
hold on
plot(centers(:, 1), centers(:, 2), 'rx', 'MarkerSize', 12);
title('The strongest membership of each iris');
xlabel('petal length');
ylabel('petal width');
