"""The listing of the package is its architecture."""

import ast
import re
import sys

import pytest
from support import ROOT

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
                for module in [node.module] if node.module else [each.name for each in node.names]:
                    yield name, f"{base}.{module}".lstrip(".")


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
