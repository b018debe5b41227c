% The elbow and the silhouette, for each k.
load fisheriris
X = meas(:, 1:3);
ks = 2:5;
rng(1);
for k = ks
    [idx, C, sumd] = kmeans(X, k, 'Replicates', 3);
    sse(k - 1) = sum(sumd);
    quality(k - 1) = mean(silhouette(X, idx));
    groups{k - 1} = find(idx == 1);
end
[bestQuality, where] = max(quality);
result.k = ks(where);
result.drop = -diff(sse);
fprintf('最佳类数为%d，轮廓系数为%.3f\n', result.k, bestQuality);
subplot(2, 1, 1); plot(ks, sse, '-*');
subplot(2, 1, 2); plot(ks, quality, '-o');
