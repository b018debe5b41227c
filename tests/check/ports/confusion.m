load fisheriris
truth = grp2idx(species);
Z = linkage(meas, 'ward');
pred = cluster(Z, 'maxclust', 3);
cm = crosstab(truth, pred);
purity = sum(max(cm)) / numel(truth);
P = cm / sum(cm(:));
px = sum(P, 2); py = sum(P, 1);
terms = P .* log(P ./ (px * py));
MI = sum(terms(P > 0));
Hx = -sum(px .* log(px)); Hy = -sum(py .* log(py));
NMI = 2 * MI / (Hx + Hy);
fprintf('Purity = %.2f%%, NMI = %.4f\n', 100 * purity, NMI);
disp(cm)
