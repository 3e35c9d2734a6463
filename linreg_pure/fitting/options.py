"""A model's options, checked."""

from __future__ import annotations

from ..data.cells import plain_number
from ..design import MAX_DEGREE, MAX_TERMS
from ..errors import OptionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SOLVERS = ("normal_equation", "closed_form", "gradient_descent")
DEFAULT_TOL = 1e-13
NAMES = """solver fit_intercept degree ridge exact learning_rate max_iter tol formula cov_type
    max_lags""".split()


class Options:
    """The constructor's arguments as plain values, as they stood when data was last added."""

    def __init__(self, given: dict[str, Any]) -> None:
        def require(name: str, is_valid: object, wanted: str) -> None:
            if not is_valid:
                raise OptionError(f"{name} is {given[name]!r}; it must be {wanted}")

        def flag(name: str) -> bool:
            require(name, plain_number(given[name]) in (0, 1), "True or False")
            return bool(given[name])

        def count(name: str) -> int:
            value = plain_number(given[name]) or 0
            require(name, value >= 1 and value == int(value), "a whole number, 1 or more")
            return int(value)

        def amount(name: str) -> float:
            value = plain_number(given[name])
            require(name, value is not None and value >= 0, "a finite number, 0 or more")
            return value or 0.0

        require("solver", given["solver"] in SOLVERS, "one of " + ", ".join(SOLVERS))
        self.solver = str(given["solver"])
        self.fit_intercept, self.exact = flag("fit_intercept"), flag("exact")
        self.degree, self.max_iter = count("degree"), count("max_iter")
        self.ridge = amount("ridge")
        self.learning_rate = None if given["learning_rate"] is None else amount("learning_rate")
        self.tol = None if given["tol"] is None else amount("tol")
        self.formula = given["formula"]
        if self.formula is not None:
            require("formula", type(self.formula) is str and self.formula, 'text such as "y ~ x"')
            require("degree", self.degree == 1, "1 with a formula; write I(x^2)")
        self.cov_type, self.max_lags = given["cov_type"], given["max_lags"]
        if self.cov_type is not None or self.max_lags is not None:
            from .cov_types import checked_lags

            self.max_lags = checked_lags(self)
        self._values = {name: getattr(self, name) for name in NAMES}
        self.descends = self.solver == "gradient_descent"
        require("degree", self.degree <= MAX_DEGREE, f"at most {MAX_DEGREE}")
        require("learning_rate", self.learning_rate != 0, "above 0, or None")
        if self.exact and self.descends:
            raise OptionError("gradient_descent only approaches the answer, so it cannot be exact")
        if self.learning_rate and not self.descends:
            raise OptionError(f"learning_rate is for gradient_descent, not {self.solver}")

    def to_dict(self) -> dict[str, Any]:
        """Return the options by name, as given; a formula may since have removed the intercept."""
        return dict(self._values)

    def but(self, **changes: Any) -> Options:
        """Return these options, with some changed."""
        return Options(dict(self._values, **changes))

    def check_width(self, features: int) -> None:
        """Refuse a table that is too wide for these options, before any of it is read."""
        terms = features * self.degree
        if terms > (1 if self.solver == "closed_form" else MAX_TERMS):
            from .refusals import too_wide

            raise too_wide(self, features)


_latest: list[tuple[dict[str, Any], Options]] = []


def checked(given: dict[str, Any]) -> Options:
    """Return Options(given). A stream gives the same ones with each row, so the last are kept."""
    for known, options in _latest:
        if not [name for name in NAMES if known[name] is not given[name]]:
            return options
    options = Options(given)
    _latest[:] = [(given, options)]
    return options
