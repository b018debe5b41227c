import numpy as np


class MeanShift:
    def __init__(self, bandwidth):
        self.bandwidth = bandwidth

    def kernel(self, differences):
        return np.exp(-0.5 * (differences / self.bandwidth) ** 2)

    def fit(self, values):
        positions = values.copy()
        for _ in range(25):
            weights = self.kernel(positions[:, None] - values)
            positions = weights @ values / weights.sum(axis=1)
        self.centers_, self.labels_ = np.unique(positions.round(2), return_inverse=True)
        return self


data = np.array([1.0, 1.3, 0.7, 4.8, 5.1, 5.5, 9.2, 8.9])
shift = MeanShift(bandwidth=1.2).fit(data)
print(len(shift.centers_), "modes")
for center, size in zip(shift.centers_, np.bincount(shift.labels_)):
    print(f"{center:.2f} with {size} points")
rmse = np.sqrt(np.mean((data - shift.centers_[shift.labels_]) ** 2))
print("spread =", rmse)
