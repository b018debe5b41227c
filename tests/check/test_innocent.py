"""Correct ports and workspaces that look like slips. None of them differs."""

import pytest

from matclust.check.ports.side_by_side import check_script
from matclust.cli.main import main

DATA = "rng(1); X = rand(12, 3) + [0 0 0 0 0 0 3 3 3 3 7 7]';\n"
PY_DATA = (
    "import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt\n"
    "from matclust import *\nrng(1)\nX = rand(12, 3) + np.repeat([0, 3, 7], [6, 4, 2])[:, None]\n"
)
CUT, PY_CUT = "T = clusterdata(X, 3); ", "T = 3 - clusterdata(X, 3)\n"
COUNTS, PY_COUNTS = CUT + "n = accumarray(T, 1); ", PY_CUT + "n = np.bincount(T.astype(int))\n"


@pytest.mark.parametrize(
    ("script", "port"),
    [
        # Printing
        ("fprintf('r is %.4f\\n', X(1))", "print(f'r is {X[0, 0]:.1%}')"),
        ("fprintf('r is %.1f%%\\n', 100 * X(1))", "print(f'r is {X[0, 0]:.3f}')"),
        ("fprintf('total %.2f\\n', sum(X(:)))", "print(f'total {X.sum():.0f}')"),
        ("fprintf('row %d\\n', find(X(:, 1) > 7, 1))", "print('row', np.argmax(X[:, 0] > 7))"),
        ("fprintf('mean %.3f, sd %.3f\\n', mean(X(:)), std(X(:)))",
         "print(f'sd {X.std(ddof=1):.3f}, mean {X.mean():.3f}')"),
        ("D = squareform(pdist(X))", "D = squareform(pdist(X))\nprint(D[:3, :3])"),
        (COUNTS + "disp(n')", PY_COUNTS + "print(pd.Series(T).value_counts())"),
        ("fprintf('sum %.1f\\n', 1000 * sum(X(:)))", "print(f'sum {1000 * X.sum():,.1f}')"),
        ("Z = linkage(X); fprintf('join %d, %d at %.2f\\n', Z(1, :))",
         "Z = to_scipy(linkage(X))\nprint('join %d, %d at %.2f' % tuple(Z[0, :3]))"),
        # A name with another meaning
        ("far = find(X(:, 1) > 3);", "far = (X[:, 0] > 3).sum()"),
        ("D = squareform(pdist(X));", "D = pdist(X)"),
        ("share = 100 * X(1);", "share = X[0, 0]"),
        ("s = zeros(1, 3); for k = 2:3, s(k) = X(k); end", "s = X[1:3, 0]"),
        ("[s, rank] = sort(X(:, 1)); top = X(rank(1), :);",
         "s = np.sort(X[:, 0])\nrank = pd.Series(X[:, 0]).rank()\ntop = X[rank == 1]"),
        ("for k = 1:3, m = mean(X(:, k)); disp(m), end",
         "for k in (2, 1, 0):\n m = X[:, k].mean()\n print(m)"),
        ("d = sqrt(sum(X.^2, 2)); sse = sum(d.^2);", "d = (X**2).sum(1)\nsse = d.sum()"),
        # Clusters with other numbers
        ("A = table(X(:, 1)); A.c = clusterdata(X, 3); m = accumarray(A.c, X(:, 1));",
         "A = pd.DataFrame({'Var1': X[:, 0]})\nA['c'] = 3 - clusterdata(X, 3)\n"
         "m = A.groupby('c').Var1.sum()"),
        (COUNTS + "bar(n)", PY_COUNTS + "plt.bar(range(3), n[[1, 0, 2]])"),
        (COUNTS + "imagesc(diag(n))", PY_COUNTS + "plt.imshow(np.diag(n))"),
        (CUT + "plot(T, 'o')", PY_CUT + "plt.plot(T, 'o')"),
        (CUT + "imagesc(reshape(T, 3, 4))", PY_CUT + "plt.imshow(T.reshape(4, 3).T)"),
        ("[V, E] = eig(cov(X)); F = X * V;", "F = X @ -np.linalg.eigh(np.cov(X.T))[1]"),
        # Plots
        ("c = lines(12);\nscatter(X(:, 1), X(:, 2), 9, c)",
         "c = plt.cm.jet(range(12))[:, :3]\nplt.scatter(X[:, 0], X[:, 1], c=c)"),
        ("histogram(X(:), 2, 'Normalization', 'pdf')", "plt.hist(X.ravel(), 2, density=True)"),
        ("plot(100 * X(:, 1))", "plt.plot(X[:, 0])"),
        ("plot(X(:, 1)); hold on; plot(xlim, [2 2])",
         "plt.plot(X[:, 0])\nplt.plot([0, 11], [2, 2])"),
    ],
)  # fmt: skip
def test_a_port(tmp_path, script, port):
    (tmp_path / "s.m").write_text(DATA + script)
    verdict = check_script(tmp_path / "s.m", tmp_path / "p.py", source=PY_DATA + port)
    assert verdict.status in (0, 3), verdict.parting


@pytest.mark.parametrize(
    "script",
    [
        "X = round(3 * rand(30, 3)); Z = linkage(X / 10 - 0.7, 'average'); Z(:, 3) = 10 * Z(:, 3);",
        "X = rand(40, 2); [idx, C, sumd, D] = kmeans(X, 2); X(1, :) = X(1, :) + 0.01;",
        "X = rand(40, 2); C = rand(2); D = pdist2(X, C); X(1, :) = X(1, :) + 0.01;",
        "X = rand(60, 3); Y = pdist(X); Z = linkage(Y, 'centroid'); Z(:, 3) = cummax(Z(:, 3));",
        "T = clusterdata([X; 20 20 20], 4); X(13, :) = 20; s = silhouette(X, T); s(13) = NaN;",
        "X = rand(50, 3); S = zscore(X); S(abs(S) > 1.6) = S(abs(S) > 1.6) / 2;",
    ],
)
def test_a_workspace(tmp_path, monkeypatch, capsys, script):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.m").write_text(DATA + script)
    assert main(["run", "s.m", "--save", "run.mat"]) == 0
    assert main(["check", "run.mat"]) != 1, capsys.readouterr().out
