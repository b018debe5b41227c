% Density peaks
X = readmatrix('towns.csv'); X = zscore(X(:, [2 4]));
n = size(X, 1);
dist = squareform(pdist(X));
sda = sort(pdist(X));
dc = sda(round(numel(sda) * 0.15));
rho = sum(exp(-(dist / dc) .^ 2), 2) - 1;
[~, ord] = sort(rho, 'descend');
delta = zeros(n, 1); parent = zeros(n, 1);
delta(ord(1)) = max(dist(ord(1), :));
for i = 2:n
    [delta(ord(i)), j] = min(dist(ord(i), ord(1:i - 1)));
    parent(ord(i)) = ord(j);
end
[~, top] = maxk(rho .* delta, 3);
cl = zeros(n, 1); cl(top) = 1:3;
for i = ord'
    if cl(i) == 0, cl(i) = cl(parent(i)); end
end
fprintf('dc = %.4f\n', dc);
disp(histcounts(cl, 0.5:3.5))
scatter(rho, delta, 25, cl, 'filled'); xlabel('\rho'); ylabel('\delta');
