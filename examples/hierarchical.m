% Hierarchical clustering, step by step and in one call.
beer = readtable(fullfile('..', 'matclust', 'data', 'beer.csv'));
X = beer{:, 2:5};

X2 = zscore(X);
Y2 = pdist(X2);
Z2 = linkage(Y2);
C = inconsistent(Z2);
disp(C(end, :))
fprintf('Cophenetic correlation %.4f\n', cophenet(Z2, Y2));

T = cluster(Z2, 6);
for k = 1:6
    fprintf('Cluster %d (%d): %s\n', k, sum(T == k), strjoin(beer.name(T == k)', ', '));
end
fprintf('clusterdata agrees: %d\n', isequal(clusterdata(X2, 6), T));

% A cutoff is an inconsistency, unless the criterion says that it is a distance.
fprintf('At inconsistency 1.2: %d clusters\n', max(cluster(Z2, 'Cutoff', 1.2)));
fprintf('At distance 1.2: %d clusters\n', max(cluster(Z2, 'Cutoff', 1.2, 'Criterion', 'distance')));

H = dendrogram(Z2, 0, 'Labels', beer.name, 'Orientation', 'right');
