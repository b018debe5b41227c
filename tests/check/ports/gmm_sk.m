X = readmatrix('towns.csv'); X = X(:, 2:3);
S.mu = [30 20; 50 40; 40 70]; S.Sigma = repmat(25 * eye(2), 1, 1, 3); S.ComponentProportion = [1 1 1] / 3;
gm = fitgmdist(X, 3, 'Start', S, 'Options', statset('TolFun', 1e-12));
idx = cluster(gm, X);
mu = gm.mu;
fprintf('BIC %.1f\n', gm.BIC);
disp(round(mu, 2))
n = histcounts(idx, 3);
gscatter(X(:, 1), X(:, 2), idx);
