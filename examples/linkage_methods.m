% The linkage methods side by side, and what Ward's heights mean.
beer = readtable(fullfile('..', 'matclust', 'data', 'beer.csv'));
X = zscore(beer{:, 2:5});
Y = pdist(X);

ways = {'single', 'complete', 'average', 'ward'};
for place = 1:4
    Z = linkage(Y, ways{place});
    fprintf('%-8s cophenetic correlation %.4f\n', ways{place}, cophenet(Z, Y));
    subplot(2, 2, place);
    dendrogram(Z, 0, 'ColorThreshold', 'default');
    title(ways{place});
end

% Ward's height is the root of twice the rise in the sum of squares.
fprintf('The rises add up to %.4f\n', sum(Z(:, 3) .^ 2 / 2));
fprintf('The total sum of squares is %.4f\n', sum(X(:) .^ 2));
