% R-type clustering: variables are near if they correlate strongly, either way.
beer = readtable(fullfile('..', 'matclust', 'data', 'beer.csv'));
X = beer{:, 2:5};
variables = beer.Properties.VariableNames(2:5);

Y = 1 - abs(1 - pdist(X', 'correlation'));
Z = linkage(Y, 'average');
disp(Z)

T = cluster(Z, 'MaxClust', 3);
for k = 1:3
    fprintf('Cluster %d (%d): %s\n', k, sum(T == k), strjoin(variables(T == k), ', '));
end
dendrogram(Z, 'Labels', variables);
