# What `__init__.py` loads on first use, for type checkers and editors.
from . import plot, textbook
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
from .files.reading import read_csv, read_table
from .grouped import fit_by
from .inference.estimates import Estimates
from .inference.summary import Summary
from .matrix.dense import Matrix
from .metrics import mae, mse, r2_score, rmse
from .model import LinearRegression
from .report.explanation import explain
from .report.models_table import side_by_side
from .report.page import html_report
from .running import RunningRegression
from .validation.folds import cross_validate
from .validation.split import train_test_split

__version__: str
__all__ = [
    "ConvergenceError",
    "DataWarning",
    "Estimates",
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
    "fit_by",
    "html_report",
    "mae",
    "mse",
    "plot",
    "r2_score",
    "read_csv",
    "read_table",
    "rmse",
    "side_by_side",
    "textbook",
    "train_test_split",
]
