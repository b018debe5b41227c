import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import chi2

towns = pd.read_csv("towns.csv")
values = towns[["income", "rent", "green"]].to_numpy()
center = values.mean(axis=0)
covariance = np.cov(values, rowvar=False)
diff = values - center
towns["d2"] = np.einsum("ij,jk,ik->i", diff, np.linalg.inv(covariance), diff)
threshold = chi2.ppf(0.80, df=3)
is_outlier = towns["d2"] > threshold
for row in towns.nlargest(3, "d2").itertuples():
    print(f"{row.town}  {row.d2:.2f}")
print(f"{is_outlier.sum()} beyond {threshold:.2f}")
kept = pd.DataFrame(values[~is_outlier])
summary = pd.DataFrame({"Mean": kept.mean(), "Median": kept.median(), "SD": kept.std()})
print(summary)
plt.figure()
plt.stem(towns.index + 1, towns["d2"])
plt.axhline(threshold, color="r", linestyle="--")
plt.figure()
plt.hist(towns["d2"], bins=np.arange(0, 9))
plt.show()
