"""Standard errors, tests, intervals and diagnostics: all functions of a `Fit`.

RSS is the residual sum of squares Σ w·(y - h)², and TSS the total sum of squares Σ w·(y - ȳ)².
σ² is the variance of a row of weight 1, and df a number of degrees of freedom.
"""
