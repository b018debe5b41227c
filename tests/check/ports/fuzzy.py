import matplotlib.pyplot as plt
import numpy as np
from scipy.spatial.distance import cdist


def update_memberships(dist, fuzziness):
    inverse = dist ** (-2.0 / (fuzziness - 1))
    return inverse / inverse.sum(axis=1, keepdims=True)


def fuzzy_c_means(samples, centers, fuzziness=2, n_iter=15):
    costs = []
    for _ in range(n_iter):
        dist = cdist(samples, centers)
        membership = update_memberships(dist, fuzziness)
        weights = membership**fuzziness
        centers = weights.T @ samples / weights.sum(axis=0)[:, np.newaxis]
        costs.append(np.sum(weights * dist**2))
    return centers, membership, costs


if __name__ == "__main__":
    samples = np.array(
        [[2.1, 3.3], [2.4, 2.9], [1.8, 3.6], [7.2, 8.1], [7.9, 7.4], [8.3, 8.8], [5.0, 5.2]]
    )
    centers, membership, costs = fuzzy_c_means(samples, np.array([[1.0, 1.0], [9.0, 9.0]]))
    assignments = np.argmax(membership, axis=1)
    coefficient = np.sum(membership**2) / len(samples)
    print("V =\n", np.round(centers, 4))
    print(f"Partition coefficient {coefficient:.4f}")
    plt.semilogy(np.arange(1, len(costs) + 1), costs)
    plt.show()
