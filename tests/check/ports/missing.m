A = [5.1 NaN 30; 4.8 2.2 28; NaN 2.9 35; 9.7 7.1 80; 10.4 6.6 NaN; 9.1 7.8 77; 6.9 4.4 51];
colMean = mean(A, 'omitnan');
for j = 1:size(A, 2)
    A(isnan(A(:, j)), j) = colMean(j);
end
B = (A - min(A)) ./ (max(A) - min(A));
D = squareform(pdist(B, 'minkowski', 3));
S = 1 ./ (1 + D);
[~, nearest] = min(D + diag(inf(7, 1)), [], 2);
Z = linkage(squareform(D), 'complete');
threshold = 0.7 * max(Z(:, 3));
T = cluster(Z, 'cutoff', threshold, 'criterion', 'distance');
result = [(1:7)' nearest T]
fprintf('%d clusters below %.3f\n', max(T), threshold);
figure; imagesc(S); colorbar; title('Similarity');
figure; dendrogram(Z, 'ColorThreshold', threshold); yline(threshold, '--');
