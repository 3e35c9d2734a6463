"""Whichever options are combined, every route from the rows to a fit gives the same one."""

import contextlib
import csv
import io
import json
import pickle
import random
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import Exact

from linreg_pure import LinearRegression, cross_validate, rmse
from linreg_pure.cli import main

# The columns are well conditioned, so the promised 1e-11 of a coefficient leaves this much room.
CLOSE = {"rel": 1e-8, "abs": 1e-10}


class Case:
    """Some rows, and a choice of each option. `site` has the clusters and `w` the weights."""

    def __init__(self, seed, n, formula, weights, errors, ridge, exact):
        rng = random.Random(seed)
        self.rows = []
        for i in range(n):
            a, b = round(rng.uniform(1, 9), 2), rng.randint(0, 20)
            w = rng.choice([0, 0.5, 1, 3]) if 3 < i < n - 1 else 0 if i == n - 1 else 2
            y = round(1 + 2 * a - b + i % 5 + rng.gauss(0, 1), 2)
            self.rows.append({"site": i % 5, "a": a, "w": w, "b": b, "y": y})
        self.formula, self.weights, self.exact = formula, weights, exact
        self.errors = errors
        self.ridge = 0 if errors else ridge  # a ridge fit has no standard errors
        self.used = ["a", "b"] + ["w"] * (weights == "w") + ["site"] * (errors == "cluster")

    def __repr__(self):
        return repr({name: value for name, value in vars(self).items() if name != "rows"})

    def model(self, robust=False):
        cov_type = self.errors if robust else None
        return LinearRegression(
            formula=self.formula, ridge=self.ridge, exact=self.exact, cov_type=cov_type
        )

    def weights_of(self, rows):
        if self.weights == "1/a":
            return [1 / row["a"] for row in rows]
        return self.weights and [row["w"] for row in rows]

    def arguments(self, rows, with_groups=False):
        """Return X and y. X has the columns of named weights, and if asked of the groups."""
        names = [name for name in self.used if with_groups or name != "site"]
        X = {name: [row[name] for row in rows] for name in names}
        y = [row["y"] for row in rows]
        return (dict(X, y=y), None) if self.formula else (X, y)

    def sample_weight(self, rows):
        return self.weights_of(rows) if self.weights == "numbers" else self.weights

    def fit(self):
        groups = "site" if self.errors == "cluster" else None
        X, y = self.arguments(self.rows, with_groups=True)
        return self.model(robust=True).fit(X, y, self.sample_weight(self.rows), groups)

    def by_hand(self, rows, robust=False):
        """Fit bare rows of numbers, having left out those of zero weight ourselves."""
        weights = self.weights_of(rows) or [1] * len(rows)
        rows = [row for row, weight in zip(rows, weights) if weight]
        X, y = [[row["a"], row["b"]] for row in rows], [row["y"] for row in rows]
        cov_type = self.errors if robust else None
        groups = [row["site"] for row in rows] if cov_type == "cluster" else None
        model = LinearRegression(ridge=self.ridge, exact=True, cov_type=cov_type)
        return model.fit(X, y, self.weights_of(rows), groups)

    def command(self, folder, *flags):
        names = [*self.used, "y"] + ["w"] * (self.weights == "numbers")
        with open(folder / "rows.csv", "w", newline="") as file:
            writer = csv.DictWriter(file, names, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(self.rows)
        line = ["fit", str(folder / "rows.csv"), "--json", "--ridge", str(self.ridge), *flags]
        line += ["--formula", self.formula] if self.formula else ["--target", "y"]
        line += ["--exact"] * self.exact
        if self.weights:
            line += ["--weights", "w" if self.weights == "numbers" else self.weights]
        if self.errors:
            line += (
                ["--groups", "site"] if self.errors == "cluster" else ["--cov-type", self.errors]
            )
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            main(line)
        return json.loads(printed.getvalue())


cases = st.builds(
    Case,
    seed=st.integers(0, 999),
    n=st.sampled_from([30, 250, 1025]),  # exact, in floats, and with a last chunk of zero weight
    formula=st.sampled_from([None, "y ~ a + b", "y ~ ."]),
    weights=st.sampled_from([None, "numbers", "w", "1/a"]),
    errors=st.sampled_from([None, None, "cluster", "cluster", "HC3", "HAC"]),
    ridge=st.sampled_from([0, 2.5]),
    exact=st.booleans(),
)


def line(model):
    return [model.intercept_, *model.coef_]


def errors_of(model):
    return pytest.approx(model.summary().std_errors, nan_ok=True, **CLOSE)


@given(cases)
def test_one_fit_is_the_oracles_and_so_is_its_saved_copy(case):
    X, y = [[row["a"], row["b"]] for row in case.rows], [row["y"] for row in case.rows]
    truth = list(map(float, Exact(X, y, case.weights_of(case.rows), ridge=case.ridge).theta))
    model, by_hand = case.fit(), case.by_hand(case.rows, robust=True)
    arguments = case.arguments(case.rows, with_groups=True)
    given_weights = case.sample_weight(case.rows) if case.weights == "numbers" else None
    score = by_hand.score(X, y, case.weights_of(case.rows))
    copies = [LinearRegression.from_json(model.to_json()), pickle.loads(pickle.dumps(model))]
    for each in [model, *copies]:
        assert line(each) == (truth if case.exact else pytest.approx(truth, **CLOSE))
        assert each.feature_names_in_ == ["a", "b"]
        assert each.summary().std_errors == errors_of(by_hand)
        assert each.score(*arguments, given_weights) == pytest.approx(score, **CLOSE)


@pytest.mark.filterwarnings("ignore:Dropped")  # a column may be constant in the first three rows
@given(cases, st.lists(st.integers(0, 30), max_size=3))
def test_streaming_and_merging_give_the_exact_fit(case, cuts):
    ends = [0, 3, *sorted(3 + cut for cut in cuts), len(case.rows) + 3]
    chunks = [case.rows[start:end] for start, end in zip(ends, ends[1:])]
    streamed, parts = case.model(), []
    for k, chunk in enumerate(chunks):
        weights = case.sample_weight(chunk)
        parts.append(case.model().partial_fit(*case.arguments(chunk), weights))
        is_remembered = k > 0 and isinstance(weights, str)
        streamed.partial_fit(*case.arguments(chunk), None if is_remembered else weights)
        streamed = LinearRegression.from_json(streamed.to_json())
    by_hand = case.by_hand(case.rows)
    for model in (streamed, reduce(LinearRegression.merge, reversed(parts))):
        assert (line(model), model.n_samples_) == (line(by_hand), by_hand.n_samples_)
        assert model.summary().std_errors == errors_of(by_hand)


def fold_errors(case):
    """Return the RMSE of three folds, each by a fit of its own."""
    rows = case.rows
    if case.formula and case.weights:  # only a formula leaves out rows before sharing them
        rows = [row for row, weight in zip(rows, case.weights_of(rows)) if weight]
    size, spare = divmod(len(rows), 3)
    ends = [k * size + min(k, spare) for k in range(4)]
    errors = []
    for start, end in zip(ends, ends[1:]):
        model, fold = case.by_hand(rows[:start] + rows[end:]), rows[start:end]
        predicted = model.predict([[row["a"], row["b"]] for row in fold])
        errors.append(rmse([row["y"] for row in fold], predicted, case.weights_of(fold)))
    return errors


@given(cases)
def test_folds_use_the_models_own_features_and_weights(case):
    X, y = case.arguments(case.rows, with_groups=True)
    weights = case.sample_weight(case.rows) if case.weights == "numbers" else None
    found = cross_validate(case.fit(), X, y, weights, folds=3)
    assert found.rmse == pytest.approx(fold_errors(case), **CLOSE)


@settings(max_examples=40)
@given(case=cases)
def test_the_command_line_agrees_and_its_splits_change_nothing_else(case, tmp_path_factory):
    folder = tmp_path_factory.mktemp("routes")

    def assert_is_fit_of(rows, results):
        by_hand = case.by_hand(rows, robust=True)
        assert results["names"] == ["intercept", "a", "b"]
        assert results["estimates"] == pytest.approx(line(by_hand), **CLOSE)
        assert results["n_rows"] == by_hand.n_samples_
        if not case.ridge:
            assert results["std_errors"] == errors_of(by_hand)

    plain = case.command(folder, "--save", str(folder / "model.json"))
    assert_is_fit_of(case.rows, plain)
    assert (
        line(LinearRegression.from_json((folder / "model.json").read_text())) == plain["estimates"]
    )

    folded = case.command(folder, "--cv", "3", "--no-shuffle")
    assert_is_fit_of(case.rows, folded)
    assert folded["cv"]["rmse"] == pytest.approx(fold_errors(case), **CLOSE)
    assert folded["skipped_lines"] == plain["skipped_lines"]

    split = case.command(folder, "--test-size", "10", "--no-shuffle")
    assert_is_fit_of(case.rows[:-10], split)
    held_back = case.rows[-10:]
    predicted = case.by_hand(case.rows[:-10]).predict([[row["a"], row["b"]] for row in held_back])
    error = rmse([row["y"] for row in held_back], predicted, case.weights_of(held_back))
    assert split["test"]["rmse"] == pytest.approx(error, **CLOSE)
