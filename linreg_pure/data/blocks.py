"""The form in which checked rows travel: a block of them at a time, as columns."""

from __future__ import annotations

from .cells import NumberColumn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Sequence

# Stands for y in rows that are to be predicted.
NO_TARGET = NumberColumn([], 0)


class Block:
    """Some rows, as columns of numbers.

    A row's label is its number in the user's table, or its line in a file. Any weights are all
    above zero. `groups` has each row's cluster, for clustered errors.
    """

    def __init__(
        self,
        labels: Sequence[int],
        features: list[NumberColumn],
        y: NumberColumn = NO_TARGET,
        weights: NumberColumn | None = None,
        groups: Sequence[Hashable] = (),
    ) -> None:
        self.labels = labels
        self.features = features
        self.y = y
        self.weights = weights
        self.groups = groups
        self.count = len(labels)

    def with_columns(self, features: list[NumberColumn], y: NumberColumn) -> Block:
        """Return the same rows, with these for their features and their y."""
        return Block(self.labels, features, y, self.weights, self.groups)

    def take(self, places: list[int]) -> Block:
        """Return the rows at these places, for summing. They need a y, and lose their groups."""
        labels = [self.labels[i] for i in places]
        features = [column.take(places) for column in self.features]
        weights = None if self.weights is None else self.weights.take(places)
        return Block(labels, features, self.y.take(places), weights)
