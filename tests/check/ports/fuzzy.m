X = [2.1 3.3; 2.4 2.9; 1.8 3.6; 7.2 8.1; 7.9 7.4; 8.3 8.8; 5.0 5.2];
c = 2; m = 2;
V = [1 1; 9 9];
for t = 1:15
    D = pdist2(V, X);
    U = D .^ (-2 / (m - 1));
    U = U ./ sum(U, 1);
    V = (U .^ m * X) ./ sum(U .^ m, 2);
    obj(t) = objective(U, D, m);
end
[~, hard] = max(U);
PC = sum(U(:) .^ 2) / size(X, 1);
V
fprintf('Partition coefficient %.4f\n', PC);
semilogy(obj);

function J = objective(U, D, m)
J = sum(sum(U .^ m .* D .^ 2));
end
