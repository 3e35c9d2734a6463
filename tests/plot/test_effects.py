"""The model against a chosen column."""

from datetime import date, datetime, timedelta
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import quiet_fit

from linreg_pure import DataWarning, LinregError, plot

T = {"x": [k % 7 + k / 10 for k in range(36)], "z": [k * k % 5 for k in range(36)]}
T["g"] = ["<b>" if k % 3 else "a&" for k in range(36)]
T["h"] = ["pqr"[k // 3 % 3] for k in range(36)]
T["y"] = [x + z + (g == "a&") * x + k % 4 for k, (x, z, g, _) in enumerate(zip(*T.values()))]


def values(axis, places):
    """Undo an axis."""
    zero, one = axis.places([0, 1])
    return [(place - zero) / (one - zero) for place in places]


def test_one_number_and_one_category_get_a_line_and_a_band_for_each_level():
    model = quiet_fit(T, None, formula="y ~ x * g")
    figure = plot.fit(model, T)
    assert [group.name for group in figure.groups] == ["<b>", "a&"]
    for group in figure.groups:
        xs, lows, _ = zip(*group.band)
        rows = {"x": values(figure.x, xs), "g": [group.name] * len(xs)}
        expected = [low for low, _ in model.predict_interval(rows, kind="confidence")]
        assert values(figure.y, lows) == pytest.approx(expected)
        assert len(group.points) == T["g"].count(group.name)
    assert ElementTree.fromstring(figure.to_svg()) is not None and "a: <b>" in figure.to_text()


@pytest.mark.parametrize("formula, x", [("y ~ h + g", None), ("y ~ log(z + 1) + x + h * g", "h")])
def test_a_category_shows_its_adjusted_means(formula, x):
    model = quiet_fit(T, None, formula=formula)
    figure = plot.fit(model, T, x=x)
    drawn = [y for group in figure.groups for y in values(figure.y, [y for _, y in group.line])]
    assert drawn == pytest.approx(model.means("g:h").estimates)
    assert [label for _, label in figure.x.ticks] == ["p", "q", "r"]


def test_other_columns_are_held_at_their_means_or_averaged():
    model = quiet_fit(T, None, formula="y ~ x + z + g + h")
    assert plot.fit(model, T).title == "Predicted against actual"
    figure = plot.fit(model, T, x="x")
    (x, y), *_ = figure.line
    rows = [
        {"x": min(T["x"]), "z": sum(T["z"]) / 36, "g": g, "h": h}
        for g in set(T["g"])
        for h in "pqr"
    ]
    assert values(figure.y, [y]) == pytest.approx([sum(model.predict(rows)) / 6])
    plain = quiet_fit({"x": T["x"], "z": T["z"]}, T["y"])
    assert len(plot.fit(plain, T, T["y"], x="x", by="z").groups) == 3


def test_a_forecast_has_a_date_axis_and_runs_on_through_the_rows_with_no_y():
    months = [date(2021 + k // 12, k % 12 + 1, 1) for k in range(48)]
    table = {"d": months, "y": T["y"] + [None] * 12}
    model = quiet_fit(table, None, formula="y ~ d + month(d)")
    with pytest.warns(DataWarning, match="gap"):
        figure = plot.fit(model, table, kind="prediction")
    assert values(figure.y, [y for _, y in figure.line]) == pytest.approx(model.predict(table))
    assert [label for _, label in figure.x.ticks] == ["2021", "2022", "2023", "2024"]


@pytest.mark.parametrize(
    "seconds, label", [(1, "12:00:15"), (600, "13:00"), (86_400 * 3, "2024-03")]
)
def test_the_ticks_of_times_suit_their_span(seconds, label):
    times = [datetime(2024, 2, 13, 12) + timedelta(seconds=seconds * k) for k in range(36)]
    table = dict(T, t=times)
    figure = plot.fit(quiet_fit(table, None, formula="y ~ t"), table)
    assert label in [text for _, text in figure.x.ticks]


@pytest.mark.parametrize(
    "options, message",
    [
        ({"x": "X"}, "no column 'X'"),
        ({"by": "g"}, "x, z"),
        ({"x": "z", "by": "x"}, "36 values"),
        ({"x": "g", "by": "g"}, "both"),
    ],
)
def test_a_picture_that_cannot_be_drawn_is_refused(options, message):
    with pytest.raises(LinregError, match=message):
        plot.fit(quiet_fit(T, None, formula="y ~ x + z + g"), T, **options)


def test_the_flags(cli):
    Path("d.csv").write_text(
        "x,z,g,h,y\n" + "".join(",".join(map(str, r)) + "\n" for r in zip(*T.values()))
    )
    assert "h: a: p, b: q, c: r" in cli("fit d.csv --formula y~. --plot - --plot-x z --plot-by h")
    with pytest.raises(SystemExit, match="need --plot"):
        cli("fit d.csv --formula y~. --plot-x z")


def test_a_files_last_rows_with_no_y_are_drawn_as_its_forecast(cli):
    rows = [f"{2021 + k // 12}-{k % 12 + 1:02},{y}\n" for k, y in enumerate(T["y"] + [""] * 13)]
    Path("d.csv").write_text("month,y\n" + "".join(rows))
    assert "2025" in cli("fit d.csv --formula y~month+quarter(month) --plot -")
