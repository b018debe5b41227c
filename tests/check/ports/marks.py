import matplotlib.pyplot as plt
import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.stats import zscore

students = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
marks = np.array(
    [
        [78, 85, 90],
        [62, 58, 65],
        [91, 94, 88],
        [55, 60, 52],
        [83, 79, 86],
        [69, 72, 64],
        [88, 90, 95],
        [58, 49, 61],
    ]
)
sums = marks.sum(axis=1)
standard = zscore(marks, axis=0, ddof=1)
means, group = kmeans2(standard, standard[:2], minit="matrix")
for student, points, g in zip(students, sums, group):
    print(f"{student:<4} {points:3d} {'high' if g == 0 else 'low'}")
distance = np.linalg.norm(means[0] - means[1])
residual = ((standard - means[group]) ** 2).sum()
r_squared = 1 - residual / (standard**2).sum()
print(f"Gap {distance:.3f}, R2 = {r_squared:.3f}")
plt.plot([1, 2, 3], means.T, "-s")
plt.xlabel("Subject")
plt.ylabel("z")
plt.show()
