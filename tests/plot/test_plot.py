import random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import tables
from support import BRAIN, HEAD, quiet_fit

from linreg_pure import InputError, OptionError, plot, textbook
from linreg_pure.plot.axis import Axis


def texts(figure):
    return [node.text for node in ElementTree.fromstring(figure.to_svg()).findall(".//{*}text")]


@pytest.mark.parametrize(
    "low, high, labels",
    [
        (3095, 4424, "3200 3400 3600 3800 4000 4200 4400"),
        (0.1, 0.7, "0.1 0.2 0.3 0.4 0.5 0.6 0.7"),
        (-3.9, 3.9, "-4 -2 0 2 4"),
        (0.0, 3e-170, "0 5e-171 1e-170 1.5e-170 2e-170 2.5e-170 3e-170"),
        (2**60, 2**60 + 1, f"{2**60} {2**60 + 1}"),
        (0.0, 0.0, "-1.0 -0.5 0.0 0.5 1.0"),
    ],
)
def test_ticks_are_round(low, high, labels):
    assert [label for _, label in Axis("x", low, high).ticks] == labels.split()


@given(tables(max_features=2, rows=[14]), st.sampled_from([0, 1]))
def test_any_fit_draws_inside_its_frame(table, ridge):
    model = quiet_fit(*table, ridge=ridge)
    for figure in (plot.fit(model, *table), plot.residuals(model, *table)):
        assert len(figure.points) == 14
        assert all(0 <= v <= 1 for p in figure.points + figure.line + figure.band for v in p)
        assert texts(figure) and "o" in str(figure) and str(figure).isascii()


def test_names_label_the_axes_and_stay_text():
    name = '<script>&"\x1b'
    X = {name: HEAD}
    figure = plot.fit(quiet_fit(X, BRAIN), X, BRAIN, target="grams")
    assert {'<script>&" ', "grams"} <= set(texts(figure)) and figure.band
    assert figure._repr_svg_() == figure.to_svg() and "\x1b" not in str(figure)


def test_many_points_make_a_small_file_that_keeps_its_outlier():
    rng = random.Random(0)
    x = [rng.random() for _ in range(100_000)]
    y = [1.5] + [rng.random() for _ in x[1:]]
    figure = plot.fit(quiet_fit(x, y), x, y)
    assert len(figure.to_svg()) < 100_000
    assert sum(height > 0.9 for _, height in figure.points) == 1


def test_the_cost_history():
    model = quiet_fit(HEAD, BRAIN, solver="gradient_descent", learning_rate=0.5)
    assert {"cost J (log scale)", "1e4", "1e5"} <= set(texts(plot.cost(model)))
    assert len(plot.cost([3, 2, float("inf")]).points) == 2
    with pytest.raises(OptionError, match="gradient descent"):
        plot.cost(quiet_fit(HEAD, BRAIN))


def test_a_point_above_the_line_has_a_residual_above_zero():
    x, y = [1, 2, 3], [1, 5, 3]  # the residuals are -1, 2 and -1
    figure = plot.residuals(quiet_fit(x, y), x, y)
    assert figure.points == list(zip(figure.x.places([2, 3, 4]), figure.y.places([-1, 2, -1])))


def test_actual_runs_along_the_bottom_and_predicted_up_the_side():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [1, 1, 3, 7]
    figure = plot.fit(quiet_fit(X, y), X, y)
    assert (figure.x.label, figure.y.label) == ("actual y", "predicted y")
    assert figure.points == list(zip(figure.x.places(y), figure.y.places([0, 2, 4, 6])))


def values(axis, places, low, high):
    """Undo an axis, given two values on it."""
    a, b = axis.places([low, high])
    return [low + (place - a) / (b - a) * (high - low) for place in places]


def test_the_cost_plot_ends_at_the_final_cost():
    Z, least = textbook.standardize(HEAD)[0], quiet_fit(HEAD, BRAIN).summary().rmse ** 2 / 2
    model = quiet_fit(HEAD, BRAIN, solver="gradient_descent")
    figure = plot.cost(model)
    assert values(figure.y, [figure.line[-1][1]], 2000, 3000) == pytest.approx([least])
    one_step = textbook.gradient_descent(Z, BRAIN, 1, 1)[1]
    assert len(plot.cost(one_step).points) == 2 and one_step.final == pytest.approx(least)
    runs = plot.cost({"<b>": one_step, 0.5: model})
    assert {"<b>", "0.5"} <= set(texts(runs)) and "b: 0.5" in str(runs)
    assert plot.cost([one_step, model.cost_history_]).curves == runs.curves
    with pytest.raises(InputError):
        plot.cost(["a"])


def test_each_contour_has_one_cost_and_the_path_is_the_textbooks():
    x, y = [1, 2, 3, 5], [2, 1, 4, 6]
    figure = plot.descent(x, y, 0.05, steps=9)

    def thetas(points):
        across, up = zip(*points)
        return list(zip(values(figure.x, across, 0, 1), values(figure.y, up, 0, 1)))

    for curve in figure.curves:
        costs = [textbook.cost(x, y, theta) for theta in thetas(curve)]
        assert costs == pytest.approx(costs[:1] * len(costs))
    assert thetas(figure.line)[-1] == pytest.approx(textbook.gradient_descent(x, y, 0.05, 9)[0])
    assert "diverges" in plot.descent(x, y, 9, steps=900).title


def test_a_theta_is_drawn_as_its_model_is(tmp_path):
    X = {"head": HEAD}
    figure = plot.fit(textbook.closed_form(X, BRAIN), X, BRAIN)
    assert figure.x.label == "head" and not figure.band
    assert values(figure.y, [figure.line[0][1]], 0, 1) == pytest.approx(
        quiet_fit(HEAD, BRAIN).predict([3095])
    )
    with pytest.raises(OptionError, match="ends in .svg"):
        figure.save(tmp_path / "fit.png")


def test_the_pair_that_descent_returns_is_plotted_by_its_costs():
    pair = textbook.gradient_descent([1, 2, 3], [1, 2, 3], 0.1, 5)
    assert plot.cost(pair).to_svg() == plot.cost(pair[1]).to_svg()


def test_batches_that_start_near_the_minimum_are_not_said_to_diverge():
    def title(rate):
        return texts(plot.descent([-1, 0, 1, 2], [1, 3, 2, 5], rate, 200, **near))

    near = {"start": [2.2, 1.11], "batch_size": 1}
    assert "Gradient descent at a rate of 0.05, 200 steps" in title(0.05)
    assert any("diverges" in text for text in title(2))
