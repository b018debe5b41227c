"""Other numbers, colours and captions: which are a port's choice, and which are slips."""

import pytest

from matclust.check.ports.side_by_side import check_script
from matclust.mscript.port.document import AGREED
from tests.check.test_side_by_side import DATA, PY_DATA


@pytest.fixture
def check(tmp_path):
    def run(script, port, header=""):
        (tmp_path / "s.m").write_text(DATA + script, encoding="utf-8")
        source = f"# {header}\n{PY_DATA}{port}"
        return check_script(tmp_path / "s.m", tmp_path / "p.py", source=source)

    return run


@pytest.mark.parametrize(
    ("script", "port"),
    [
        ("[~, i] = max(X(:, 1));", "i = X[:, 0].argmax()"),
        ("T = clusterdata(X, 2);", "T = 3 - clusterdata(X, 2)"),
        ("plot(X(:, 1))", "plt.plot(X[:, 0])"),
        ("plot(X(:, 1), X(:, 2)); title('Cluster 1')", "plt.plot(*X.T); plt.title('Cluster 0')"),
    ],
)
def test_only_a_generated_port_must_keep_matlabs_numbers(check, script, port):
    assert check(script, port).agrees
    verdict = check(script, port, AGREED)
    assert (verdict.status, verdict.parting.python.line) == (1, 6)


def test_a_generated_port_may_still_be_edited(check):
    script = "for i = 1:4, s(i) = X(i, 1); end\nfprintf('sum %.1f\\n', sum(s))"
    port = "first = []\nfor i in range(4):\n first.append(X[i, 0])\nprint('Total', sum(first))"
    assert check(script, port, AGREED).agrees


@pytest.mark.parametrize(
    ("script", "port", "right", "wrong", "line"),
    [
        ("f(X);\nfunction f(X)\ntop = max(X(:)) + 1;\nend",
         "def f(X):\n top = X.max() + {}\nf(X)", 1, 2, 7),
        ("for k = 1:2, subplot(1, 2, k); plot(X(:, 1), X(:, k)); end",
         "for k in range({}, 3):\n plt.subplot(1, 2, k)\n plt.plot(X[:, 0], X[:, k - 1])", 1, 2, 6),
        ("f(X);\nfunction f(X)\nplot(X(:, 1), X(:, 2)); v = axis;\nend",
         "def f(X):\n plt.plot(X[:, 0], X[:, {}])\n v = np.array(plt.axis())\nf(X)", 1, 0, 7),
    ],
)  # fmt: skip
def test_a_generated_ports_functions_and_loops_are_compared(
    check, script, port, right, wrong, line
):
    assert check(script, port.format(right), AGREED).agrees
    verdict = check(script, port.format(wrong), AGREED)
    assert (verdict.status, verdict.parting.python.line) == (1, line)


def test_another_seed_does_not_excuse_other_labels(check):
    script, port = "rng(1); T = kmeans(X, 2);", "rng({})\nT = kmeans(X, 2)"
    assert check(script, port.format(1) + "\nT = 3 - T").agrees
    partings = [check(script, port.format(seed)).parting for seed in range(2, 8)]
    assert {parting.what for parting in partings if parting} == {"the seed"}


@pytest.mark.parametrize(
    ("port", "status"),
    [
        ("plt.title('r = 0.5'); plt.xlabel('a'); plt.ylabel('b')", 0),
        ("plt.title('Correlation of 2 columns')", 0),
        ("plt.title('r = 0.61')", 1),
        ("plt.xlabel('b'); plt.ylabel('a')", 1),
    ],
)
def test_captions_are_held_to_their_numbers_and_axes(check, port, status):
    script = "plot(X(:, 1), X(:, 2)); title('r = 0.52'); xlabel('a'); ylabel('b')"
    verdict = check(script, f"plt.plot(*X.T)\n{port}")
    assert verdict.status == status
    assert not status or verdict.parting.python.line == 7
