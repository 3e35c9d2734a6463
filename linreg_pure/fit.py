"""A solved model."""

from .powers import term_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .line import Line
    from .moments import Moments
    from .options import Options


class Fit:
    """The line, with what it was solved from and how. Never mutated."""

    def __init__(
        self,
        moments: "Moments",
        names: "list[str] | None",
        options: "Options",
        line: "Line",
        dropped: "list[int]",
        cost_history: "list[float]",
        converged: bool,
    ) -> None:
        self.moments = moments
        self.names = names
        self.options = options
        self.line = line
        self.estimates = line.rounded()  # the intercept, then the coefficients
        self.dropped = dropped
        self.cost_history = cost_history
        self.converged = converged

    def terms(self) -> "list[str]":
        """Return the name of each coefficient."""
        return term_names(self.names, len(self.moments.whole), self.options.degree)

    def dropped_note(self) -> str:
        """Return a sentence that names the dropped columns."""
        terms = self.terms()
        names = ", ".join([terms[j] for j in self.dropped])
        return f"Dropped, as constant or a combination of earlier columns (coefficient 0): {names}"
