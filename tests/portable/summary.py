"""Fit 100 samples of 3 features, print the summary, and save and load the model."""

from linreg_pure import LinearRegression

X = [[k, k % 7 / 0.7, k % 13 / 1.3] for k in range(100)]
model = LinearRegression().fit(X, [a + 2 * b - 3 * c + a % 2 for a, b, c in X])
print(model.summary())
print("Loaded", LinearRegression.from_json(model.to_json()).predict(X[:1]))
