% k-means on half of Fisher's irises, and the other half given to the nearest centre.
load('fisheriris');
known = meas(1:2:end, 3:4);
fresh = meas(2:2:end, 3:4);

rng(1);
[idx, C] = kmeans(known, 3, 'Replicates', 5);
[~, nearest] = pdist2(C, fresh, 'euclidean', 'Smallest', 1);
tbl = crosstab(nearest, species(2:2:end));
disp(tbl)
fprintf('%d setosa are together\n', max(tbl(:, 1)));

gscatter(known(:, 1), known(:, 2), idx, 'bgm');
hold on
gscatter(fresh(:, 1), fresh(:, 2), nearest, 'bgm', 'o');
plot(C(:, 1), C(:, 2), 'kx', 'MarkerSize', 15);
