import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import norm

TOLERANCE = 1e-4


def e_step(x, weights, means, variances):
    joint = np.array([w * norm.pdf(x, m, np.sqrt(v)) for w, m, v in zip(weights, means, variances)])
    evidence = joint.sum(axis=0)
    return joint / evidence, np.log(evidence).sum()


def m_step(x, resp):
    counts = resp.sum(axis=1)
    means = resp @ x / counts
    variances = (resp * (x - means[:, None]) ** 2).sum(axis=1) / counts
    return counts / len(x), means, variances


def main():
    x = np.array([1.2, 0.8, 1.9, 1.4, 0.6, 1.1, 5.3, 4.7, 6.1, 5.6, 4.9, 3.1])
    weights, means, variances = [0.5, 0.5], [0.0, 4.0], [1.0, 1.0]
    history = []
    for _ in range(50):
        resp, log_likelihood = e_step(x, weights, means, variances)
        history.append(log_likelihood)
        weights, means, variances = m_step(x, resp)
        if len(history) > 1 and abs(history[-1] - history[-2]) < TOLERANCE:
            break
    bic = -2 * history[-1] + 5 * np.log(len(x))
    print(f"mu = {means[0]:.3f}, {means[1]:.3f}")
    print(f"BIC = {bic:.2f}")
    grid = np.linspace(-1, 8, 50)
    density = sum(w * norm.pdf(grid, m, np.sqrt(v)) for w, m, v in zip(weights, means, variances))
    plt.plot(grid, density)
    plt.plot(x, np.zeros_like(x), "k|")
    plt.show()


if __name__ == "__main__":
    main()
