% Subtractive clustering finds how many centres there are, given how far each reaches.
rng(1);
X = randn(400, 2) + repmat([0 0; 7 1; 2 8; 9 9], 100, 1);

centers = subclust(X, 0.4);
fprintf('%d centres\n', size(centers, 1));

idx = knnsearch(centers, X);
gscatter(X(:, 1), X(:, 2), idx);
hold on
plot(centers(:, 1), centers(:, 2), 'kx', 'MarkerSize', 12);
title('Each row with its nearest centre');
