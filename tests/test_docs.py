"""Every example in the docs runs, and prints what the docs say."""

import doctest
import os
import re
import sys

import pytest
from support import ROOT, need_module, output, python

import linreg_pure
from linreg_pure import LinearRegression

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.skipif(os.name != "posix", reason="the commands are for a POSIX shell")
@pytest.mark.filterwarnings("ignore::linreg_pure.errors.DataWarning")
@every_page
def test_the_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, runner = {}, doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    shell = f"""python3() {{ '{sys.executable}' "$@"; }}
                linreg-pure() {{ python3 -m linreg_pure "$@"; }}; """
    for language, text in blocks(page):
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            if command.startswith("cat ") and not os.path.exists(command[4:]):
                (tmp_path / command[4:]).write_text(shown)  # showing a file provides it
            printed = output(
                "bash", "-c", shell + command, cwd=tmp_path, env={"PYTHONPATH": str(ROOT)}
            )
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
    for picture in re.findall(r'save\("(.*?)"\)', page.read_text("utf-8")):
        assert (tmp_path / picture).read_text() == (page.parent / picture).read_text(), picture


@every_page
def test_the_links(page):
    for text, path, anchor in re.findall(
        r"\[([^]]*)\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")
    ):
        assert (page.parent / path).exists(), path
        is_named = path.endswith(".py") and page.parent.name == "tutorial" and ".py" not in text
        lines = (page.parent / path).read_text("utf-8").splitlines() if anchor or is_named else []
        if is_named:  # a link to a function
            assert f"def {text.strip('`').split('.')[-1]}(" in "".join(lines), text
        elif anchor:
            assert anchor in [line.lstrip("# ").lower().replace(" ", "-") for line in lines]


@pytest.mark.parametrize(
    "page", sorted((ROOT / "docs" / "tutorial").glob("[0-9]*.md")), ids=lambda p: p.name
)
def test_each_chapter_has_its_parts(page):
    text = page.read_text("utf-8")
    assert text.index("![") < text.index("\n## ") and "\n## How it fails" in text
    answers = re.findall(r"<details>(.*?)</details>", text, re.S)
    assert 3 <= len(answers) <= 4 and all("```pycon" in answer for answer in answers)
    assert f"({page.name})" in (page.parent / "README.md").read_text("utf-8")


def test_each_call_for_newcomers_runs():
    page = (ROOT / "docs" / "coming-from.md").read_text("utf-8")
    calls = re.findall(r"`([^`]*)` \|$", page, re.M)
    d = {"x": list(range(24)), "y": [k * k % 11 + 1 for k in range(24)], "w": [1, 2] * 12}
    d.update(g=list("abc") * 8, id=[k // 6 for k in range(24)])
    assert len(calls) == page.count("\n| ") - 1
    for call in calls:
        names = {name: getattr(linreg_pure, name) for name in linreg_pure.__all__}
        names["m"] = LinearRegression(formula="y ~ x + g").fit(d)
        names["small"] = LinearRegression(formula="y ~ x").fit(d)
        assert eval(call.replace("\\|", "|"), {"d": d, **names}) is not None


def test_the_readmes_picture_is_the_demos(tmp_path):
    python("-m", "linreg_pure", "demo", "--plot", tmp_path / "fit.svg")
    assert (tmp_path / "fit.svg").read_text() == (ROOT / "docs" / "fit.svg").read_text()


def test_the_dask_recipe():
    distributed, dd, pd = map(need_module, ["distributed", "dask.dataframe", "pandas"])
    [recipe] = [text for _, text in blocks(ROOT / "docs" / "api.md") if "dask" in text]
    rows = pd.DataFrame(
        {"dose": [k / 7 for k in range(5000)], "rain": [k % 13 for k in range(5000)]}
    )
    rows["plot"] = [f"p{k // 900}" for k in range(5000)]
    rows["yield"] = rows.dose**0.5 - rows.rain
    frame = dd.from_pandas(rows, npartitions=7)
    names = {"frame": frame[frame.dose > 150]}  # which leaves the first partition empty
    options = {"n_workers": 2, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster):
        exec(recipe, names)
    rows = rows[rows.dose > 150]
    expected = LinearRegression(formula="yield ~ dose + rain + plot", exact=True).fit(rows)
    assert (names["model"].intercept_, names["model"].coef_) == (
        expected.intercept_,
        expected.coef_,
    )
