"""The listing of the package is its architecture."""

import ast
import graphlib
import inspect
import re
import shutil
import sys

import pytest
from strategies import make_table
from support import ROOT, SOLVERS, need_module, run

from linreg_pure import LinearRegression

PACKAGE = ROOT / "linreg_pure"
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
LAYERS = re.findall(r"^\| \[`(\w+)/?`\]", PAGE, re.M)


def imports():
    """Yield each module of the package with each module that it imports when it runs."""
    for path in (ROOT / "linreg_pure").rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        name, tree = ".".join(parts).removesuffix(".__init__"), ast.parse(path.read_bytes())
        tree.body = [n for n in tree.body if ast.unparse(getattr(n, "test", n)) != "TYPE_CHECKING"]
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from ((name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = ".".join(parts[: -node.level] if node.level else ())
                module = f"{base}.{node.module or ''}".strip(".")
                for each in node.names:  # which may be a module itself, or a name in one
                    inner = f"{module}.{each.name}"
                    yield name, inner if is_module(inner) else module


def is_module(name):
    path = ROOT.joinpath(*name.split("."))
    return path.is_dir() or path.with_suffix(".py").is_file()


@pytest.mark.skipif(sys.version_info < (3, 10), reason="it needs sys.stdlib_module_names")
def test_it_imports_only_the_standard_library():
    foreign = {(a, b) for a, b in imports() if b.split(".")[0] not in sys.stdlib_module_names}
    foreign = {(a, b.split(".")[0]) for a, b in foreign if not b.startswith("linreg_pure")}
    assert foreign == {("linreg_pure.model.scikit_learn", "sklearn")}  # in hooks that only it calls


def test_the_architecture_page_lists_every_entry():
    entries = {path.stem for path in PACKAGE.iterdir() if not path.name.startswith(("_", "py."))}
    assert sorted(LAYERS) == sorted(entries) and len(list(PACKAGE.glob("*.py"))) <= 8


def test_each_entry_imports_only_from_those_above_it():
    pairs = [[name.split(".") for name in pair] for pair in imports()]
    pairs = [(a[1], b[1]) for a, b in pairs if b[0] == "linreg_pure" and a[1:] and b[1:]]
    pairs = [(a, b) for a, b in pairs if not a.startswith("_") and not b.startswith("_")]
    assert ("solvers", "matrix") in pairs
    assert [(a, b) for a, b in pairs if LAYERS.index(b) > LAYERS.index(a)] == []


def test_the_outer_layers_call_nothing_private():
    for folder in ("validation", "plot", "report", "cli"):
        for path in (PACKAGE / folder).glob("*.py"):
            source = path.read_text(encoding="utf-8")
            assert re.findall(r"(?<!self)\._[a-z]\w*|import.*\b_[a-z]\w*", source) == [], path


def test_the_tests_mirror_the_folders():
    for folder in PACKAGE.glob("*/__init__.py"):
        assert list((ROOT / "tests" / folder.parent.name).glob("test_*.py")), folder


def test_no_files_import_each_other_in_a_circle():
    """Late imports count too. Only those for the type checker, which never run, do not."""
    graph = {}
    for module, imported in imports():
        graph.setdefault(module, set()).add(imported)
    assert "linreg_pure.fitting.solve" in graph["linreg_pure.fitting"]
    graphlib.TopologicalSorter(graph).prepare()  # which raises CycleError, with the circle


def test_one_class_shows_every_public_method():
    assert LinearRegression.__mro__ == (LinearRegression, object)
    table = (ROOT / "docs" / "api.md").read_text(encoding="utf-8").partition("### Input")[0]
    documented = set(re.findall(r"^\| `(\w+)\(", table, re.M))
    assert {"fit", "score", "to_source"} <= documented <= set(vars(LinearRegression))


@pytest.mark.parametrize(
    "rows, features, options, solver",
    [
        (10, 1, {}, "normal_equation"),
        (10, 1, {"solver": "closed_form"}, "closed_form"),
        (200, 2, {}, "normal_equation"),
        (200, 2, {"formula": "~ ."}, "normal_equation"),
        (10, 2, {"solver": "gradient_descent"}, "gradient_descent"),
        (10, 2, {}, "IntegerInverse"),
        (200, 2, {"exact": True}, "IntegerInverse"),
    ],
)
def test_the_solver_that_the_page_names_runs_at_most_7_frames_below_fit(
    rows, features, options, solver
):
    X, y = make_table(["normal"] * features, rows, 1, 0)
    depths = {}

    def note(frame, event, _):
        name = frame.f_code.co_name
        if event == "call" and name == "__init__" and "integer_ldl" in frame.f_code.co_filename:
            name = "IntegerInverse"
        if event == "call" and name in ("fit", "IntegerInverse", *SOLVERS):
            depths.setdefault(name, len(inspect.stack(0)))

    model = LinearRegression(**options)
    sys.setprofile(note)
    try:
        model.fit(dict(zip("ab", zip(*X))), y)
    finally:
        sys.setprofile(None)
    assert set(depths) == {"fit", solver} and depths[solver] - depths["fit"] <= 7


def uses_of_any(path):
    nodes = ast.walk(ast.parse(path.read_text("utf-8")))
    return sum(isinstance(node, ast.Name) and node.id == "Any" for node in nodes)


def test_any_is_left_to_the_users_raw_objects():
    counts = {path: uses_of_any(path) for path in PACKAGE.rglob("*.py")}
    assert sum(counts.values()) <= 100
    assert not [
        p for p in counts if counts[p] and p.parent.name in ("fitting", "inference", "moments")
    ]


MISSPELLINGS = [
    ("fitting/solve.py", "design.term_count", "design.term_cuont"),
    ("fitting/solve.py", "solution.dropped", "solution.droped"),
    ("fitting/pipeline.py", "fit.row_count", "fit.rows_count"),
    ("fitting/float_solution.py", "self._solution.inverse", "self._solution.inverted"),
    ("inference/summary.py", "fit.robust.wald", "fit.robust.f"),
    ("inference/__init__.py", "fit.least_squares().residual_squares", "fit.least_squares().rss"),
    ("inference/findings.py", "design.spelling", "design.speling"),
    ("model/saving.py", "design.weights_name", "design.weights"),
    ("validation/folds.py", "training.design.moments_of", "training.design.moment_of"),
    ("cli/results.py", "outcome.cost_history", "outcome.history"),
]


def test_a_misspelt_attribute_fails_the_type_check(tmp_path):
    need_module("mypy")
    shutil.copytree(PACKAGE, tmp_path / "linreg_pure", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "setup.cfg", tmp_path)
    for name, right, wrong in MISSPELLINGS:
        path = tmp_path / "linreg_pure" / name
        path.write_text(path.read_text("utf-8").replace(right, wrong, 1), "utf-8")
    report = run(sys.executable, "-m", "mypy", "--strict", "linreg_pure", cwd=tmp_path).stdout
    for name, _, wrong in MISSPELLINGS:
        assert re.search(rf'{name}:.* has no attribute "{wrong.rpartition(".")[2]}"', report), wrong
