"""A vector for each of some rows, and the sums over them that a second pass needs.

They are held either in full, or as just the entries that are not zero. This needs full Python.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import hypot
from operator import add

from ..matrix import dot, multiply_vector
from ..moments import times

Column = Sequence[float]
FloatMatrix = list[list[float]]


class RowVectors:
    """Call a row's vector u. Below, f is a column that has a factor for each row."""

    def totals(self, f: Column) -> list[float]:
        """Return Σ f·u."""
        raise NotImplementedError

    def squares(self, f: Column) -> list[float]:
        """Return the diagonal of Σ f·u·uᵀ."""
        raise NotImplementedError

    def add_products(self, f: Column, lower: FloatMatrix) -> None:
        """Add Σ (f·u)(f·u)ᵀ to the lower triangle of a matrix."""
        raise NotImplementedError

    def times(self, b: Column) -> list[float]:
        """Return b·u for each row."""
        raise NotImplementedError

    def squared_lengths(self) -> list[float]:
        """Return ‖q‖² for each row, where q is its coordinates."""
        raise NotImplementedError

    def entries(self, f: Column) -> list[tuple[Sequence[int], Column]]:
        """Return f·u as pairs of columns: in each row, the place of an entry and its value."""
        raise NotImplementedError

    def columns(self, f: Column, size: int) -> FloatMatrix:
        """Return f·u in full, as a column for each of its entries."""
        columns = [[0.0] * len(f) for _ in range(size)]
        for places, values in self.entries(f):
            for i, (j, value) in enumerate(zip(places, values)):
                columns[j][i] += value
        return columns


class DenseVectors(RowVectors):
    """The coordinates themselves, a column for each."""

    def __init__(self, coordinates: FloatMatrix) -> None:
        self._columns = coordinates

    def totals(self, f: Column) -> list[float]:
        return multiply_vector(self._columns, f)

    def squares(self, f: Column) -> list[float]:
        return [dot(times(f, q), q) for q in self._columns]

    def add_products(self, f: Column, lower: FloatMatrix) -> None:
        add_column_products([times(f, q) for q in self._columns], lower)

    def times(self, b: Column) -> list[float]:
        return multiply_vector(list(zip(*self._columns)), b)

    def squared_lengths(self) -> list[float]:
        return [length * length for length in map(hypot, *self._columns)]

    def entries(self, f: Column) -> list[tuple[Sequence[int], Column]]:
        return [([j] * len(f), times(f, q)) for j, q in enumerate(self._columns)]


class SparseVectors(RowVectors):
    """The constant and the terms, of which each of a formula's own terms has at most one in a row.

    So there is a *slot* for each of those: a column of places, and a column of the values there.
    The slots are in the order of their places. `gram` is G, for which ‖q‖² = uᵀGu.
    """

    def __init__(self, slots: list[tuple[Sequence[int], Column]], gram: FloatMatrix) -> None:
        self._slots = slots
        self._gram = gram

    def _scattered(self, entries: list[tuple[Sequence[int], Column]]) -> list[float]:
        totals = [0.0] * len(self._gram)
        for places, values in entries:
            for j, value in zip(places, values):
                totals[j] += value
        return totals

    def totals(self, f: Column) -> list[float]:
        return self._scattered(self.entries(f))

    def squares(self, f: Column) -> list[float]:
        return self._scattered([(places, times(times(f, u), u)) for places, u in self._slots])

    def add_products(self, f: Column, lower: FloatMatrix) -> None:
        entries = self.entries(f)
        for k, (places, values) in enumerate(entries):
            for earlier_places, earlier_values in entries[: k + 1]:
                for i, j, product in zip(places, earlier_places, times(values, earlier_values)):
                    lower[i][j] += product

    def times(self, b: Column) -> list[float]:
        parts = [times([b[j] for j in places], values) for places, values in self._slots]
        return list(map(sum, zip(*parts)))

    def squared_lengths(self) -> list[float]:
        gram = self._gram
        parts = []
        for k, (places, values) in enumerate(self._slots):
            for m, (other_places, other_values) in enumerate(self._slots[: k + 1]):
                copies = 1 if m == k else 2
                entries = [copies * gram[i][j] for i, j in zip(places, other_places)]
                parts.append(times(entries, times(values, other_values)))
        return [0.0 if total < 0 else total for total in map(sum, zip(*parts))]

    def entries(self, f: Column) -> list[tuple[Sequence[int], Column]]:
        return [(places, times(f, values)) for places, values in self._slots]


def zero_triangle(size: int) -> FloatMatrix:
    """Return a lower triangle of zeros."""
    return [[0.0] * (i + 1) for i in range(size)]


def add_column_products(columns: Sequence[Column], lower: FloatMatrix) -> None:
    """Add the dot product of every two columns to the lower triangle of a matrix."""
    for i, column in enumerate(columns):
        lower[i] = list(map(add, lower[i], multiply_vector(columns[: i + 1], column)))


class ClusterTotals:
    """Each cluster's Σ f·u, kept as a dict by cluster for each entry of u."""

    def __init__(self, size: int) -> None:
        self._totals: list[dict[Hashable, float]] = [{} for _ in range(size)]

    def add(self, groups: Sequence[Hashable], entries: list[tuple[Sequence[int], Column]]) -> None:
        """Take in more rows, given each one's cluster and their `RowVectors.entries`."""
        for places, values in entries:
            for totals, group, value in zip(map(self._totals.__getitem__, places), groups, values):
                totals[group] = totals.get(group, 0.0) + value

    def count(self) -> int:
        """Return the number of clusters."""
        return len(self._totals[0])  # which every row adds to

    def products(self) -> FloatMatrix:
        """Return the lower triangle of Σ s·sᵀ over the clusters' totals s."""
        lower = zero_triangle(len(self._totals))
        clusters = self._totals[0]
        filled = sum(map(len, self._totals))
        if 4 * filled > len(clusters) * len(self._totals):  # then full columns are quicker
            columns = [[totals.get(group, 0.0) for group in clusters] for totals in self._totals]
            add_column_products(columns, lower)
            return lower
        earlier: dict[Hashable, list[tuple[int, float]]] = {group: [] for group in clusters}
        for i, (totals, row) in enumerate(zip(self._totals, lower)):
            for group, value in totals.items():
                earlier[group].append((i, value))
                for j, other_value in earlier[group]:
                    row[j] += value * other_value
        return lower
