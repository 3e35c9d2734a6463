"""The exceptions, one for each kind of trouble that a caller would handle differently."""

from __future__ import annotations


class LinregError(ValueError):
    """The root of every error that this package raises."""


class InputError(LinregError):
    """The data has a bad cell or a bad shape."""


class OptionError(LinregError):
    """An option is out of range, or contradicts another."""


class NotEnoughDataError(LinregError):
    """The data is well formed but cannot determine the answer."""


class SingularMatrixError(LinregError):
    """The matrix has no inverse, or is within rounding of one that has none."""


class OutOfRangeError(LinregError):
    """A result is too large for a float."""


class PrecisionError(LinregError):
    """Sums made in floats are too coarse for the answer, and the rows are no longer at hand."""


class ModelFileError(LinregError):
    """The text is not a saved model that this version can open."""


class ConvergenceError(LinregError):
    """Gradient descent diverged or ran out of steps. `cost_history` shows how it went."""

    cost_history: list[float]


try:

    class NotFittedError(LinregError, AttributeError):
        """A result was read from a model that has seen no data. `hasattr` takes that as a no."""

except TypeError:  # a board allows an exception only one base

    class NotFittedError(LinregError):  # type: ignore[no-redef]
        """A result was read from a model that has seen no data."""


try:
    _Warning = UserWarning
except NameError:  # a board has no classes of warning
    _Warning = Exception  # type: ignore[assignment, misc]


class DataWarning(_Warning):
    """A column or some rows were left out, or some `rows` cannot be predicted."""

    rows: list[int]
