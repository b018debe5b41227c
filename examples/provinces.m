% Provinces from a GBK export, with their members for 3 to 5 clusters. The figures are random.
data = readtable('provinces.csv', 'Encoding', 'GBK', 'VariableNamingRule', 'preserve');
name = data{:, 1};
X = zscore(data{:, 2:end});
Z = linkage(pdist(X), 'average');

for k = 3:5
    fprintf('划分成%d类的结果如下:\n', k);
    idx = cluster(Z, 'maxclust', k);
    for i = 1:k
        fprintf('第%d类的有%s\n', i, strjoin(name(idx == i)', ' '));
    end
end

h = dendrogram(Z, 0, 'Labels', name, 'Orientation', 'left');
set(h, 'Color', 'k', 'LineWidth', 1.3);
title('各地区聚类图');
xlabel('距离');
