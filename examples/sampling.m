% Random data and samples: how far the mean moves when the rows are drawn again.
rng(1);
X = [mvnrnd([0 0], [1 0.8; 0.8 1], 40); normrnd(2, 0.3, 10, 2); unifrnd(-3, 3, 10, 2)];

chosen = randsample(60, 5);
fprintf('Rows %d, %d, %d, %d and %d are ringed\n', chosen);

means = zeros(200, 2);
for b = 1:200
    means(b, :) = mean(datasample(X, 60));
end

plot(X(:, 1), X(:, 2), '.');
hold on
plot(means(:, 1), means(:, 2), '+');
plot(X(chosen, 1), X(chosen, 2), 'ko');
legend('rows', 'means of 200 bootstrap samples', 'a sample of 5');
