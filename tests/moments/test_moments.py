import math
import random
from fractions import Fraction

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from oracle import inner, sqrt
from strategies import raw_tables, tables, weights_for

from linreg_pure import PrecisionError
from linreg_pure.design import ColumnDesign
from linreg_pure.moments import dot_products, float_kernel
from linreg_pure.observations.in_memory import MemoryObservations


def summed(X, y, w=None, degree=1, in_floats=False):
    design = ColumnDesign(None, len(X[0]), degree)
    _, sums = design.summarise(MemoryObservations(X, y, w), in_floats)
    return sums.moments


def as_fractions(moments):
    return [[Fraction(value, moments.denominator) for value in row] for row in moments.sums]


def about(moments, centre):
    s = as_fractions(moments)
    return [
        [v - row[0] * d - c * b + c * d * s[0][0] for v, b, d in zip(row[1:], s[0][1:], centre)]
        for row, c in zip(s[1:], centre)
    ]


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


ROUTINES = [dot_products.by_loop, dot_products.by_distance] + [dot_products.by_sumprod] * hasattr(
    math, "sumprod"
)


def assert_within_noise(X, y, w, routine):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(float_kernel, "products", routine)
        patch.setattr(float_kernel, "BATCH", 2)
        try:
            rounded = summed(X, y, w, in_floats=True)
        except PrecisionError:
            reject()
    exact = summed(X, y, w)
    assert (rounded.count, rounded.unrounded) == (exact.count, exact.unrounded)
    means = [Fraction(total, exact.sums[0][0]) for total in exact.sums[0][1:]]
    for centre in (means, [0] * len(means)):
        truth = about(exact, centre)
        e = [
            sqrt(Fraction(noise, rounded.denominator)) + sqrt(2 * truth[j][j])
            for j, noise in enumerate(rounded.noise)
        ]
        for found, row, a in zip(about(rounded, centre), truth, e):
            for value, true_value, b in zip(found, row, e):
                assert abs(value - true_value) <= a * b / 2**53


@pytest.mark.parametrize("routine", ROUTINES)
@given(table=tables(max_features=6), weighted=st.booleans(), repeats=st.sampled_from([1, 1, 30]))
def test_the_float_kernel_stays_within_the_noise_it_declares(routine, table, weighted, repeats):
    X, y = (part[:2100] for part in (table[0] * repeats, table[1] * repeats))
    assert_within_noise(X, y, weights_for(len(y), 1) if weighted else None, routine)


@pytest.mark.parametrize("routine", ROUTINES)
@pytest.mark.parametrize("size", [3, 3e9, 1e19])
@given(seed=st.integers(0, 99), share=st.sampled_from([0.001, 0.5]))
@settings(max_examples=5)
def test_ints_among_floats_do_not_stop_the_compensation(routine, size, seed, share):
    rng = random.Random(seed)
    x = [size * (0.1, 1.3)[k % 2] + rng.random() for k in range(1024)]
    x = [int(v) if k == 1 or rng.random() < share else v for k, v in enumerate(x)]
    assert_within_noise([[v] for v in x], [v + size * rng.random() for v in x], None, routine)


@pytest.mark.parametrize("routine", ROUTINES)
@pytest.mark.parametrize("place", [0, 1, 500, 1023])
def test_one_int_anywhere_costs_no_digit(routine, place):
    rng = random.Random(place)
    for _ in range(10):
        a, b = ([rng.uniform(1, 9) for _ in range(1024)] for _ in "ab")
        a[place], b[place] = 3, 7
        first, second = routine([a, b], [sum(a), sum(b)])
        a, b = list(map(Fraction, a)), list(map(Fraction, b))
        assert second.total == float(sum(b))
        error = Fraction(second.products[0]) - inner(a, b)
        assert error**2 * 2**106 <= first.roundings * second.roundings * inner(a, a) * inner(b, b)


@given(tables(["ints"], max_features=2, rows=[9]), st.integers(1, 4), st.integers(-999, 999))
def test_moments_about_a_centre_are_those_of_the_shifted_rows(table, degree, eighths):
    X, y = table
    centre = [eighths / 8, 3][: len(X[0])]
    shifted = [[x - c for x, c in zip(row, centre)] for row in X]
    found = summed(X, y, None, degree).about(ColumnDesign(None, len(centre), degree).terms, centre)
    assert as_fractions(found) == as_fractions(summed(shifted, y, None, degree))
