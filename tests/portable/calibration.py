"""Fit a line to five readings, save and load it, and predict."""

from linreg_pure import LinearRegression

model = LinearRegression().fit([1020, 1535, 2050, 2560, 3080], [0.1, 12.4, 25.1, 37.4, 50.0])
print("Predicted", round(LinearRegression.from_json(model.to_json()).predict([1800])[0], 2))
