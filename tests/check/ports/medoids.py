import itertools

import numpy as np
from scipy.spatial.distance import cdist

first = [2.5, 0.5, 2.2, 1.9, 3.1, 2.3, 2.0, 1.0, 1.5, 1.1]
second = [2.4, 0.7, 2.9, 2.2, 3.0, 2.7, 1.6, 1.1, 1.6, 0.9]
third = [1.1, 3.2, 0.9, 1.4, 0.3, 1.2, 2.1, 2.8, 2.2, 3.1]
samples = np.array([first, second, third]).T
manhattan = cdist(samples, samples, "cityblock")


def total_cost(pair):
    return manhattan[:, list(pair)].min(axis=1).sum()


best_pair = min(itertools.combinations(range(len(samples)), 2), key=total_cost)
lowest = total_cost(best_pair)
assignment = manhattan[:, list(best_pair)].argmin(axis=1)
same = assignment[:, None] == assignment[None, :]
diameter = manhattan[same].max()
separation = manhattan[~same].min()
print(f"Cost {lowest:.2f}, Dunn index {separation / diameter:.4f}")
print(samples[list(best_pair)])
