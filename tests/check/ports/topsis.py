import argparse

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def closeness(matrix, weights):
    weighted = matrix / np.linalg.norm(matrix, axis=0) * weights
    d_plus = np.linalg.norm(weighted - weighted.max(axis=0), axis=1)
    d_minus = np.linalg.norm(weighted - weighted.min(axis=0), axis=1)
    return d_minus / (d_plus + d_minus)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--input", default="towns.csv")
    args = parser.parse_args()
    df = pd.read_csv(args.input)
    criteria = df.iloc[:, 1:5].to_numpy(copy=True)
    criteria[:, 1] = criteria[:, 1].max() - criteria[:, 1]
    df["score"] = closeness(criteria, np.array([0.4, 0.3, 0.2, 0.1]))
    cuts = np.percentile(df["score"], [33, 67], method="hazen")
    df["grade"] = np.digitize(df["score"], cuts, right=True) + 1
    ranked = df.sort_values("score", ascending=False)
    print(ranked[["town", "score", "grade"]].head(5))
    ranked.to_csv("ranked.csv", index=False)
    plt.barh(ranked["town"][:10], ranked["score"][:10])
    plt.gca().invert_yaxis()
    plt.show()


if __name__ == "__main__":
    main()
