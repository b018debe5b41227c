import pytest
from hypothesis import given
from hypothesis import strategies as st

import matclust as m
from matclust._compat.options import Options
from matclust.distance._metrics import METRICS

OPTIONS = Options("f", "Distance", "Display", "Replicates", extra=["Draw"])
X = [[1, 2], [2, 2.5], [1.5, 4], [10, 11], [11, 13], [13, 10.5]]
Z = [[1, 2, 1], [3, 7, 2], [4, 5, 2], [6, 9, 3], [8, 10, 9]]
WORDS = [
    *METRICS,
    *("ward", "centroid", "on", "all", "plus", "uniform", "cluster", "drop", "group", "inverse"),
    *("Smallest", "Weights", "Labels", "Categorical", "SaveMemory", "Cutoff", "MaxClust", "Depth"),
    *("Criterion", "Distance", "Start", "EmptyAction", "OnlinePhase", "MaxIter", "Options", ""),
    *("Reorder", "Criteria", "Transformation", "Linkage", "CacheSize"),
]
CALLS = {
    "pdist": (X,),
    "pdist2": (X, X),
    "linkage": (X,),
    "clusterdata": (X,),
    "cluster": (Z,),
    "kmeans": (X,),
    "dendrogram": (Z,),
    "optimalleaforder": (Z, range(15)),
}
atoms = st.sampled_from(WORDS) | st.integers(-2, 8) | st.floats() | st.none() | st.text(max_size=2)
values = st.sampled_from(WORDS) | atoms | st.lists(atoms, max_size=6) | st.just(X[:2])


def test_prefixes_letter_case_defaults_and_repeats():
    given_options = OPTIONS.parse(("DIST", 1, "r", 2, "disp", 3), {"display": [], "Distance": 4})
    assert given_options == {"Distance": 4, "Replicates": 2}


@pytest.mark.parametrize(
    ("pairs", "words"),
    [(("dis", 1), "'Distance', 'Display'"), (("Dra", 1), "Did you mean 'Draw'"), (("r",), "value")],
)
def test_a_bad_name_lists_the_choices(pairs, words):
    with pytest.raises(m.InputError, match=words):
        OPTIONS.parse(pairs, {})


@pytest.mark.filterwarnings("ignore::matclust.MatclustWarning")
@pytest.mark.parametrize("name", CALLS)
@given(args=st.lists(values, max_size=5))
def test_any_arguments_give_a_result_or_our_own_error(name, args):
    undrawn = {"Draw": False} if name == "dendrogram" else {}
    try:
        assert getattr(m, name)(*CALLS[name], *args, **undrawn) is not None
    except m.MatclustError as error:
        assert str(error) and ":" in error.identifier
