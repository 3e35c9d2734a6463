"""Stream 10,000 samples of 3 features, as a board would, and then solve and predict."""

from linreg_pure import LinearRegression

model = LinearRegression()
for k in range(10_000):
    row = [1_750_000_000 + k, 20 + k % 97 / 9.7, k % 13 / 1.3]
    model.partial_fit([row], [0.5 * k + 2 * row[1] - 3 * row[2] + k % 2 / 1000])
print(model.n_samples_, "rows")
print([round(b, 3) for b in model.coef_], round(model.predict([row])[0]))
