% Three pictures of the same irises: principal components, and two kinds of scaling.
load fisheriris
X = zscore(meas);

[coeff, score, latent, ~, explained] = pca(X);
fprintf('Two components explain %.1f%% of the variance\n', sum(explained(1:2)));
subplot(1, 3, 1);
gscatter(score(:, 1), score(:, 2), species, [], [], 8, 'off');
title('pca');

D = pdist(X, 'cityblock');
Y = cmdscale(D, 2);
subplot(1, 3, 2);
gscatter(Y(:, 1), Y(:, 2), species, [], [], 8, 'off');
title('cmdscale');

[Y, stress] = mdscale(D, 2, 'Criterion', 'sstress');
subplot(1, 3, 3);
gscatter(Y(:, 1), Y(:, 2), species, [], [], 8);
title('mdscale');
