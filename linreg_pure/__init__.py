"""Linear regression in pure Python, from scratch, with no dependencies.

To fit, use `LinearRegression`. To study the algorithms, read `textbook`.
"""

import sys

from .errors import (
    ConvergenceError,
    DataWarning,
    InputError,
    LinregError,
    ModelFileError,
    NotEnoughDataError,
    NotFittedError,
    OptionError,
    OutOfRangeError,
    PrecisionError,
    SingularMatrixError,
)
from .runtime import FULL_PYTHON, require_full_python

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import plot, textbook
    from .files.reading import read_csv, read_table
    from .inference.summary import Summary
    from .matrix import Matrix
    from .metrics import mae, mse, r2_score, rmse
    from .model import LinearRegression
    from .report.explanation import explain
    from .report.page import html_report
    from .running import RunningRegression
    from .validation.folds import cross_validate
    from .validation.split import train_test_split

__version__ = "0.1.0"
__all__ = [
    "ConvergenceError",
    "DataWarning",
    "InputError",
    "LinearRegression",
    "LinregError",
    "Matrix",
    "ModelFileError",
    "NotEnoughDataError",
    "NotFittedError",
    "OptionError",
    "OutOfRangeError",
    "PrecisionError",
    "RunningRegression",
    "SingularMatrixError",
    "Summary",
    "cross_validate",
    "explain",
    "html_report",
    "mae",
    "mse",
    "plot",
    "r2_score",
    "read_csv",
    "read_table",
    "rmse",
    "textbook",
    "train_test_split",
]

# Each name is loaded on first use, so a program pays in time and heap only for what it uses.
_HOMES = {
    "LinearRegression": "model",
    "Matrix": "matrix",
    "RunningRegression": "running",
    "Summary": "inference.summary",
    "cross_validate": "validation.folds",
    "explain": "report.explanation",
    "html_report": "report.page",
    "mae": "metrics",
    "mse": "metrics",
    "r2_score": "metrics",
    "read_csv": "files.reading",
    "read_table": "files.reading",
    "rmse": "metrics",
    "train_test_split": "validation.split",
}
_FOR_FULL_PYTHON = (
    "cli cross_validate explain html_report plot read_csv read_table train_test_split"
)

if not TYPE_CHECKING:
    if not FULL_PYTHON:
        __all__ = [name for name in __all__ if name not in _FOR_FULL_PYTHON.split()]

    def __getattr__(name):
        home = _HOMES.get(name, name)  # MicroPython asks here for submodules too
        if name in _FOR_FULL_PYTHON.split():
            require_full_python(name)
        elif name not in _HOMES and name not in ("metrics", "textbook"):
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        __import__(__name__ + "." + home)
        module = sys.modules[__name__ + "." + home]
        globals()[name] = getattr(module, name) if name in _HOMES else module
        return globals()[name]

    def __dir__():
        return __all__
