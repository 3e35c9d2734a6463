"""Linear regression in pure Python, from scratch, with no dependencies.

To fit, use `LinearRegression`. To study the algorithms, read `textbook`.
"""

import sys

try:
    import __future__  # noqa: F401
except ImportError:
    # MicroPython never evaluates annotations, but it lacks the module that our files say so with.
    class _Future:
        annotations = None

    sys.modules["__future__"] = _Future  # type: ignore[assignment]

from .runtime import FULL_PYTHON, entry_point, require_full_python

__version__ = "0.3.0"

# The module of each public name. It is loaded on first use, so a program pays only for what it
# uses.
_EVERYWHERE = {
    "ConvergenceError": "errors",
    "DataWarning": "errors",
    "InputError": "errors",
    "LinregError": "errors",
    "ModelFileError": "errors",
    "NotEnoughDataError": "errors",
    "NotFittedError": "errors",
    "OptionError": "errors",
    "OutOfRangeError": "errors",
    "PrecisionError": "errors",
    "SingularMatrixError": "errors",
    "LinearRegression": "model",
    "Matrix": "matrix.dense",
    "RunningRegression": "running",
    "Summary": "inference.summary",
    "mae": "metrics",
    "mse": "metrics",
    "r2_score": "metrics",
    "rmse": "metrics",
    "textbook": "textbook",
}
_FULL_PYTHON_ONLY = {
    "Estimates": "inference.estimates",
    "cross_validate": "validation.folds",
    "explain": "report.explanation",
    "fit_by": "grouped",
    "html_report": "report.page",
    "plot": "plot",
    "read_csv": "files.reading",
    "read_table": "files.reading",
    "side_by_side": "report.models_table",
    "train_test_split": "validation.split",
}
# What a module rests on, from the bottom up. Loading those first keeps imports from nesting more
# deeply than a board's stack allows.
_FOUNDATIONS = {
    "matrix.dense": ["arithmetic", "data"],
    "metrics": ["arithmetic", "data"],
    "model": ["arithmetic", "data", "moments", "design", "observations"],
    "textbook": ["arithmetic", "data"],
}


def __dir__() -> list[str]:
    names = list(_EVERYWHERE)
    if FULL_PYTHON:
        names += _FULL_PYTHON_ONLY
    return sorted(names)


def __getattr__(name: str) -> object:
    """Load a public name on its first use. MicroPython also asks here for any submodule."""
    if name == "__all__":
        return __dir__()
    if name in _FULL_PYTHON_ONLY or name == "cli":
        require_full_python(name)
    elif name not in _EVERYWHERE and name not in ("errors", "metrics"):
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    module_name = _EVERYWHERE.get(name, _FULL_PYTHON_ONLY.get(name, name))

    @entry_point
    def load() -> object:
        for each in _FOUNDATIONS.get(module_name, []) + [module_name]:
            __import__(__name__ + "." + each)
        module = sys.modules[__name__ + "." + module_name]
        return module if name == module_name else getattr(module, name)

    globals()[name] = load()
    return globals()[name]
