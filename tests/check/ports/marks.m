scores = [78 85 90; 62 58 65; 91 94 88; 55 60 52; 83 79 86; 69 72 64; 88 90 95; 58 49 61];
names = {'Ann', 'Bo', 'Cy', 'Di', 'Ed', 'Flo', 'Gus', 'Hal'};
total = sum(scores, 2);
z = zscore(scores);
[idx, C] = kmeans(z, 2, 'Start', z([1 2], :));
level = {'high', 'low'};
for i = 1:8
    fprintf('%-4s %3d %s\n', names{i}, total(i), level{idx(i)});
end
gap = norm(C(1, :) - C(2, :));
Sb = sum(accumarray(idx, 1) .* sum(C .^ 2, 2));
St = sum(z(:) .^ 2);
fprintf('Gap %.3f, R2 = %.3f\n', gap, Sb / St);
plot(C', '-s'); xlabel('Subject'); ylabel('z');
