% Fuzzy clustering by the transitive closure, with a function.
A = [5 5 3 2; 2 3 4 5; 5 5 2 3; 1 5 3 1; 2 4 5 1; 3 1 1 4];
[n, m] = size(A);
B = (A - min(A)) ./ (max(A) - min(A));
for i = 1:n
    for j = 1:n
        R(i, j) = 1 - 0.2 * sum(abs(B(i, :) - B(j, :)));
    end
end
tic
Q = compose2(R);
steps = 1;
while ~isequal(Q, compose2(Q))
    Q = compose2(Q);
    steps = steps + 1;
end
elapsed = toc;
fprintf('took %f seconds\n', elapsed);
levels = unique(round(Q(:), 6))';
disp(levels)
imagesc(Q)

function S = compose2(R)
    n = size(R, 1);
    S = zeros(n);
    for i = 1:n
        for j = 1:n
            S(i, j) = max(min(R(i, :), R(:, j)'));
        end
    end
end
