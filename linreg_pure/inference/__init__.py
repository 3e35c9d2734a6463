"""Standard errors, tests, intervals and diagnostics: all functions of a `Fit`.

RSS is the residual sum of squares Σ w·(y - ŷ)², and TSS the total sum of squares Σ w·(y - ȳ)².
σ² is the variance of a row of weight 1, and df a number of degrees of freedom. e is a row's
residual y - ŷ, z its constant and terms, and h its leverage.

`fitting` defines a term, a place, the moments and a block.
"""
