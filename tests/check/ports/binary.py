from itertools import combinations
from statistics import mean, stdev

import matplotlib.pyplot as plt
from scipy.stats import spearmanr

ROWS = ["1011001", "1010001", "0100110", "0110110", "1111001", "0001100"]
B = [{i for i, bit in enumerate(row) if bit == "1"} for row in ROWS]
WIDTH = 7


def jaccard(a, b):
    return len(a ^ b) / len(a | b)


J = [jaccard(a, b) for a, b in combinations(B, 2)]
H = [len(a ^ b) / WIDTH for a, b in combinations(B, 2)]
print(f"Jaccard: mean {mean(J):.3f}, sd {stdev(J):.3f}")
rho, p_value = spearmanr(J, H)
print(f"Spearman {rho:.4f}")
totals = [sum(jaccard(a, b) for b in B) for a in B]
cost = min(totals)
medoid = totals.index(cost)
print(f"Row {medoid + 1} is the medoid, at a total of {cost:.3f}")
freq = [100 * sum(j in row for row in B) / len(B) for j in range(WIDTH)]
plt.bar(range(WIDTH), freq)
plt.ylabel("%")
plt.show()
