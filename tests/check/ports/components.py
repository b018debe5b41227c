import matplotlib.pyplot as plt
import numpy as np

from matclust import pca, zscore
from matclust.datasets import fisheriris


def main():
    meas, _ = fisheriris()
    R = np.corrcoef(meas, rowvar=False)
    lambda_ = np.linalg.eigvalsh(R)[::-1]
    share = 100 * lambda_ / lambda_.sum()
    cum_share = np.cumsum(share)
    num_kept = np.argmax(cum_share > 90) + 1
    coeff, score = pca(zscore(meas), nargout=2)
    overall = score[:, :2] @ share[:2] / 100
    order = np.argsort(-overall)
    ranked = overall[order]
    print(order[:5] + 1)
    print(f"Kept {num_kept} with {cum_share[num_kept - 1]:.2f} percent")
    plt.bar(range(4), share)
    return coeff, ranked


if __name__ == "__main__":
    main()
