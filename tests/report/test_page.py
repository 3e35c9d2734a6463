import json
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from support import ROOT, run

from linreg_pure import LinearRegression, html_report, plot
from linreg_pure.cli import main

NAME = "<script>alert(1)</script>"
X = {
    NAME: [1, 2, 3, 4, 5, 6, None, 8],
    "g": ["a", '"><img src=x>'] * 4,
    "y": [2, 3, 7, 8, 9, 15, 1, 14],
}


@pytest.mark.filterwarnings("ignore::linreg_pure.errors.DataWarning")
@pytest.mark.parametrize("ridge, pictures", [(0, 4), (1, 2)])
def test_the_page_has_no_script_fetches_nothing_and_keeps_text_as_text(ridge, pictures):
    page, tags = html_report(LinearRegression(formula="y ~ .", ridge=ridge).fit(X), X), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, *dict(attributes)))
    parser.feed(page)
    assert not {"script", "img", "link", "src", "href"} & {word for tag in tags for word in tag}
    assert page.count("<svg") == pictures and "row 6" in page and "&lt;script&gt;" in page


def test_the_diagnostic_plots():
    x, y, w = [1, 2, 3, 4, 5, 9], [2, 3, 7, 8, 9, 40], [4, 2, 1, 1, 0, 1]
    model = LinearRegression().fit(x, y, w)
    d, figure = model.diagnose(x, y, w), plot.influence(model, x, y, w)
    assert figure.points == list(zip(figure.x.places(d.leverage), figure.y.places(d.studentized)))
    assert "row 5" in str(figure) and "row 5" in figure.to_svg()
    figure = plot.qq(model, x, y, w)
    assert [height for _, height in figure.points] == figure.y.places(sorted(d.studentized))
    figure = plot.residuals(model, x, y, w)
    weighted = [e * w[i] ** 0.5 for i, e in zip(d.rows, d.residuals)]
    assert [height for _, height in figure.points] == pytest.approx(figure.y.places(weighted))


def long_text(n):
    return "x,g,y\n" + "".join(
        f"{k % 50 + 1},{k % 9},{(k % 50) * (1 + k * k % 7)}\n" for k in range(n)
    )


def test_the_command_line_checks_a_fit(cli):
    Path("f.csv").write_text(long_text(3000))
    assert "Try --cov-type HC3" in cli("fit f.csv --target y --features x").splitlines()[-1]
    out = cli("fit f.csv --target y --anova --cv 3 --report r.html")
    assert "Analysis of variance" in out and "Cross-validation" in Path("r.html").read_text("utf-8")
    out = json.loads(cli("fit f.csv --target y --groups g --json"))
    assert (out["cov_type"], out["names"], out["findings"]) == ("cluster", ["intercept", "x"], [])
    assert "(the last)" in cli("fit f.csv --target y --test-size 9 --no-shuffle --cov-type HAC")


def test_a_short_pipe_is_held_for_the_second_pass_and_a_long_one_is_refused(cli):
    Path("f.csv").write_text(long_text(3000))
    flags = "--target y --cov-type HAC --max-lags 3 --json"
    command = [sys.executable, "-m", "linreg_pure", "fit", "-", *flags.split()]
    piped = json.loads(run(*command, input=long_text(3000), cwd=ROOT).stdout)["std_errors"]
    assert piped == pytest.approx(json.loads(cli("fit f.csv " + flags))["std_errors"], rel=1e-9)
    assert "save it to a file" in run(*command, input=long_text(21_000)).stderr


def test_predict_inverts_readings_and_notices_far_rows(cli, capsys):
    cli("fit t.csv --target yield --save m.json")
    Path("r.csv").write_text("id,reading\na,6\nb,\n")
    head, row, gap = cli("predict m.json r.csv --inverse").splitlines()
    assert (head, gap) == ("id,reading,estimated dose,lower,upper", "b,,,,") and ",2.5," in row
    Path("n.csv").write_text("dose\n4\n40\n")
    main(["predict", "m.json", "n.csv"])
    assert "Far outside the data that was fitted: line 3." in capsys.readouterr().err
