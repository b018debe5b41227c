% Describing clusters: their means, their match with known classes, and every pair of variables.
load fisheriris
X = mapminmax(meas', 0, 1)';
R = corr(meas);
fprintf('Petal length and width correlate by %.2f\n', R(3, 4));

rng(1);
idx = kmeans(X, 3, 'Replicates', 5);
disp(grpstats(meas, idx));
disp(confusionmat(grp2idx(species), idx));

names = {'sepal length', 'sepal width', 'petal length', 'petal width'};
gplotmatrix(meas, [], idx, [], [], [], [], [], names);
