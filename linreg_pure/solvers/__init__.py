"""The algorithms of `textbook` again, as functions of a `Problem`: they read sums, not rows."""
