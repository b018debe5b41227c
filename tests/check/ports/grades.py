import numpy as np
import pandas as pd

name = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
maths = [71, 85, np.nan, 58, 92, 66, 77]
art = [64, 90, 73, 81, 55, 69, 88]
df = pd.DataFrame({"name": name, "maths": maths, "art": art}).dropna()
df["total"] = 0.6 * df["maths"] + 0.4 * df["art"]
df = df.sort_values("total", ascending=False)
top = df["name"].iloc[:3].tolist()
print("The best are", top)
spread = df["total"].std()
passed = df["total"] >= 70
print(f"{passed.sum()} passed, spread {spread:.2f}")
print(df)
df.to_csv("grades.csv", index=False)
