x = [1.0 1.3 0.7 4.8 5.1 5.5 9.2 8.9]';
h = 1.2;
modes = x;
for t = 1:25
    for i = 1:numel(x)
        w = exp(-0.5 * ((x - modes(i)) / h) .^ 2);
        modes(i) = sum(w .* x) / sum(w);
    end
end
[centres, ~, label] = unique(round(modes, 2));
fprintf('%d modes\n', numel(centres));
for c = 1:numel(centres)
    fprintf('%.2f with %d points\n', centres(c), sum(label == c));
end
spread = sqrt(mean((x - centres(label)) .^ 2))
