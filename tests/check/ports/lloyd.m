% k-means written out.
rng(3);
X = [randn(20, 2); randn(20, 2) + 3; randn(20, 2) - 2];
K = 3;
C = X([1 2 45], :);
idx = zeros(size(X, 1), 1);
history = [];
for iter = 1:6
    total = 0;
    for i = 1:size(X, 1)
        d = sum((C - X(i, :)) .^ 2, 2);
        [best, idx(i)] = min(d);
        total = total + best;
    end
    for j = 1:K
        C(j, :) = mean(X(idx == j, :), 1);
    end
    history(end + 1) = total;
end
C
figure; plot(history, 'o-');
figure; scatter(X(:, 1), X(:, 2), 20, idx, 'filled');
