"""Follow a slope over a window of 50."""

from linreg_pure import RunningRegression

model = RunningRegression(window=50)
for k in range(2000):
    model.add(1_750_000_000 + k, k / 2 + k % 2 / 1000)
print("Slope", round(model.coef_[0], 3))
