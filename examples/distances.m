% Distances between beers, and what standardising does to them.
beer = readtable(fullfile('..', 'matclust', 'data', 'beer.csv'));
X = beer{:, 2:5};

Y = pdist(X, 'euclid');
D = squareform(Y);
disp(D(1:3, 1:3))

% Budweiser against Schlitz, by each distance.
for metric = {'euclid', 'seuclid', 'mahal', 'cityblock', 'chebychev', 'cosine'}
    Y = pdist(X, metric{1});
    fprintf('%-10s %.4f\n', metric{1}, Y(1));
end

% The standardised distance is the plain one between z-scores.
Y = pdist(zscore(X));
fprintf('%-10s %.4f\n', 'z-scores', Y(1));

% The beer that is least like the rest.
[~, odd] = max(mahal(X, X));
fprintf('Furthest from the mean: %s\n', beer.name{odd});
