"""Standard errors, tests and intervals: all functions of a `Fit`."""
