% k-means, written out
data = [1.1 2.0; 1.4 1.7; 0.8 2.3; 5.2 6.1; 5.9 5.4; 6.3 6.6; 9.1 1.2; 8.4 0.7; 9.6 1.9; 4.0 3.9];
k = 3;
centers = data(1:k, :);
for iter = 1:20
    d = pdist2(data, centers);
    [dmin, label] = min(d, [], 2);
    old = centers;
    for j = 1:k
        centers(j, :) = mean(data(label == j, :), 1);
    end
    J(iter) = sum(dmin .^ 2);
    if norm(centers - old) < 1e-6
        break
    end
end
fprintf('Converged after %d iterations, cost %.4f\n', iter, J(end));
label'
plot(J, '-o'); xlabel('Iteration'); ylabel('Cost');
