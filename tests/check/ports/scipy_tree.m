% Ward's clusters of the irises, and their means.
load fisheriris
X = meas(1:3:end, :) + sin((1:50)' * (1:4)) / 50;
n = size(X, 1);
Xs = zscore(X);
D = pdist(Xs);
Z = linkage(D, 'ward');
c = cophenet(Z, D);
fprintf('cophenetic correlation: %.4f\n', c);
k = 3;
T = cluster(Z, 'maxclust', k);
centres = zeros(k, 4);
for j = 1:k
    centres(j, :) = mean(X(T == j, :));
    fprintf('cluster %d has %d rows\n', j, sum(T == j));
end
disp(centres)
dendrogram(Z, 0);
