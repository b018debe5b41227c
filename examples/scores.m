% Three grades from one column of 28 invented scores.
x = [92 88 75 61 59 95 83 77 68 54 90 85 72 66 48 97 81 79 63 57 89 86 74 70 52 93 80 65]';

Z = linkage(x, 'ward');
idx = cluster(Z, 'maxclust', 3);
fprintf('%d scores\n', numel(idx));
for k = 1:3
    fprintf('Grade %d: %d to %d\n', k, min(x(idx == k)), max(x(idx == k)));
end
dendrogram(Z, 'Labels', string(x));
