load fisheriris
y = grp2idx(species);
test = (5:10:150)';
train = setdiff((1:150)', test);
X = normalize(meas);
[nn, d] = knnsearch(X(train, :), X(test, :), 'K', 3);
votes = y(train(nn));
pred = mode(votes, 2);
acc = mean(pred == y(test));
CM = confusionmat(y(test), pred)
fprintf('Accuracy: %.1f%%\n', acc * 100);
fprintf('Mean distance to the nearest: %.4f\n', mean(d(:, 1)));
