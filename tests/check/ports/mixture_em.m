x = [1.2 0.8 1.9 1.4 0.6 1.1 5.3 4.7 6.1 5.6 4.9 3.1]';
mu = [0 4]; s2 = [1 1]; w = [0.5 0.5];
ll = [];
for it = 1:50
    p = w .* normpdf(x, mu, sqrt(s2));
    ll(end + 1) = sum(log(sum(p, 2)));
    r = p ./ sum(p, 2);
    Nk = sum(r);
    mu = sum(r .* x) ./ Nk;
    s2 = sum(r .* (x - mu) .^ 2) ./ Nk;
    w = Nk / numel(x);
    if it > 1 && abs(ll(end) - ll(end - 1)) < 1e-4, break; end
end
bic = -2 * ll(end) + 5 * log(numel(x));
fprintf('mu = %.3f, %.3f\n', mu);
fprintf('BIC = %.2f\n', bic);
g = linspace(-1, 8, 50)';
plot(g, sum(w .* normpdf(g, mu, sqrt(s2)), 2)); hold on; plot(x, zeros(size(x)), 'k|');
