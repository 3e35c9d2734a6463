"""The rows that one call was given: X, y, the weights, the groups, and a label for each row.

Weights are "named" if they are given as a string: a column of X, or an expression such as "1/x^2".
A column of weights, or of groups, is no feature. The columns in an expression still are.

This is the only place where named weights and groups are taken out of X, and where a row is left
out: for a weight of zero or, under a formula, for a gap. `in_memory` supplies the rows of a user's
table, and `files.dataset` those of a file.
"""

from __future__ import annotations

from ..data.cells import NO_TARGET, Block, NumberColumn, check_numbers, check_weights
from ..data.sequences import pick
from ..errors import InputError
from ..runtime import BLOCK_ROWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..data.cell_types import TypedRows
    from ..data.cells import Categorical, Cells
    from ..expressions import Expression


class RawRows:
    """Some rows as they were given, with no cell checked.

    `features` are the columns of the `names` that were asked for. `named` has the columns that
    named weights and groups come from. `y`, `weights` and `groups` are those that were given apart
    from X, if any.
    """

    def __init__(
        self,
        labels: Sequence[int],
        names: list[str],
        features: list[Cells],
        named: dict[str, Cells],
        y: Cells | None,
        weights: Cells | None = None,
        groups: Sequence[Cells] = (),
    ) -> None:
        self.labels = labels
        self.names = names  # none, if X has no names
        self.features = features
        self.named = named
        self.y = y
        self.weights = weights
        self.groups = groups

    def take(self, places: Sequence[int]) -> RawRows:
        """Return the rows at these places."""
        return RawRows(
            pick(self.labels, places),
            self.names,
            [pick(cells, places) for cells in self.features],
            {name: pick(cells, places) for name, cells in self.named.items()},
            None if self.y is None else pick(self.y, places),
            None if self.weights is None else pick(self.weights, places),
            [pick(cells, places) for cells in self.groups],
        )


class Observations:
    """Rows that can be read a chunk at a time. A subclass sets the attributes, and has `chunks`."""

    # The columns of X that may be features, which named weights and groups may not. None if X has
    # no names. `all_names` has every column.
    names: list[str] | None
    all_names: list[str]
    width: int  # the number of features
    is_ordered = True  # if not, the names came from a dict that kept no order

    row_count: int | None = None  # before any row is left out, if it is known without reading
    noun = "row"  # what a label counts: rows of a table from 0, or else lines of a file from 1
    can_reread = True
    exact = False  # whether Decimals and Fractions are kept unrounded
    to_predict = False  # whether these are new rows, which have no y and may have no zero weight
    skips_unknown = False  # whether a row is left out for a level that the fit never saw

    has_y = False  # whether y was given apart from X
    y_name = "y"
    has_weights = False
    weights_name: str | None = None  # the column or the expression that gives them, if one does
    weights_expression: Expression | None = None  # the same, parsed
    has_groups = False
    groups_names: Sequence[str] = ()  # of their one or two columns, if those are in X

    def __init__(self) -> None:
        self.types: dict[str, str] = {}  # of any columns whose type over all the rows is known
        # The labels of the rows that the latest reading left out.
        self.gaps: list[int] = []
        self.weightless: list[int] = []
        self.unknown: list[int] = []
        self.unknown_levels: set[str] = set()  # the first few of theirs, as "g is 'z'"

    def chunks(self, names: list[str], size: int) -> Iterator[RawRows]:
        """Yield all the rows, at most `size` at a time, with the features of these names."""
        raise NotImplementedError

    def categorical(self, name: str) -> Categorical | None:
        """Return the column of this name if its library marks it as categorical."""
        return None

    def single_columns(self, names: list[str]) -> list[int]:
        """Return the indices of those of these features, now read, that held 32-bit floats."""
        return []

    def require_even_rows(self) -> None:
        """From now on, refuse a record whose names differ from the first one's as it is read."""

    def is_empty(self) -> bool:
        """Say whether X is an empty list, which has no columns either."""
        return self.names is None and self.row_count == 0

    def require_names(self) -> list[str]:
        """Return the name of every column, or say that they need names."""
        if self.names is None:
            raise InputError(
                "X needs named columns here: give a DataFrame, a dict or a list of dicts"
            )
        return self.all_names

    def named_columns(self) -> list[str]:
        """Return the columns that named weights and groups come from."""
        names = set(self.weights_expression.columns()) if self.weights_expression else set()
        names.update(self.groups_names)
        return sorted(names)

    def blocks(self, names: list[str]) -> Iterator[Block]:
        """Yield the rows, with these features as numbers. A gap in any column is an error."""
        self.weightless = []
        for chunk in self.chunks(names, BLOCK_ROWS):
            counted = self.without_weightless(chunk)
            if len(counted.labels) < len(chunk.labels):  # a bad cell is refused even in such a row
                self._numbers(chunk)
                self._y_of(chunk)
            if counted.labels:
                yield self._block(counted, self._numbers(counted))

    def typed_rows(self, names: list[str], size: int) -> Iterator[tuple[TypedRows, Block]]:
        """Yield the rows that have no gap, with these features as columns of any type.

        With them comes a block that has no features yet, but the same rows' y, weights and groups.
        """
        from .gaps import CleanChunk

        self.gaps = []
        self.weightless = []
        self.unknown = []
        self.unknown_levels = set()
        for chunk in self.chunks(names, size):
            clean = CleanChunk(chunk, self)
            self.gaps += clean.gaps
            if clean.complete.labels:
                counted = self.without_weightless(clean.complete)
                if counted.labels:
                    yield clean.typed(counted), self._block(counted, [])

    def without_weightless(self, chunk: RawRows) -> RawRows:
        """Return the chunk's rows of nonzero weight. This also sets its `weights`, checked."""
        if self.weights_expression:
            from .gaps import evaluate_weights

            weights = evaluate_weights(self.weights_expression, chunk, self)
        elif chunk.weights is not None:
            weights = check_numbers(chunk.weights, "sample_weight", chunk.labels, self.exact)
        else:
            return chunk
        check_weights(weights, self.weights_name or "sample_weight", chunk.labels, self.noun)
        chunk.weights = weights.cells
        if all(weights.cells):
            return chunk
        weightless = [label for label, weight in zip(chunk.labels, weights.cells) if not weight]
        if self.to_predict:
            raise InputError(
                f"the weight of {self.noun} {weightless[0]} is 0, so its interval has no bounds"
            )
        self.note_weightless(weightless)
        return chunk.take([i for i, weight in enumerate(weights.cells) if weight])

    def note_weightless(self, labels: list[int]) -> None:
        """Keep account of rows that were left out for their zero weight."""
        self.weightless += labels

    def _numbers(self, chunk: RawRows) -> list[NumberColumn]:
        """Return the chunk's features, checked."""
        columns = []
        for j, cells in enumerate(chunk.features):
            title = f"X column '{chunk.names[j]}'" if chunk.names else f"X column {j}"
            columns.append(check_numbers(cells, title, chunk.labels, self.exact))
        return columns

    def _y_of(self, chunk: RawRows) -> NumberColumn:
        """Return the chunk's y, checked."""
        if chunk.y is None:
            return NO_TARGET
        return check_numbers(chunk.y, "y", chunk.labels, self.exact)

    def _block(self, chunk: RawRows, features: list[NumberColumn]) -> Block:
        """Return the features in a block with the chunk's y, weights and groups, checked."""
        y = self._y_of(chunk)
        weights = None
        if chunk.weights is not None:
            weights = check_numbers(chunk.weights, "sample_weight", chunk.labels, self.exact)
        if not self.has_groups:
            return Block(chunk.labels, features, y, weights)
        from .gaps import checked_groups

        return Block(chunk.labels, features, y, weights, checked_groups(chunk, self))

    def gap_notes(self) -> list[str]:
        """Return a sentence that names the rows with a gap in the latest reading, if it had any."""
        action = "Predicted nan for" if self.to_predict else "Left out"
        return self._notes(action, self.gaps, "with a gap")

    def unknown_notes(self, action: str) -> list[str]:
        """Return a sentence that names the rows with a level that the fit never saw, if any."""
        from ..text_table import listing

        levels = listing(sorted(self.unknown_levels))
        return self._notes(action, self.unknown, f"with a level that the fit never saw ({levels})")

    def left_out_notes(self) -> list[str]:
        """Return sentences that name every row that the latest reading left out."""
        return self.gap_notes() + self._notes("Left out", self.weightless, "of zero weight")

    def _notes(self, action: str, labels: list[int], reason: str) -> list[str]:
        if not labels:
            return []
        from ..text_table import numbered, plural

        rows = plural("row", len(labels))
        return [f"{action} {len(labels)} {rows} {reason}: " + numbered(self.noun, labels)]
