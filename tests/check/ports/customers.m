T = readtable('towns.csv');
T.ratio = T.rent ./ T.income;
T.level = discretize(T.income, [0 35 47 Inf]);
G = groupsummary(T, 'level', 'mean', {'rent', 'ratio'});
disp(G)
rich = T(T.income > 45, :);
fprintf('%d of %d towns are rich\n', height(rich), height(T));
[R, P] = corr(T.income, T.transit);
fprintf('r = %.3f (p = %.3f)\n', R, P);
F = zscore([T.income T.ratio]);
T.cluster = clusterdata(F, 'Linkage', 'ward', 'Maxclust', 3);
sizes = sort(accumarray(T.cluster, 1), 'descend')'
figure; boxplot(T.ratio, T.cluster);
figure; pie(sizes);
figure; bar(G.mean_rent); title('Mean rent');
