import copy
import json
import pickle
import warnings
from pathlib import Path

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from strategies import tables, weights_for
from support import BRAIN, HEAD, ROOT, close, quiet_fit

from linreg_pure import (
    ConvergenceError,
    DataWarning,
    LinearRegression,
    LinregError,
    ModelFileError,
    NotEnoughDataError,
    OutOfRangeError,
)
from linreg_pure.model.soundness import require_sound

TESTS = Path(__file__).parent.parent
FIXTURE = (TESTS / "model_v1.json").read_text()
OPTIONS = [{}, {"degree": 2}, {"ridge": 0.1}, {"fit_intercept": False}]
OPTIONS += [{"solver": "gradient_descent", "max_iter": 30, "tol": None}]


def everything(model, X):
    fields = [model.get_params(), model.intercept_, model.coef_, model.dropped_]
    return repr([*fields, model.cost_history_, model.predict(X), model.summary().to_dict()])


def strict_integer(text):
    assert abs(int(text)) < 2**53, "JavaScript would round it"
    return int(text)


@given(tables(rows=[14, 70]), st.sampled_from(OPTIONS), st.booleans())
def test_a_saved_model_equals_the_original(table, options, weighted):
    X, y = table
    try:
        model = quiet_fit(X, y, weights_for(len(y), 0) if weighted else None, **options)
        expected = everything(model, X)
    except LinregError:
        reject()
    text = model.to_json()
    plain = json.loads(text, parse_constant=pytest.fail, parse_int=strict_integer)
    assert (plain["intercept"], plain["coefficients"]) == (model.intercept_, model.coef_)
    copies = [LinearRegression.from_json(text), pickle.loads(pickle.dumps(model))]
    assert [everything(loaded, X) for loaded in copies] == [expected] * 2
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)
        sums = [m.partial_fit(X, y).learned().moments.reduced() for m in [model, *copies]]
        assert vars(sums[0]) == vars(sums[1]) == vars(sums[2])


def test_a_version_1_file_opens_whole():
    """Never regenerate this file: it stands for the models that users have already saved."""
    model = LinearRegression.from_json(FIXTURE)
    X, y, w = {"head": HEAD * 10}, BRAIN * 10, [1, 2] * 50
    fresh = LinearRegression().fit(X, y, w)
    assert [model.intercept_, *model.coef_] == close([fresh.intercept_, *fresh.coef_], 1e-11)
    assert model.coef_ == json.loads(FIXTURE)["coefficients"]
    assert model.feature_names_in_ == ["head"] and model.n_samples_ == 100
    assert model.summary().aic == close(fresh.summary().aic, 1e-11)
    assert model.partial_fit(X, y).coef_ == close(fresh.partial_fit(X, y).coef_, 1e-11)


def test_version_1_pickles_open_whole():
    """Made by the release of that format, with the results that it gave. Never regenerate it."""
    saved = pickle.loads((TESTS / "model_v1.pickle").read_bytes())
    for model, then in zip(saved["models"], saved["results"]):
        assert then["params"].items() <= model.get_params().items()
        assert [model.intercept_, *model.coef_] == then["line"]
        assert (model.dropped_, model.cost_history_) == (then["dropped"], then["history"])
        assert model.predict(saved["rows"]) == close(then["predicted"], 1e-14)
        summary = model.summary()
        for field in ("std_errors", "p_values", "r_squared", "aic", "vif"):
            assert getattr(summary, field) == close(then["summary"][field], 1e-11)
    assert saved["unfitted"].fit([1, 2, 3, 4], [1, 8, 27, 64]).coef_ == [0, 0, 1]
    assert saved["matrix"].inverse().tolist() == [[1.5, -0.5], [-2, 1]]
    assert str(saved["summary"]) == saved["summary_text"]
    assert repr(saved["summary"].to_dict()["std_errors"]) == repr(
        saved["results"][0]["summary"]["std_errors"]
    )
    assert isinstance(saved["errors"][0], ConvergenceError) and saved["errors"][0].cost_history


def test_the_file_does_not_grow_with_the_rows():
    small, large = (quiet_fit(HEAD * n, BRAIN * n, exact=True).to_json() for n in (1, 5001))
    assert len(large) < 1.5 * len(small)


def test_a_model_with_too_few_rows_can_be_saved_and_resumed():
    text = LinearRegression().partial_fit([1], [3]).to_json()
    assert json.loads(text)["coefficients"] is None
    assert LinearRegression.from_json(text).partial_fit([2], [5]).coef_ == [2]


def test_unfitted_models_and_errors_pickle():
    assert copy.deepcopy(LinearRegression(degree=3)).degree == 3
    with pytest.raises(ConvergenceError) as caught:
        LinearRegression("gradient_descent", learning_rate=9).fit(HEAD, BRAIN)
    assert pickle.loads(pickle.dumps(caught.value)).cost_history == caught.value.cost_history


def test_truncated_foreign_and_newer_files():
    for cut in range(0, len(FIXTURE.strip()), 37):
        with pytest.raises(ModelFileError, match="cut short"):
            LinearRegression.from_json(FIXTURE[:cut])
    for text in ["[]", "3", '{"coef": [1]}']:
        with pytest.raises(ModelFileError, match="not a saved model"):
            LinearRegression.from_json(text)
    with pytest.raises(ModelFileError, match="version 4.*upgrade"):
        LinearRegression.from_json(FIXTURE.replace('"version": 1', '"version": 4'))


@pytest.mark.parametrize("junk", ["absent", "junk", [["x"]], -1.5])
def test_damage_to_any_field_is_noticed(junk):
    document = json.loads(FIXTURE)
    for section in [document, document["options"], document["moments"], document["solution"]]:
        for key, value in list(section.items()):
            section[key] = junk
            if junk == "absent":
                del section[key]
            with pytest.raises(ModelFileError):
                LinearRegression.from_json(json.dumps(document))
            section[key] = value


SMALL = LinearRegression().fit([[1, 2], [2, 1], [3, 5], [4, 3], [6, 3]], [9, 8, 22, 18, 22.5])


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("i, j", [(i, j) for i in range(4) for j in range(i + 1)])
def test_a_damaged_sum_is_refused(version, i, j):
    document = json.loads(SMALL.to_json())
    if version == 1:
        del document["checksum"], document["moments"]["divisor"]
        document["version"] = 1
    assert LinearRegression.from_json(json.dumps(document)).coef_ == SMALL.coef_
    row = document["moments"]["sums"][i]
    row[j] = hex(int(row[j], 16) - 1)  # with no checksum, a larger Σy² is just a worse fit
    with pytest.raises(ModelFileError, match="damaged"):
        LinearRegression.from_json(json.dumps(document))


def test_an_edit_to_the_plain_coefficients_is_refused():
    document = json.loads(SMALL.to_json())
    document["coefficients"][0] *= 1.001
    with pytest.raises(ModelFileError, match="coefficients"):
        LinearRegression.from_json(json.dumps(document))


@given(tables(rows=[14, 70]), st.sampled_from(OPTIONS))
def test_sound_sums_pass_the_check_of_a_saved_model(table, options):
    try:
        require_sound(quiet_fit(*table, **options).learned(), is_checksummed=False)
    except (NotEnoughDataError, OutOfRangeError):
        reject()


def test_version_3_remembers_which_floats_were_short():
    text = (ROOT / "tests" / "model_v3.json").read_text()
    model = LinearRegression.from_json(text)
    assert model.to_json() + "\n" == text and model.summary().dropped == ["c"]
    with pytest.warns(DataWarning, match="Dropped"):
        assert model.merge(model).dropped_ == [2]
