clc, clear
a = [1 0; 1 1; 3 2; 4 3; 2 5.5];
[m, n] = size(a);
y = pdist(a, 'cityblock');
yc = squareform(y)
z = linkage(y)
T = cluster(z, 'maxclust', 3)
for k = 2:3
    fprintf('划分成%d类的结果如下：\n', k)
    T = cluster(z, 'maxclust', k);
    for i = 1:k
        tm = find(T == i);
        fprintf('第%d类的有%s\n', i, int2str(tm'));
    end
    if k == 3, break, end
    fprintf('**********\n');
end
[h, t] = dendrogram(z);
