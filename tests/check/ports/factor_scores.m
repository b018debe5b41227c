X = readmatrix('towns.csv'); X = X(:, 2:end);
Z = zscore(X);
R = corrcoef(Z);
[V, lambda, rate] = pcacov(R);
f = sign(sum(V));
V = V .* f;
num = 2;
df = Z * V(:, 1:num);
tf = df * rate(1:num) / 100;
[stf, ind] = sort(tf, 'descend');
contr = cumsum(rate)'
fprintf('%2d %8.4f\n', [ind(1:4) stf(1:4)]');
