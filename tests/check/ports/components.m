% Components from the correlation matrix.
load fisheriris
R = corrcoef(meas);
lambda = sort(eig(R), 'descend');
share = 100 * lambda / sum(lambda);
cumShare = cumsum(share);
numKept = find(cumShare > 90, 1);
[coeff, score] = pca(zscore(meas));
overall = score(:, 1:2) * share(1:2) / 100;
[sorted, order] = sort(overall, 'descend');
disp(order(1:5)')
disp(['Kept ', num2str(numKept), ' with ', num2str(cumShare(numKept)), ' percent'])
bar(share)
