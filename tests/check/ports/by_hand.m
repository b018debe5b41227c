% Single linkage, one merge at a time
P = [0.4 0.53; 0.22 0.38; 0.35 0.32; 0.26 0.19; 0.08 0.41; 0.45 0.3];
n = size(P, 1);
D = zeros(n);
for i = 1:n
    for j = 1:n
        D(i, j) = sqrt(sum((P(i, :) - P(j, :)) .^ 2));
    end
end
D(logical(eye(n))) = Inf;
groups = num2cell(1:n);
while numel(groups) > 2
    [v, p] = min(D(:));
    [r, c] = ind2sub(size(D), p);
    a = min(r, c); b = max(r, c);
    fprintf('merge %s + %s at %.4f\n', mat2str(groups{a}), mat2str(groups{b}), v);
    groups{a} = [groups{a} groups{b}];
    groups(b) = [];
    D(a, :) = min(D(a, :), D(b, :)); D(:, a) = D(a, :)'; D(a, a) = Inf;
    D(b, :) = []; D(:, b) = [];
end
