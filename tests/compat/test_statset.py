import pytest

from matclust import InputError, statget, statset


def test_a_new_structure_has_twenty_empty_fields():
    assert list(vars(statset()).values()) == [None] * 20


def test_the_defaults_of_kmeans():
    given = {name: value for name, value in vars(statset("kmeans")).items() if value is not None}
    assert given == {"Display": "off", "MaxIter": 100, "UseParallel": False, "UseSubstreams": False}


def test_a_structure_is_copied_changed_and_overlaid():
    old = statset("disp", "FIN", maxit=5)
    new = statset(old, "MaxIter", 9, "Display", [])
    assert (old.Display, old.MaxIter, new.Display, new.MaxIter) == ("final", 5, None, 9)
    both = statset(old, new)
    assert (both.Display, both.MaxIter) == ("final", 9)
    assert (
        statset("UseParallel", "always").UseParallel is statset(UseParallel=1).UseParallel is True
    )


def test_statget():
    assert statget(statset(MaxIter=7), "maxi", 3) == statget({"maxiter": 7}, "MaxIter") == 7
    assert statget([], "MaxIter", 3) == 3


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: statset("Max", 3), "more than one"),
        (lambda: statset("Display"), "needs a value"),
        (lambda: statset("Display", "loud"), "'final'"),
        (lambda: statset("MaxIter", 2.5), "whole number"),
        (lambda: statset("nlinfit"), "'kmeans'"),
        (lambda: statget(3, "MaxIter"), "structure from statset"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=words):
        call()
