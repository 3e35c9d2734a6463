"""The playground's answers, and the limits of its server."""

import json
import shutil
import signal
import zipapp
from http.client import HTTPConnection

import pytest
from serving import playground
from support import BRAIN, HEAD, ROOT, close

from linreg_pure import LinearRegression, textbook
from linreg_pure.playground import descent, line, samples
from linreg_pure.playground.questions import Question
from linreg_pure.playground.server import FILES, Server

OPTIONS = {"degree": 1, "rate": 0.2, "momentum": 0, "batch_size": 0, "standardize": True}


def asked(module, x=HEAD, y=BRAIN, **options):
    return module.answer(Question({"x": x, "y": y, **OPTIONS, **options}))


def ran(code):
    names = {"print": lambda *_: None}
    exec(code, names)
    return names


@pytest.mark.parametrize("degree", [1, 3])
def test_the_line_is_the_models_and_its_code_gives_it(degree):
    answer = asked(line, degree=degree)
    model = ran(answer["code"])["model"]
    assert model.coef_ == LinearRegression(degree=degree).fit(HEAD, BRAIN).coef_
    assert answer["fitted"] == model.predict(HEAD) and sum(answer["leverages"]) == close(
        degree + 1, 1e-9
    )
    at, *ends = answer["band"][7]
    assert ends == close(model.predict_interval([at], kind="confidence")[0], 1e-12)
    sums = dict(answer["sums"])
    assert sums["R² = 1 − RSS / TSS"] == f"{model.score(HEAD, BRAIN):.6g}"
    assert sums.get("slope = Sxy / Sxx") == ("0.0973794" if degree == 1 else None)


def test_anscombes_sets_share_their_line():
    for sample in samples.built_in()[1:]:
        intercept, slope = textbook.closed_form(*(cells for _, cells in sample.columns))
        assert (round(intercept, 2), round(slope, 2)) == (3, 0.5)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([], [], "no points"),
        ([1], [2], "one point"),
        ([3, 3, 3], [1, 2, 4], "same x"),
        ([1, 2], [1, 5], "only a curve of degree 1. 2 coefficients can meet 2 points"),
        ([1, 2, 3, 4], [5, 5, 5, 5], "y never varies"),
        ([1, 1 + 2e-16, 1], [1, 2, 3], "There is no fit"),
    ],
)
def test_awkward_points_are_explained(x, y, message):
    assert message in asked(line, x, y, degree=2)["message"]
    assert asked(descent, x, y)["message"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rate": 1}, "best line by step 1."),
        ({"rate": 1.6}, "overshoots"),
        ({"rate": 0.01}, "has not arrived"),
        ({"rate": 2}, "never settles"),
        ({"rate": 2.1}, "diverges. Each step jumps"),
        ({"rate": 2.1, "momentum": 0.5}, "reaches the best line"),
        ({"rate": 3, "standardize": False}, "below 1.41e-07"),
        ({"rate": 1e-7, "standardize": False}, "crawls"),
        ({"batch_size": 2, "momentum": 0.3}, "wanders"),
        ({"batch_size": 1, "rate": 1.9}, "diverges. A batch"),
    ],
)
def test_a_descent_is_explained_and_its_code_gives_it(options, message):
    answer = asked(descent, **options)
    assert message in answer["message"]
    frame = answer["frames"][:4][-1]
    theta = ran(answer["code"] + frame["call"])["theta"]
    assert [value for _, value in frame["measures"][1:3]] == [f"{t:.6g}" for t in theta]
    assert len(answer["contours"]["path"]) == len(answer["frames"]) == len(answer["costs"]["path"])


def test_a_long_table_is_sampled_and_says_so():
    table = {"a": list(range(1000)), "name": ["n"] * 1000, "b": [None, *range(1, 1000)]}
    sample = samples.of_table("t", table)
    assert "300 of the 1,000" in sample.note and [name for name, _ in sample.columns] == ["a", "b"]
    assert sample.columns[0][1][1:] == sample.columns[1][1][1:]
    with pytest.raises(ValueError, match="two columns of numbers"):
        samples.of_table("t", {"a": [1], "b": [True]})


def request(port, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=20)
    headers = {
        "Content-Type": "application/json",
        **{k.replace("_", "-"): v for k, v in headers.items()},
    }
    connection.request("GET" if body is None else "POST", path, body, headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def test_the_server_keeps_to_its_limits_and_stops_on_ctrl_c():
    sound = {"x": [1, 2], "y": [1, 2], **OPTIONS}
    with playground() as (process, port):
        assert request(port, "/line", json.dumps(sound))[0] == 200
        assert request(port, "/", Host=f"localhost:{port}")[0] == 200
        assert request(port, "/samples", Host=f"example.invalid:{port}")[0] == 403
        assert request(port, "/line", "", Host="example.invalid")[0] == 403
        for path in ("/server.py", "/../server.py", "/static/index.html", "/line"):
            assert request(port, path)[0] == 404
        assert request(port, "/line", "", Content_Type="text/plain")[0] == 415
        assert request(port, "/line", "", Content_Length="32001")[0] == 413
        changes = [
            {"degree": 10},
            {"x": [1] * 301},
            {"y": [1]},
            {"x": [1, "2"]},
            {"frame": [1] * 4},
        ]
        changes += [{"x": [1, float("nan")]}, {"y": [1, 10**400]}]
        for body in ["", "[]", "[" * 30_000, *(json.dumps({**sound, **c}) for c in changes)]:
            assert request(port, "/line", body)[0] == 400
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=10) == ("", "") and process.returncode == 0


def test_it_listens_only_on_this_computer():
    with Server(0, []) as server:
        assert server.socket.getsockname()[0] == "127.0.0.1"


def test_it_works_from_a_zipapp(tmp_path):
    shutil.copytree(ROOT / "linreg_pure", tmp_path / "app" / "linreg_pure")
    zipapp.create_archive(tmp_path / "app", tmp_path / "app.pyz", main="linreg_pure.cli:main")
    with playground(program=["-I", "-S", "app.pyz"], cwd=tmp_path) as (_, port):
        for path, (name, _) in FILES.items():
            text = (ROOT / "linreg_pure" / "playground" / "static" / name).read_text("utf-8")
            assert request(port, path) == (200, text)


def test_the_descents_line_is_in_the_units_of_x_and_each_error_is_shown():
    assert asked(descent, rate=1)["frames"][1]["equation"] == asked(line)["equation"]
    assert asked(line, [1, 2, 3], [1, 2, 2])["rows"][0] == ["1", "1", "1.16667", "0.1667", "0.833"]
