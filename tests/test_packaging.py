"""Getting the package onto a machine, with an installer and without, and what it does there."""

import json
import os
import re
import shutil
import sys
import zipapp
import zipfile

import pytest
from support import ROOT, missing, output, python, run

import linreg_pure

FIT = "print(LinearRegression().fit([1, 2, 3], [3, 5, 7]).coef_)"
SMALL_FIT = "from linreg_pure import LinearRegression; " + FIT


def copy_package(folder):
    skip = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(ROOT / "linreg_pure", folder / "linreg_pure", ignore=skip)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    if not os.environ.get("LINREG_REQUIRE_ALL"):
        missing("building needs git and a package index, so only .ci/run tries it")
    folder = tmp_path_factory.mktemp("repository")
    copy_package(folder)
    for name in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        output("git", *identity, *command, cwd=folder)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_it_installs_and_pulls_in_nothing(repository, tmp_path, way):
    source = "git+" + repository.as_uri()
    if way == "wheel":
        python("-m", "pip", "wheel", "--wheel-dir", tmp_path, repository)
        [source] = tmp_path.glob("*.whl")
        page = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("linreg_pure/*/static/*")}
        assert page and {"linreg_pure/py.typed", "linreg_pure/__init__.pyi", *page} <= set(
            zipfile.ZipFile(source).namelist()
        )
        unpacked = python("-S", "-c", SMALL_FIT, cwd=tmp_path, env={"PYTHONPATH": str(source)})
        assert unpacked == "[2.0]\n"
    python("-m", "venv", tmp_path / "venv")
    pip = tmp_path / "venv" / "bin" / "pip"
    output(pip, "install", source, cwd=tmp_path)
    installed = {
        each["name"] for each in json.loads(output(pip, "list", "--format=json", cwd=tmp_path))
    }
    assert {name.replace("-", "_") for name in installed} - {"pip", "setuptools"} == {"linreg_pure"}
    assert "995.08" in output(pip.with_name("linreg-pure"), "demo", cwd=tmp_path)


def test_it_works_copied_under_another_package(tmp_path):
    copy_package(tmp_path / "app" / "vendor")
    script = "from app.vendor.linreg_pure import *; " + FIT
    assert python("-S", "-c", script, cwd=tmp_path) == "[2.0]\n"
    assert "995.08" in python("-S", "-m", "app.vendor.linreg_pure", "explain", cwd=tmp_path)


def test_it_works_as_a_zipapp(tmp_path):
    copy_package(tmp_path / "app")
    zipapp.create_archive(tmp_path / "app", tmp_path / "app.pyz", main="linreg_pure.cli:main")
    assert "995.08" in python("-I", "-S", "app.pyz", "demo", cwd=tmp_path)
    assert (
        run(sys.executable, "app.pyz", "fit", "absent", "--target=y", cwd=tmp_path).returncode == 1
    )


def test_a_fit_loads_nothing_heavy():
    script = f"import sys; before = set(sys.modules); {SMALL_FIT}\n"
    script += "LinearRegression().fit(range(99), [k % 7 for k in range(99)]).predict([1])\n"
    script += "print(*set(sys.modules) - before)"
    loaded = set(python("-S", "-c", script).split())
    assert not loaded & {"typing", "re", "csv", "json", "fractions", "ctypes", "threading"}
    assert not [name for name in loaded if "formula" in name or "design.e" in name]


def test_it_touches_nothing_but_its_own_modules():
    """So it runs on a read-only disk, and on a host that forbids sockets and processes."""
    script = """
import sys
events = []
sys.addaudithook(lambda event, arguments: events.append((event, arguments)))
from linreg_pure import LinearRegression
model = LinearRegression().fit(range(99), [k % 7 for k in range(99)])
str(model.summary()), model.predict_interval([1])
for event, arguments in list(events):
    if event == "open" and arguments[1] == "r" and arguments[0].endswith((".py", ".pyc")):
        continue
    if event == "compile" and arguments[1].endswith(".py"):
        continue
    if event == "exec" and arguments[0].co_filename != "<string>":
        continue
    print(event)
"""
    events = set(python("-S", "-B", "-c", script).split())
    assert "import" in events
    assert events <= {"import", "marshal.loads", "os.listdir", "object.__getattr__"}


def test_type_checkers_are_told_of_every_name():
    stub = (ROOT / "linreg_pure" / "__init__.pyi").read_text()
    assert sorted(re.findall(r'"(\w+)"', stub)) == linreg_pure.__all__
    assert all(getattr(linreg_pure, name) for name in linreg_pure.__all__)
