% R型聚类
clc, clear
a = readmatrix('towns.csv'); a(:, 1) = [];
r = corrcoef(a);
d = 1 - abs(r);
d = tril(d);
b = nonzeros(d)';
z = linkage(b, 'complete');
y = cluster(z, 'maxclust', 2);
for i = 1:2
    tm = find(y == i);
    tm = reshape(tm, 1, length(tm));
    fprintf('第%d类的有%s\n', i, int2str(tm));
end
h = dendrogram(z);
set(h, 'Color', 'k', 'LineWidth', 1.3)
figure, imagesc(r), colorbar
