"""The promises of docs/accuracy.md, as assertions against the oracle."""

from fractions import Fraction

from hypothesis import assume, reject
from oracle import Exact
from support import quiet_fit

from linreg_pure import NotEnoughDataError, OutOfRangeError

SUBNORMAL = Fraction(1, 10**308)


def fit_and_oracle(X, y, w=None, solver="normal_equation", exact=False, **options):
    try:
        model = quiet_fit(X, y, w, solver=solver, exact=exact, **options)
    except NotEnoughDataError:
        reject()
    except OutOfRangeError:
        oracle = Exact(X, y, w, **options)
        assume(oracle.inverse)
        assert max(map(abs, oracle.theta)) > 1e307
        reject()
    return model, Exact(X, y, w, dropped=model.dropped_, **options)


def assert_within_promise(model, oracle):
    found = oracle.kept(model.intercept_, model.coef_)
    for b, truth, bound in zip(found, oracle.theta, oracle.bounds()):
        assert abs(Fraction(b) - truth) <= bound + SUBNORMAL


def assert_predicts(model, oracle, X, share):
    allowed = Fraction(share) * oracle.sd(oracle.y)
    for h, row in zip(model.predict(X), X[:50]):
        truth = oracle.predict(row)
        assert abs(Fraction(h) - truth) <= allowed + abs(truth) / 2**50  # h is itself a float
