% A Gaussian mixture: BIC picks the number of components, and doubtful rows are ringed.
rng(1);
X = [mvnrnd([1 2], [3 0.2; 0.2 2], 200); mvnrnd([-1 -2], [2 0; 0 1], 100)];

options = statset('MaxIter', 1000);
BIC = zeros(1, 4);
for k = 1:4
    gm = fitgmdist(X, k, 'RegularizationValue', 0.01, 'Options', options);
    BIC(k) = gm.BIC;
end
[~, k] = min(BIC);
fprintf('BIC is lowest with %d components\n', k);

gm = fitgmdist(X, k, 'Replicates', 5, 'Options', options);
idx = cluster(gm, X);
doubtful = max(posterior(gm, X), [], 2) < 0.8;

gscatter(X(:, 1), X(:, 2), idx);
hold on
plot(X(doubtful, 1), X(doubtful, 2), 'ko');
title('Rings: no component has a posterior of 0.8');
