% A heat map beside its tree. Forty simulated genes each follow one of four patterns.
rng(1);
patterns = 2 * randn(4, 7);
kind = randi(4, 40, 1);
values = patterns(kind, :) + 0.4 * randn(40, 7);

D = pdist(values, 'correlation');
Z = linkage(D, 'average');
order = optimalleaforder(Z, D);

subplot(1, 2, 1);
[~, ~, outperm] = dendrogram(Z, 0, 'Reorder', order, 'Orientation', 'left');
subplot(1, 2, 2);
imagesc(values(outperm, :));
axis xy
yticks([]);
fprintf('The pattern changes %d times\n', nnz(diff(kind(outperm))));
