import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.spatial.distance import pdist, squareform

from matclust import InputError, cmdscale, mdscale, rng, statset
from matclust.projection._scaling import CRITERIA, Strain, Stress

POINTS = np.random.default_rng(0).normal(size=(25, 3)) * [3, 2, 1]


def test_cmdscale_recovers_euclidean_points():
    Y, e = cmdscale(pdist(POINTS))
    assert Y.shape == (25, 3) and len(e) == 25
    assert_allclose(pdist(Y), pdist(POINTS))
    assert cmdscale(squareform(pdist(POINTS)), 5, nargout=2)[1].shape == (5,)
    similarities = 1 - squareform(pdist(POINTS) / 50) ** 2
    assert_allclose(cmdscale(similarities)[:, :3] * 50, Y, atol=1e-9)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_a_few_dimensions_of_many_points_are_those_of_the_whole_solution(metric):
    grid = np.indices((25, 25)).reshape(2, -1).T  # Its first two eigenvalues are equal.
    D = pdist(grid, metric)
    (few, few_values), (every, values) = cmdscale(D, 2, nargout=2), cmdscale(D, nargout=2)
    assert_allclose(few_values, values[:2])
    assert_allclose(pdist(few), pdist(every[:, :2]), atol=1e-8)


@pytest.mark.parametrize("name", CRITERIA)
def test_the_gradient_is_the_criterions(name):
    D = pdist(POINTS[:8]).round()
    weights = np.ones(28) if name == "strain" else np.arange(28) % 3 / 2
    stress = (Strain if name == "strain" else Stress)(name, D + 1, weights)
    Y = POINTS[8:16, :2]
    slopes = approx_fprime(Y.ravel(), lambda y: stress(y.reshape(8, 2))[0], 1e-7)
    assert_allclose(stress(Y)[1].ravel(), slopes, atol=1e-5)


def test_each_stress_is_its_definition():
    D = pdist(POINTS)
    for name, definition in {
        "stress": lambda d, h: np.sqrt(sum((d - h) ** 2) / sum(d**2)),
        "sstress": lambda d, h: np.sqrt(sum((d**2 - h**2) ** 2) / sum(d**4)),
        "metricstress": lambda d, _: np.sqrt(sum((d - D) ** 2) / sum(D**2)),
        "metricsstress": lambda d, _: np.sqrt(sum((d**2 - D**2) ** 2) / sum(D**4)),
        "sammon": lambda d, _: sum((d - D) ** 2 / D) / sum(D),
    }.items():
        Y, stress, disparities = mdscale(D, 2, Criterion=name)
        assert_allclose(stress, definition(pdist(Y), disparities))
        assert (np.diff(disparities[D.argsort()]) >= -1e-12).all()
    assert_allclose(mdscale(D, 2, Criterion="strain"), cmdscale(D, 2), atol=1e-6)


def test_only_the_order_matters_and_values_may_be_missing():
    D = pdist(POINTS[:, :2])
    assert mdscale(D**3, 2, nargout=2)[1] < 1e-2
    holed = np.where(np.arange(len(D)) % 7, D, np.nan)
    rng(0)
    Y = mdscale(holed, 2, Criterion="metricstress", Start="random", Replicates=4)
    assert_allclose(pdist(Y), D, atol=1e-3)


def test_display_final(capsys):
    _, stress = mdscale(pdist(POINTS), 2, Options=statset("Display", "final"))
    assert capsys.readouterr().out.endswith(f"iterations, Final stress criterion = {stress:g}\n")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cmdscale(POINTS), r"pass pdist\(X\)"),
        (lambda: cmdscale([1, np.nan, 2]), "nan at row 1, column 3"),
        (lambda: cmdscale([[0, 1], [2, 0]]), "symmetric"),
        (lambda: cmdscale([[3, 1], [1, 0]]), "diagonal"),
        (lambda: cmdscale([1, 1, 1], 4), "only 3 points"),
        (lambda: mdscale([1, np.nan, 2], 1), "'random'"),
        (lambda: mdscale([1, 0, 2], 1, Criterion="sammon"), "points 1 and 3"),
        (lambda: mdscale([1, 1, 2], 2, Start=np.ones((3, 2))), "coincide"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("unit", [1e-200, 1e-90, 1e90, 1e200])
def test_extreme_units_scale_the_points_and_nothing_else(unit):
    D = pdist(POINTS, "cityblock")
    assert_allclose(cmdscale(D * unit, 2, nargout=1) / unit, cmdscale(D, 2, nargout=1))
    start = POINTS[:, :2]
    for name in CRITERIA:
        plain = mdscale(D, 2, Criterion=name, Start=start, nargout=3)
        Y, stress, disparities = mdscale(D * unit, 2, Criterion=name, Start=start * unit, nargout=3)
        assert_allclose(Y / unit, plain[0], atol=1e-3)
        assert_allclose(disparities / unit, plain[2], atol=1e-3)
        assert stress == pytest.approx(plain[1])
    assert_allclose(mdscale(D * unit, 2, nargout=1) / unit, mdscale(D, 2, nargout=1), atol=1e-3)
