T = readtable('towns.csv');
names = T.town;
X = T{:, 2:end};
Xs = zscore(X);
D = pdist(Xs);
Z = linkage(D, 'ward');
c = cophenet(Z, D);
fprintf('Cophenetic correlation: %.4f\n', c);
idx = cluster(Z, 'maxclust', 3);
for k = 1:3
    fprintf('Cluster %d (%d towns): %s\n', k, sum(idx == k), strjoin(names(idx == k)', ', '));
end
T.group = idx;
M = grpstats(X, idx);
disp(M)
figure; dendrogram(Z, 0, 'Labels', names); title('Ward');
