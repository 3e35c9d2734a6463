"""Fit 100 samples of 3 features with the one file, which must be importable as linreg."""

from linreg import fit

X = [[k, k % 7 / 0.7, k % 13 / 1.3] for k in range(100)]
print("Theta", [round(t) for t in fit(X, [4 + a + 2 * b - 3 * c for a, b, c in X])])
