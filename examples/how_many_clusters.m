% Four criteria for the number of clusters, and the silhouette of one answer.
beer = readtable(fullfile('..', 'matclust', 'data', 'beer.csv'));
X = normalize(beer{:, 2:5});

rng(1);
for criterion = {'gap', 'CalinskiHarabasz', 'DaviesBouldin', 'silhouette'}
    eva = evalclusters(X, 'linkage', criterion{1}, 'KList', 1:6);
    fprintf('%-16s %d\n', criterion{1}, eva.OptimalK);
end
disp(eva)

subplot(1, 2, 1);
plot(eva);
subplot(1, 2, 2);
silhouette(X, eva.OptimalY);
