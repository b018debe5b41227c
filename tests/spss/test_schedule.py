import numpy as np
from scipy.cluster.hierarchy import linkage

from matclust.hierarchy._tree import Tree
from matclust.spss._schedule import schedule


def test_every_column_against_its_definition():
    Z = linkage(np.random.default_rng(0).random((30, 2)), "average")
    found = schedule(Tree(Z[:, :2].astype(np.int64), Z[:, 2]))
    leaves = [[leaf] for leaf in range(30)]
    pairs = []
    for a, b in Z[:, :2].astype(int):
        pairs.append(sorted([min(leaves[a]), min(leaves[b])]))
        leaves.append(leaves[a] + leaves[b])
    assert found.combined.tolist() == pairs
    for stage, pair in enumerate(pairs):
        built = [max((s for s in range(stage) if pairs[s][0] == c), default=-1) for c in pair]
        assert found.first_appears[stage].tolist() == built
        later = (s for s in range(stage + 1, 29) if pair[0] in pairs[s])
        assert found.next_stage[stage] == next(later, -1)
