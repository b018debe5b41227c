rng(3);
n = 30;
X = [randn(n, 3) + 4; randn(n, 3) * 0.8; randn(n, 3) + [0 5 -3]];
[idx, C] = kmeans(X, 3, 'Replicates', 4);
[~, order] = sort(C(:, 1));
C = C(order, :);
for g = 1:3
    S(g).size = sum(idx == order(g));
    S(g).spread = mean(std(X(idx == order(g), :)));
    fprintf('Group %d: n = %d, spread = %.2f\n', g, S(g).size, S(g).spread);
end
newPoint = [3.5 4.2 3.9];
[nearest, dist] = knnsearch(C, newPoint);
if dist < 2
    disp('The new point is typical');
else
    disp('The new point is unusual');
end
figure; bar(C); legend('x', 'y', 'z');
figure; scatter3(X(:, 1), X(:, 2), X(:, 3), 20, idx);
