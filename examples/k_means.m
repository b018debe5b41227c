% K-means: two kinds of beer, their centres, and whether the names tell them apart.
beer = readtable(fullfile('..', 'matclust', 'data', 'beer.csv'));
X = beer{:, 2:5};

rng(1);
[idx, C] = kmeans(X, 2, 'Replicates', 5);
disp(C)
tabulate(idx)
fprintf('With Miller Lite: %s\n', num2str(find(idx == idx(9))'));

calledLight = ~cellfun(@isempty, regexp(beer.name, 'Light|Lite'));
disp(crosstab(idx, calledLight))

gscatter(X(:, 1), X(:, 3), idx, 'rb', 'o+', [], 'on', 'calories', 'alcohol');
hold on
plot(C(:, 1), C(:, 3), 'kx', 'MarkerSize', 12);
