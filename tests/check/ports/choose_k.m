X = zscore(readmatrix('towns.csv', 'Range', 'B2:E25'));
Z = linkage(X, 'complete');
K = 2:6;
ch = zeros(size(K)); db = zeros(size(K)); wss = zeros(size(K));
for i = 1:length(K)
    idx = cluster(Z, 'maxclust', K(i));
    e = evalclusters(X, idx, 'CalinskiHarabasz'); ch(i) = e.CriterionValues;
    e = evalclusters(X, idx, 'DaviesBouldin'); db(i) = e.CriterionValues;
    for j = 1:K(i)
        part = X(idx == j, :);
        wss(i) = wss(i) + sum(sum((part - mean(part, 1)) .^ 2));
    end
end
[~, b] = max(ch);
bestK = K(b)
disp([K' ch' db' wss'])
subplot(1, 2, 1); plot(K, ch, 'o-'); title('Calinski-Harabasz');
subplot(1, 2, 2); plot(K, wss, 's-'); title(sprintf('Elbow (k = %d)', bestK));
