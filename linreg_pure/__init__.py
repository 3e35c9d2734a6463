"""Linear regression in pure Python, from scratch, with no dependencies.

To fit, use `LinearRegression`. To study the algorithms, read `textbook`.
"""

import sys

try:
    import __future__  # noqa: F401
except ImportError:
    # MicroPython never evaluates annotations, but lacks the module that says so.
    class _Future:
        annotations = None

    sys.modules["__future__"] = _Future  # type: ignore[assignment]

from .runtime import FULL_PYTHON, TidyHeap, require_full_python

__version__ = "0.2.0"

# Each name is loaded on first use, so a program pays in time and heap only for what it uses.
# A line has a module, and then the names that come from it.
_EVERYWHERE = """errors ConvergenceError DataWarning InputError LinregError ModelFileError
errors NotEnoughDataError NotFittedError OptionError OutOfRangeError PrecisionError
errors SingularMatrixError
matrix Matrix
textbook textbook
metrics mae mse r2_score rmse
running RunningRegression
inference.summary Summary
model LinearRegression"""
_FULL_PYTHON_ONLY = """
validation.split train_test_split
validation.folds cross_validate
files.reading read_csv read_table
plot plot
report.explanation explain
report.page html_report"""


def _homes(table: str) -> dict[str, str]:
    lines = [line.split() for line in table.split("\n")]
    return {name: line[0] for line in lines for name in line[1:]}


def __dir__() -> list[str]:
    return sorted(_homes(_EVERYWHERE + _FULL_PYTHON_ONLY * FULL_PYTHON))


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    home = _homes(_EVERYWHERE + _FULL_PYTHON_ONLY).get(name, name)
    if name in _homes(_FULL_PYTHON_ONLY) or name == "cli":
        require_full_python(name)
    elif name not in __dir__() and name not in ("errors", "metrics"):  # a board asks for these too
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    with TidyHeap(home):
        __import__(__name__ + "." + home)
    module = sys.modules[__name__ + "." + home]
    globals()[name] = module if name == home else getattr(module, name)
    return globals()[name]
