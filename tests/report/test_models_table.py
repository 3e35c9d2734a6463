import csv
import io
import json
import re
from pathlib import Path

import pytest
from support import quiet_fit

from linreg_pure import InputError, html_report, side_by_side

NASTY = "=a|b_1 & <i>$5%*\\{x}[y]\x1b"
T = {"x": [1, 2, 3, 4, 5, 6, 7, 9], "y": [2, 3, 7, 8, 9, 15, 13, 20], "g": list("abababab")}
T[NASTY] = [1e7, 0, 0, 3e7, 1e7, 1e7, 0, 2e7]
MODELS = [quiet_fit(T, None, formula="y ~ x"), quiet_fit(T, None, formula="y ~ .", cov_type="HC3")]


def test_each_model_has_its_own_figures_and_a_blank_where_it_has_none():
    table = side_by_side(MODELS)
    assert table.names == ["intercept", "x", "g[T.b]", NASTY]
    assert table.estimates[0] == [*MODELS[0].summary().estimates, None, None]
    assert table.std_errors[1] == MODELS[1].summary().std_errors
    assert re.search(r"x +2.223\*\*\* .*\n +\(0.2\d+\)", str(table))
    assert json.dumps(table.to_dict()) and "<i>" not in table._repr_html_()
    with pytest.raises(InputError):
        side_by_side([])


def test_names_stay_text_in_each_format():
    table = side_by_side({NASTY: MODELS[0], "b": MODELS[1]})
    markdown, latex = table.to_markdown(), table.to_latex()
    assert r"=a\|b\_1 \& \<i\>\$5%\*\\{x}\[y\]\\x1b" in markdown
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in markdown.splitlines()[:-2]} == {4}
    assert (
        r"=a\textbar{}b\_1 \& \textless{}i\textgreater{}\$5\%{*}\textbackslash{}\{x\}{[}y{]}"
        in latex
    )
    assert r"\times10^{-" in latex and r"$2.223{}^{***}$" in latex
    rows = list(csv.reader(io.StringIO(table.to_csv())))
    assert rows[0][1].startswith("'=a") and rows[5][0].startswith("'=a")
    assert float(rows[3][1]) == MODELS[0].coef_[0] and len(set(map(len, rows))) == 1


def test_the_commands(cli):
    Path("d.csv").write_text(
        "x,y,g\n" + "".join(f"{x},{y},{g}\n" for x, y, g, _ in zip(*T.values()))
    )
    asked = "--estimate 2*x --hypothesis x=2 --means g --anova 3 --cov-type HC3"
    text = cli(f"fit d.csv --formula log(y)~x+g {asked} --save one.json --report r.html")
    page = Path("r.html").read_text()
    for heading in ("Analysis of variance", "Combinations", "Test", "Adjusted means of g", "a - b"):
        assert heading in text and heading in page
    assert "<dd>d.csv<" in page and "<dd>log(y)~x+g<" in page and not re.search(r" --\w", page)
    found = json.loads(cli(f"fit d.csv --formula log(y)~x+g {asked} --json"))
    assert found["estimate"]["estimates"] == [2 * found["coefficients"]["x"]]
    assert found["hypothesis"]["df"] == 1 and found["means"]["g"]["pairs"]["names"] == ["a - b"]
    assert cli("table one.json --to markdown").startswith("|  | one |")

    Path("new.csv").write_text("x,g\n8,z\n8,a\n")
    head, blank, full = cli("predict one.json new.csv --scale median --interval").splitlines()
    assert head == "x,g,prediction of median y,lower,upper" and blank == "8,z,,,"
    model = quiet_fit(T, None, formula="log(y) ~ x + g", cov_type="HC3")
    assert float(full.split(",")[2]) == model.predict({"x": [8], "g": ["a"]}, scale="median")[0]


def test_a_level_of_one_row_is_named_and_the_rest_are_scored(cli):
    Path("d.csv").write_text("y,g\n2,a\n3,b\n7,a\n8,b\n9,a\n15,b\n13,a\n20,z\n")
    text = cli("fit d.csv --formula log(y)~g --cv 4 --test-size 2 --no-shuffle")
    assert "Test set: 1 row(s)" in text and "nan" not in text.split("fold")[1].split("\n")[1]
    assert text.count("(g is 'z'): line 9") == 2 and text.count("RMSE of y") == 2


def test_a_long_equation_gives_way_and_a_category_has_one_vif():
    table = {"g": [f"g{k % 12}" for k in range(60)], "x": [k * k % 11 for k in range(60)]}
    table["y"] = [k * 7 % 13 for k in range(60)]
    model = quiet_fit(table, None, formula="y ~ g + x")
    page = html_report(model, table, means="g", hypothesis="x = 1", source="<b>.csv")
    assert 'class="equation"' not in page and "&lt;b&gt;.csv" in page and "Tukey" in page
    assert sum(row[-1] != "" for row in model.summary().table()[1:]) == 2
