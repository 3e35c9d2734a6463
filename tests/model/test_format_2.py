"""Files written by the release of format 2, with the results it gave. Never regenerate them."""

import json
import pickle
from datetime import date
from fractions import Fraction
from pathlib import Path

import pytest
from support import ROOT, close

from linreg_pure import InputError, LinearRegression, ModelFileError, plot

pytestmark = pytest.mark.filterwarnings("ignore::linreg_pure.errors.DataWarning")

TESTS = Path(__file__).parent.parent
SAVED = json.loads((TESTS / "model_v2.json").read_text())
TABLE = dict(SAVED["table"], day=list(map(date.fromisoformat, SAVED["table"]["day"])))


def without_vifs(summary):
    """Cut the last column, in which a category has one figure for all of its levels."""
    table, footer = summary.split("\n\n")
    head = table.split("\n")[0]
    width = len(head.removesuffix("VIF").rstrip())
    return [row[:width] for row in table.split("\n")], footer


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
        assert without_vifs(str(model.summary())) == without_vifs(then["summary"])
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


def edited(text, *path, to):
    document = place = json.loads(text)
    for key in path[:-1]:
        place = place[key]
    assert place[path[-1]] != to
    place[path[-1]] = to
    return json.dumps(document)


@pytest.mark.parametrize("name", SAVED["models"])
def test_an_edit_to_an_option_that_the_line_rests_on_is_refused(name):
    text = SAVED["models"][name]["text"]
    options = json.loads(text)["options"]
    edits = [("ridge", options["ridge"] + 0.1), ("degree", options["degree"] + 1)]
    if "0 +" not in (options["formula"] or ""):  # which overrules the option
        edits.append(("fit_intercept", not options["fit_intercept"]))
    if options["cov_type"]:
        edits.append(("cov_type", None))
    for option, value in edits:
        with pytest.raises(ModelFileError, match="damaged"):
            LinearRegression.from_json(edited(text, "options", option, to=value))


@pytest.mark.parametrize("text", [SAVED["models"]["formula"]["text"], SAVED["unsolved"]], ids=len)
def test_an_edit_to_any_index_of_a_level_is_refused(text):
    for t, (categories, _, _, cells) in enumerate(json.loads(text)["encoding"]["groups"]):
        for c, cell in enumerate(cells):
            for k in range(len(categories)):
                for index in {-1, 0, 1, 2, 3} - {cell[k]}:
                    damaged = edited(text, "encoding", "groups", t, 3, c, k, to=index)
                    with pytest.raises(ModelFileError, match="damaged"):
                        LinearRegression.from_json(damaged)


def test_a_level_moved_into_an_empty_cell_is_refused():
    table = {"g": list("aabbb"), "h": list("uvuuw"), "y": [1, 2, 4, 5, 9]}
    text = LinearRegression(formula="y ~ g + h").fit(table).to_json()
    [t] = [t for t, each in enumerate(json.loads(text)["encoding"]["groups"]) if each[0] == [0, 1]]
    with pytest.raises(ModelFileError, match="totals by level"):
        LinearRegression.from_json(edited(text, "encoding", "groups", t, 3, 1, 1, to=2))


def test_a_ridge_that_a_board_has_rounded_to_32_bits_still_opens():
    text = edited(SAVED["models"]["ridge"]["text"], "options", "ridge", to=0.3000001)
    assert LinearRegression.from_json(text).coef_ == SAVED["models"]["ridge"]["then"]["line"][1:]


def test_an_intercept_that_misses_the_means_is_refused_without_a_checksum():
    document = json.loads((ROOT / "tests" / "model_v1.json").read_text())
    solution = document["solution"]
    moved = int(solution["numerators"][0], 16) + int(solution["denominator"], 16)
    solution["numerators"][0] = hex(moved)
    document["intercept"] = moved / int(solution["denominator"], 16)
    with pytest.raises(ModelFileError, match="does not agree with the sums"):
        LinearRegression.from_json(json.dumps(document))
