"""Fit 100 samples of 3 features, and print the summary."""

from linreg_pure import LinearRegression

X = [[k, k % 7 / 0.7, k % 13 / 1.3] for k in range(100)]
print(LinearRegression().fit(X, [a + 2 * b - 3 * c + a % 2 for a, b, c in X]).summary())
