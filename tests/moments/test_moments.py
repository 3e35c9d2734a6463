from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import inner
from strategies import raw_tables, tables, weights_for

from linreg_pure.data.samples import Samples
from linreg_pure.design import Design
from linreg_pure.moments import floats
from linreg_pure.moments.exact import exact_moments


def summed(X, y, w=None, degree=1):
    return exact_moments(Samples(X, y, w).blocks(), Design(None, len(X[0]), degree))


def as_fractions(moments):
    return [[Fraction(value, 2**moments.exponent) for value in row] for row in moments.sums]


def centred(moments):
    s = as_fractions(moments)
    return [[v - row[0] * b / s[0][0] for v, b in zip(row[1:], s[0][1:])] for row in s[1:]]


@given(raw_tables() | tables(rows=[9, 60]), st.integers(1, 3), st.booleans())
def test_the_exact_kernel_equals_the_plain_sums(table, degree, weighted):
    X, y = table
    w = weights_for(len(y), 1) if weighted else None
    z = [
        [1, *(Fraction(x) ** k for x in row for k in range(1, degree + 1)), Fraction(target)]
        for row, target in zip(X, y)
    ]
    columns, scale = list(zip(*z)), [Fraction(v) for v in w or [1] * len(y)]
    plain = [[inner(map(Fraction.__mul__, scale, a), b) for b in columns] for a in columns]
    assert as_fractions(summed(X, y, w, degree)) == plain


@pytest.mark.parametrize("jit", [False, True])
@pytest.mark.parametrize("hasty", [False, True])
@given(table=tables(max_features=6), weighted=st.booleans(), repeats=st.sampled_from([1, 1, 30]))
def test_the_float_kernel_stays_within_the_noise_it_declares(jit, hasty, table, weighted, repeats):
    X, y = (part[:2100] for part in (table[0] * repeats, table[1] * repeats))
    w = weights_for(len(y), 1) if weighted else None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(floats, "HAS_JIT", jit)
        patch.setattr(floats, "BATCH", 2)
        rounded = floats.float_moments(Samples(X, y, w).blocks(), hasty)
    assume(rounded)
    exact = summed(X, y, w)
    assert (rounded.count, rounded.whole) == (exact.count, exact.whole)
    noise = [Fraction(value, 2 ** (rounded.exponent + 53)) for value in rounded.noise]
    for found, truth, a in zip(centred(rounded), centred(exact), noise):
        for value, true_value, b in zip(found, truth, noise):
            assert (value - true_value) ** 2 <= a * b


@given(tables(["ints"], max_features=2, rows=[9]), st.integers(1, 4), st.integers(-999, 999))
def test_moments_about_a_centre_are_those_of_the_shifted_rows(table, degree, eighths):
    X, y = table
    centre = [eighths / 8, 3][: len(X[0])]
    shifted = [[x - c for x, c in zip(row, centre)] for row in X]
    found = summed(X, y, None, degree).about(Design(None, len(centre), degree).terms, centre)
    assert found.sums == summed(shifted, y, None, degree).sums
