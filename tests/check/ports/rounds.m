load fisheriris
X = meas;
rng(2);
k = 3;
p = randperm(150, k);
C = X(p, :);
prev = zeros(150, 1);
it = 0;
while true
    it = it + 1;
    D = pdist2(X, C) .^ 2;
    [dmin, idx] = min(D, [], 2);
    if isequal(idx, prev), break; end
    prev = idx;
    for j = 1:k
        C(j, :) = mean(X(idx == j, :));
    end
end
sse = sum(dmin);
fprintf('Iterations: %d\nSSE: %.4f\n', it, sse);
tab = crosstab(grp2idx(species), idx)
plot3(C(:, 1), C(:, 2), C(:, 3), 'p');
