"""Files written by the release of format 2, with the results it gave. Never regenerate them."""

import json
import pickle
from datetime import date
from fractions import Fraction
from pathlib import Path

import pytest
from support import close

from linreg_pure import InputError, LinearRegression, plot

pytestmark = pytest.mark.filterwarnings("ignore::linreg_pure.errors.DataWarning")

TESTS = Path(__file__).parent.parent
SAVED = json.loads((TESTS / "model_v2.json").read_text())
TABLE = dict(SAVED["table"], day=list(map(date.fromisoformat, SAVED["table"]["day"])))


@pytest.fixture
def pickled():
    return pickle.loads((TESTS / "model_v2.pickle").read_bytes())


@pytest.mark.parametrize("name", SAVED["models"])
def test_a_model_opens_whole(name, pickled):
    text, then = SAVED["models"][name]["text"], SAVED["models"][name]["then"]
    for model in (LinearRegression.from_json(text), pickled["models"][name]):
        assert [model.intercept_, *model.coef_] == then["line"]
        assert model.dropped_ == then["dropped"]
        assert model.predict(TABLE)[:5] == close(then["predicted"], 1e-14)
        assert str(model.summary()) == then["summary"]
        for i, ends in enumerate(then.get("confidence", [])):
            assert model.predict_interval(TABLE, kind="confidence")[i] == close(ends, 1e-13)
        assert json.loads(model.to_json()) == json.loads(text)


def test_an_unsolved_model_goes_on_learning():
    rest = {name: cells[2:] for name, cells in TABLE.items()}
    resumed = LinearRegression.from_json(SAVED["unsolved"]).partial_fit(rest)
    assert resumed.coef_ == LinearRegression(formula="y ~ x + g", exact=True).fit(TABLE).coef_


def test_an_unfitted_model_keeps_its_options(pickled):
    assert repr(pickled["unfitted"]) == "LinearRegression(formula='y ~ x', cov_type='HC1')"


def test_running_fits_go_on_as_they_would_have(pickled):
    for case in pickled["running"]:
        model = case["model"]
        for x, y in case["more"]:
            model.add(x, y)
        found = [model.intercept_, *model.coef_, model.residual_sd, model.n_samples_]
        assert found == close(case["then"], 1e-12)  # `sum` rounds differently from 3.12


def test_each_kind_of_result_opens_whole(pickled):
    for result, text, fields in pickled["results"].values():
        assert str(result) == text
        assert repr(result.to_dict()) == fields
    figure, svg = pickled["figure"]
    assert figure.to_svg() == svg
    assert "mean(x) = 2" in repr(pickled["explanation"])
    assert pickled["costs"] == [10.0, 2.5, 0.625]
    assert len(plot.cost(pickled["costs"]).line) == 4


def test_a_matrix_opens_whole(pickled):
    assert pickled["matrix"].inverse().tolist() == [[Fraction(3, 2), Fraction(-1, 2)], [-2, 1]]


def test_tables_that_were_read_from_a_file_open_whole(pickled):
    assert plot.fit(LinearRegression().fit(*pickled["csv"]), *pickled["csv"]).y.label == "y"
    with pytest.raises(InputError, match="line 4, column 'z'"):
        LinearRegression(formula="y ~ z").fit(pickled["table"])
