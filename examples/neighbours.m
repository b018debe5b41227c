% Neighbours: the ten irises most like a new one, and all those within 0.5 cm of another.
load fisheriris
X = meas(:, 3:4);
new = [5 1.45; 1.6 0.4];

nearest = knnsearch(X, new(1, :), 'K', 10);
tabulate(species(nearest))
inRange = rangesearch(X, new(2, :), 0.5);
near = inRange{1};
fprintf('%d irises are within 0.5\n', numel(near));

gscatter(X(:, 1), X(:, 2), species);
hold on
plot(X(nearest, 1), X(nearest, 2), 'ko');
plot(X(near, 1), X(near, 2), 'ks');
plot(new(:, 1), new(:, 2), 'kx', 'MarkerSize', 12);
title('The 10 nearest (rings), and those within 0.5 (squares)');
