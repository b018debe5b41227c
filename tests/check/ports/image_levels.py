import matplotlib.pyplot as plt
import numpy as np

r, c = np.mgrid[1:10, 1:13]
I = 40 + 150 * ((c - 6) ** 2 + (r - 5) ** 2 < 12) + 3 * c + (7 * r) % 5
pixels = I.ravel().astype(float)
levels = np.array([pixels.min(), pixels.max()])
for it in range(5):
    label = np.abs(pixels[:, None] - levels).argmin(axis=1)
    levels = np.array([pixels[label == j].mean() for j in range(2)])
seg = label.reshape(I.shape)
Q = levels[seg]
mse = np.mean((Q - I) ** 2)
psnr = 10 * np.log10(255**2 / mse)
print("Levels {:.2f} and {:.2f}; PSNR {:.2f} dB".format(*levels, psnr))
fig, ax = plt.subplots(1, 2)
ax[0].imshow(I)
ax[1].imshow(Q)
plt.show()
