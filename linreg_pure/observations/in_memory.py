"""Observations from the arguments of a call such as `fit(X, y, sample_weight, groups)`."""

from __future__ import annotations

from ..data import as_table
from ..data.sequences import (
    as_column,
    flattened,
    pick,
    require_length,
    require_paired,
)
from ..errors import InputError, LinregError
from ..runtime import require_full_python
from . import Observations, RawRows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..data.cells import Categorical, Cells


class MemoryObservations(Observations):
    """Rows in memory. The weights and the groups may each be a sequence, or be named by a string.

    For a call on a fitted model, `features` are its columns, and `usual_weights` the named weights
    that it was fitted with, which X must give unless it `may_lack_weights`. `lines` label the rows,
    if they came from a file.
    """

    row_count: int

    def __init__(
        self,
        X: object,
        y: object = None,
        weights: object = None,
        groups: object = None,
        *,
        exact: bool = False,
        to_predict: bool = False,
        features: list[str] | None = None,
        usual_weights: str | None = None,
        may_lack_weights: bool = False,
        lines: Sequence[int] | None = None,
    ) -> None:
        super().__init__()
        self.exact = exact
        self.to_predict = to_predict
        self._lines = lines
        if lines is not None:
            self.noun = "line"

        if features and _is_row_of_frame(X, features):
            raise InputError("X is one row of a frame; put it in a list, as [row]")
        self._table = as_table(X)
        self.names = self._table.names
        self.all_names = self.names or []
        self.width = self._table.width
        self.is_ordered = self._table.is_ordered
        self._table_rows = self._table.count_rows(features or [])
        self.row_count = self._table_rows
        self._places: Sequence[int] = range(self.row_count)  # of the rows in use, in the table

        self._y: Cells | None = None
        self._weights: Cells | None = None
        self._groups_apart: list[Cells] = []
        if y is not None:
            self._set_y(y)
        if weights is not None:
            self._set_weights(weights)
        elif usual_weights is not None:
            self._set_usual_weights(usual_weights, may_lack_weights)
        if groups is not None:
            self._set_groups(groups)
        if usual_weights is not None:  # even where other weights are given, it is no feature
            self._set_aside(usual_weights)
        is_only_a_list = type(y) is list and weights is None and groups is None
        if not is_only_a_list:  # which has no pandas index to disagree with that of X
            require_paired([("X", X), ("y", y), ("sample_weight", weights), ("groups", groups)])

    def _set_y(self, y: object) -> None:
        self.has_y = True
        self.y_name = str(getattr(y, "name", "") or "y")
        self._y = as_column(y, "y")
        require_length(self._y, "y", self.row_count, "X")

    def _set_weights(self, weights: object) -> None:
        if not isinstance(weights, str):
            self._weights = as_column(weights, "sample_weight")
            require_length(self._weights, "sample_weight", self.row_count, "X")
        elif not self.is_empty():
            from ..expressions import parse_weights

            self.weights_expression = parse_weights(weights, self.require_names())
            self.weights_name = weights
            if not self.weights_expression.parts:  # they are a column, not a function of some
                self._set_aside(self.weights_expression.value)
        self.has_weights = True

    def _set_usual_weights(self, weights: str, may_lack: bool) -> None:
        try:
            self._set_weights(weights)
        except LinregError as error:
            if may_lack:
                return
            raise InputError(
                f"this model was fitted with weights, {weights}, which hold for later rows too."
                + f" Give X what they need, or pass sample_weight (ones, for none): {error}"
            )

    def _set_groups(self, groups: object) -> None:
        require_full_python("clustering by groups")
        from .groups import group_columns, group_names

        self.has_groups = True
        self.groups_names = group_names(groups, self.row_count, self.all_names)
        if not self.groups_names:
            self._groups_apart = group_columns(groups, self.row_count)
        for name in self.groups_names:
            self.require_names()
            self._table.count_rows([name])  # which checks that the column is there
            self._set_aside(name)

    def _set_aside(self, name: str) -> None:
        """Take a column out of the features."""
        if self.names is not None:
            self.names = [other for other in self.names if other != name]
            self.width = len(self.names)

    def chunks(self, names: list[str], size: int) -> Iterator[RawRows]:
        named = self.named_columns()
        found = self._table.count_rows(names + [name for name in named if name not in names])
        if found != self._table_rows and (names or named):
            raise InputError(f"X has columns of both {self._table_rows} and {found} rows")
        for start in range(0, self.row_count, size):
            places = self._places[start : start + size]
            labels = places if self._lines is None else pick(self._lines, places)
            chunk = RawRows(labels, names, self._table.columns(names, places), {}, None)
            if named:
                chunk.named = dict(zip(named, self._table.columns(named, places)))
            if self._y is not None:
                chunk.y = flattened(pick(self._y, places), "y", labels)
            if self._weights is not None:
                chunk.weights = flattened(pick(self._weights, places), "sample_weight", labels)
            if self._groups_apart:
                chunk.groups = [pick(cells, places) for cells in self._groups_apart]
            yield chunk

    def categorical(self, name: str) -> Categorical | None:
        return self._table.categorical(name)

    def single_columns(self, names: list[str]) -> list[int]:
        return self._table.single_columns(names)

    def require_even_rows(self) -> None:
        self._table.require_even_rows()

    # The methods below make other views of the same table. They need full Python.

    def take(self, places: Sequence[int]) -> MemoryObservations:
        """Return some of the rows, counted from 0, which keep their labels."""
        view = self._copy()
        is_whole_table = self._places == range(self._table_rows)
        view._places = places if is_whole_table else [self._places[i] for i in places]
        view.row_count = len(places)
        return view

    def without(self, labels: list[int]) -> MemoryObservations:
        """Return all but the rows that have these labels."""
        if not labels:
            return self._copy()
        unwanted = set(labels)
        own = self._places if self._lines is None else pick(self._lines, self._places)
        return self.take([i for i, label in enumerate(own) if label not in unwanted])

    def with_features(self, names: list[str]) -> MemoryObservations:
        """Return the same rows, with only these columns as the ones that may be features."""
        view = self._copy()
        view.names = names
        view.width = len(names)
        return view

    def as_new(self) -> MemoryObservations:
        """Return the same rows as ones to predict, so that they need no y and no weights."""
        view = self._copy()
        view.to_predict = True
        view.weights_expression = view._weights = view._y = None
        return view

    def _copy(self) -> MemoryObservations:
        import copy

        view = copy.copy(self)
        view.gaps = []
        view.weightless = []
        view.unknown = []
        return view


def _is_row_of_frame(X: object, features: list[str]) -> bool:
    """Say whether X is a pandas Series that is labelled by the features, and so is not a column."""
    is_series = hasattr(X, "iloc") and getattr(X, "ndim", 0) == 1
    return is_series and features[0] in getattr(X, "index", ())
