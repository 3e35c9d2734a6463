"""A model's options, checked."""

from __future__ import annotations

from ..data.cells import plain_number
from ..design import MAX_DEGREE, MAX_TERMS
from ..errors import NotEnoughDataError, OptionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

SOLVERS = ("normal_equation", "closed_form", "gradient_descent")
COV_TYPES = ("HC0", "HC1", "HC2", "HC3", "cluster", "HAC")
DEFAULT_TOL = 1e-13
NAMES = (
    "solver",
    "fit_intercept",
    "degree",
    "ridge",
    "exact",
    "learning_rate",
    "max_iter",
    "tol",
    "formula",
    "cov_type",
    "max_lags",
)


class Options:
    """The arguments of `LinearRegression`, checked, as they stood when rows were last added."""

    def __init__(self, given: Mapping[str, object]) -> None:
        self._given = given
        self.solver = self._choice("solver", SOLVERS)
        self.fit_intercept = self._flag("fit_intercept")
        self.exact = self._flag("exact")
        self.degree = self._count("degree", least=1)
        self.max_iter = self._count("max_iter", least=1)
        self.ridge = self._amount("ridge")
        self.learning_rate = (
            None if given["learning_rate"] is None else self._amount("learning_rate")
        )
        self.tol = None if given["tol"] is None else self._amount("tol")
        self.formula = None if given["formula"] is None else self._formula()
        self.cov_type = None if given["cov_type"] is None else self._choice("cov_type", COV_TYPES)
        self.max_lags = None if given["max_lags"] is None else self._count("max_lags", least=0)
        self.descends = self.solver == "gradient_descent"

        self._require("degree", self.degree <= MAX_DEGREE, f"at most {MAX_DEGREE}")
        self._require("learning_rate", self.learning_rate != 0, "above 0, or None")
        if self.formula:
            self._require("degree", self.degree == 1, "1 with a formula; write I(x^2)")
        if self.exact and self.descends:
            raise OptionError("gradient_descent only approaches the answer, so it cannot be exact")
        if self.learning_rate and not self.descends:
            raise OptionError(f"learning_rate is for gradient_descent, not {self.solver}")
        if self.max_lags is not None and self.cov_type != "HAC":
            raise OptionError("max_lags is for cov_type='HAC'")
        if self.cov_type and self.ridge:
            raise OptionError("a ridge fit has no standard errors, so it takes no cov_type")

    def _require(self, name: str, is_valid: bool, wanted: str) -> None:
        if not is_valid:
            raise OptionError(f"{name} is {self._given[name]!r}; it must be {wanted}")

    def _choice(self, name: str, choices: tuple[str, ...]) -> str:
        self._require(name, self._given[name] in choices, "one of " + ", ".join(choices))
        return str(self._given[name])

    def _flag(self, name: str) -> bool:
        number = plain_number(self._given[name])
        self._require(name, number in (0, 1), "True or False")
        return number == 1

    def _count(self, name: str, least: int) -> int:
        number = plain_number(self._given[name])
        is_valid = number is not None and number >= least and number == int(number)
        self._require(name, is_valid, f"a whole number, {least} or more")
        return int(number or 0)

    def _amount(self, name: str) -> float:
        number = plain_number(self._given[name])
        self._require(name, number is not None and number >= 0, "a finite number, 0 or more")
        return number or 0.0

    def _formula(self) -> str:
        text = self._given["formula"]
        self._require("formula", type(text) is str and text != "", 'text such as "y ~ x"')
        return str(text)

    def to_dict(self) -> dict[str, object]:
        """Return the options by name."""
        return {name: getattr(self, name) for name in NAMES}

    def are_from(self, given: Mapping[str, object]) -> bool:
        """Say whether these options were made from the very same objects."""
        for name in NAMES:
            if given[name] is not self._given[name]:
                return False
        return True

    def require_same_as(self, other: Options) -> None:
        """Refuse to merge with a model that has other options."""
        for name in NAMES:
            mine = getattr(self, name)
            theirs = getattr(other, name)
            if mine != theirs:
                raise OptionError(f"cannot merge a model of {name}={mine!r} with one of {theirs!r}")

    def require_size(self, terms: int) -> None:
        """Refuse more terms than the solver or the limit allows."""
        if self.solver == "closed_form" and terms > 1:
            raise OptionError(
                f"closed_form fits one feature at degree 1, not {terms // self.degree} at degree"
                + f" {self.degree}; use the normal_equation solver"
            )
        if terms > MAX_TERMS:
            advice = "" if self.formula else "If X has one row per feature, transpose it. "
            raise OptionError(
                f"the model would have {terms} columns, and the limit is {MAX_TERMS}."
                + f" {advice}If it is truly so wide, use numpy"
            )

    def require_rows(self, rows: int, terms: int, has_intercept: bool) -> None:
        """Refuse fewer rows than parameters, unless ridge makes up for them."""
        parameters = terms + 1 if has_intercept else terms
        if rows < parameters and not self.ridge:
            raise NotEnoughDataError(
                f"{rows} row(s) cannot determine {parameters} parameters; add rows, use fewer"
                + " columns, or set ridge above 0"
            )

    def require_groups_if_clustered(self, has_groups: bool) -> None:
        """Refuse groups without clustered errors, and clustered errors without groups."""
        if has_groups != (self.cov_type == "cluster"):
            raise OptionError("groups (--groups) and cov_type='cluster' (--cov-type) go together")

    def refuse_robust(self, action: str) -> None:
        """Refuse a `cov_type` for an action that has only the sums to work from."""
        if self.cov_type:
            raise OptionError(
                f"{action} works from sums alone, and cov_type={self.cov_type!r} needs the rows;"
                + " use a model with no cov_type"
            )


_latest: Options | None = None


def checked_options(given: Mapping[str, object]) -> Options:
    """Return Options(given). A stream gives the same ones with each row, so the latest are kept."""
    global _latest
    options = _latest
    if options is None or not options.are_from(given):
        options = Options(given)
        _latest = options
    return options
