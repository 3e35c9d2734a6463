"""Fit a thermistor's curve by a formula, and predict."""

from linreg_pure import LinearRegression

readings = {"x": [32650, 19900, 10000, 5327, 2488], "y": [0, 10, 25, 40, 60]}
model = LinearRegression(formula="y ~ log(x) + I(log(x)^3)").fit(readings)
print("Predicted", round(model.predict({"x": [10000]})[0]))
