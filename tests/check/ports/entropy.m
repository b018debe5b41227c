% Entropy weights, and a ranking by distance from the ideal.
x = [0.1 5 5000 4.7; 0.2 6 6000 5.6; 0.4 7 7000 6.7; 0.9 10 10000 2.3; 1.2 2 400 1.8];
original = x;
x(:, 4) = max(x(:, 4)) - x(:, 4) + 0.5;
[n, m] = size(x);
p = x ./ repmat(sum(x), n, 1);
e = -sum(p .* log(p)) / log(n);
w = (1 - e) / sum(1 - e)
z = x ./ sqrt(sum(x .^ 2)) .* w;
near = sqrt(sum((z - max(z)) .^ 2, 2));
far = sqrt(sum((z - min(z)) .^ 2, 2));
s = far ./ (near + far);
[~, rank] = sort(s, 'descend');
for i = 1:n
    fprintf('%d: row %d scores %.4f\n', i, rank(i), s(rank(i)));
end
flat = reshape(z(1:4, :), 2, 8);
barh(s)
