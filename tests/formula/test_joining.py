"""What must stay right when a formula's rows come in parts, or leave cells empty."""

import math
import random
from datetime import date, datetime, timedelta

import pytest
from support import close, need_module

from linreg_pure import DataWarning, InputError, LinearRegression, NotEnoughDataError, OptionError

pytestmark = pytest.mark.filterwarnings("ignore::linreg_pure.errors.DataWarning")
Y = [2, 3, 7, 8, 9, 15, 13, 20]


def fit(formula, table, **options):
    return LinearRegression(formula=formula, **options).fit(table)


@pytest.mark.parametrize("formula", ["y ~ t", "y ~ t * g", "y ~ t + I(t^2)", "t ~ y + g"])
def test_timestamps_that_begin_at_midnight_stream_and_merge_as_one_fit(formula):
    pd = need_module("pandas")
    times = [datetime(2024, 1, 1 + k, hour) for k, hour in enumerate([0, 0, 0, 0, 6, 0, 18, 9])]
    frame = pd.DataFrame({"t": times, "g": list("ab") * 4, "y": Y})
    whole = fit(formula, frame, exact=True)
    first, second = (LinearRegression(formula=formula, exact=True) for _ in range(2))
    first.partial_fit(frame[:4]), second.partial_fit(frame[4:])
    saved = LinearRegression.from_json(first.to_json())
    for model in (first.merge(second), second.merge(first), saved.partial_fit(frame[4:])):
        assert model.to_json() == whole.to_json()


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("term", ["t", "I(t - start)", "I(t / 7)", "year(t) + t"])
def test_one_fit_counts_seconds_however_late_the_first_time_of_day(term, exact):
    rng = random.Random(0)
    days = [date(2020, 1, 1) + timedelta(rng.randrange(900)) for _ in range(5000)]
    times = [datetime(day.year, day.month, day.day) for day in days]
    table = {"start": days[::-1], "y": [rng.random() for _ in days]}
    last = [datetime(2022, 1, 1, 12)]
    late = fit("y ~ " + term, dict(table, t=days[:-1] + last), exact=exact)
    early = fit("y ~ " + term, dict(table, t=times[:-1] + last), exact=True)
    assert late.coef_ == close(early.coef_, 1e-9) and "per second" in str(late.summary())


@pytest.mark.parametrize("term", ["log(t)", "I(t - 19000)", "I(1 / t)", "C(I(t / 7))"])
def test_a_function_of_days_that_cannot_become_one_of_seconds_is_refused(term):
    model = LinearRegression(formula="y ~ " + term)
    model.partial_fit({"t": [date(2024, 1, 1), date(2024, 1, 9)], "y": [1, 2]})
    with pytest.raises(InputError, match="all at midnight"):
        model.partial_fit({"t": [datetime(2024, 2, 1, 12)], "y": [3]})
    assert model.n_samples_ == 2


def nested(groups, rows_each=2):
    rng = random.Random(groups)
    cells = [(g, h) for g in range(groups) for h in range(2) for _ in range(rows_each)]
    return {
        "g": [f"g{g}" for g, _ in cells],
        "h": [f"h{g}{'ab'[h]}" for g, h in cells],
        "y": [g + h + rng.random() for g, h in cells],
    }


@pytest.mark.parametrize("groups", [3, 40])  # the second has 3,199 columns, counting empty cells
def test_an_empty_cell_counts_towards_no_limit(groups):
    table = nested(groups)
    model, by_cell = fit("y ~ g + g:h", table), fit("y ~ h", table)
    assert model.summary().df_resid == 2 * groups
    assert model.predict(table) == close(by_cell.predict(table), 1e-12)
    assert model.anova(1).df == [groups - 1, groups]
    assert model.compare(fit("y ~ g", table))[0] == close(model.anova(1).f_values[1], 1e-12)
    loaded = LinearRegression.from_json(model.to_json())
    with pytest.warns(DataWarning, match="X row 1: the fit cannot tell"):
        ends = loaded.predict_interval({"g": ["g1", "g1"], "h": ["h1a", "h2b"]})
    assert math.isfinite(ends[0][1]) and ends[1] == (-math.inf, math.inf)


def test_a_stream_may_outgrow_the_columns_of_its_empty_cells():
    table, model = nested(30), LinearRegression(formula="y ~ g + g:h", exact=True)
    for start in range(0, 120, 20):
        model.partial_fit({name: cells[start : start + 20] for name, cells in table.items()})
    assert model.to_json() == fit("y ~ g + g:h", table, exact=True).to_json()


def test_cells_that_have_rows_do_count():
    crossed = [(f"g{g}", f"h{h}", g * h % 7) for g in range(30) for h in range(30)] * 2
    with pytest.raises(OptionError, match="past the limit of 500"):
        fit("y ~ g * h", dict(zip("ghy", zip(*crossed))))
    with pytest.raises(NotEnoughDataError, match="6 levels in 6 rows"):
        fit("y ~ g + g:h", nested(3, rows_each=1))


@pytest.mark.parametrize(
    "first, second, baseline",
    [("zam", "zam", "z"), ("zam", "zm", "z"), ("zm", "zam", "z"), ("zam", "maz", "a")],
)
def test_merging_keeps_an_order_of_levels_unless_the_two_conflict(first, second, baseline):
    pd = need_module("pandas")

    def part(order):
        levels = pd.Categorical(list(order) * 2, categories=list(order))
        return fit("y ~ g", pd.DataFrame({"g": levels, "y": Y[: len(levels)]}))

    assert part(first).merge(part(second)).summary().notes == [f"Baseline: g = {baseline}"]


@pytest.mark.parametrize(
    "formula, levels, message",
    [
        ("y ~ g", "abcdef", "6 levels in 6 rows"),  # one each
        ("y ~ C(g) + x", "abcdef", "6 levels in 6 rows"),  # C() vouches, but there are too few rows
        ("y ~ g * x", "aabbcd", "4 levels in 6 rows"),  # under two each, and too few rows
        (
            "y ~ g * x + I(x^2)",
            "aabbcc",
            "6 row.s. cannot determine 7",
        ),  # the levels are not to blame
        ("y ~ g", "aaaaaa", "only one level"),
        ("y ~ C(g, ref='z')", "aabbcc", "no row has that level"),
    ],
)
def test_each_fault_in_the_levels_gets_its_own_refusal(formula, levels, message):
    with pytest.raises(NotEnoughDataError, match=message):
        fit(formula, {"g": list(levels), "x": [1, 2, 4, 8, 9, 3], "y": Y[:6]})


@pytest.mark.parametrize("formula, levels", [("y ~ C(g)", "abcdef"), ("y ~ g", "aabbcd")])
def test_many_levels_are_fitted_if_they_are_meant_or_leave_enough_rows(formula, levels):
    assert len(fit(formula, {"g": list(levels), "y": Y[:6]}).coef_) == len(set(levels)) - 1


def test_the_note_gives_the_unit_that_a_date_is_really_counted_in():
    days = [date(2024, 1, k) for k in (1, 3, 4, 9)]
    times = [datetime(2024, 2, k, k) for k in (1, 2, 8, 9)]
    table = {"d": days, "t": times, "y": [1, 2, 4, 3]}
    notes = LinearRegression(formula="y ~ I(t - d)").fit(table).summary().notes
    assert "The effect of d is per second, counted from 1970-01-01" in notes


def test_text_is_taken_for_numbers_only_if_more_than_half_of_its_levels_are():
    def fit(levels):
        table = {"g": levels * 3, "y": list(range(3 * len(levels)))}
        return LinearRegression(formula="y ~ g").fit(table)

    assert len(fit(["1", "2", "few", "many"]).coef_) == 3
    with pytest.raises(InputError, match="holds numbers or dates as text"):
        fit(["1", "2", "3", "few", "many"])
