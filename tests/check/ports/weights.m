% 熵权法与系统聚类
A = readmatrix('towns.csv'); A = A(:, 2:end);
[n, m] = size(A);
B = (A - min(A)) ./ (max(A) - min(A)) + 0.01;
P = B ./ sum(B);
E = -sum(P .* log(P)) / log(n);
W = (1 - E) / sum(1 - E);
disp('权重：'); disp(W);
S = B * W';
[~, best] = max(S);
fprintf('得分最高的是第%d个，得分%.4f\n', best, S(best));
Z = linkage(B .* W, 'ward');
T = cluster(Z, 'maxclust', 4);
for i = 1:4
    fprintf('第%d类平均得分%.3f\n', i, mean(S(T == i)));
end
plot(23:-1:1, Z(:, 3), '.-');
