"""The float kernel: the moments at the speed of C, with a proved bound on their rounding.

Sums of products lose digits on a column that is far from zero, so such a column is shifted
first, and the shift is undone exactly at the end. This module needs full Python.

The bound, called the noise, is how `FloatSolution` knows whether an answer from these sums can be
trusted. Its proof follows, and the code can be read without it.

The bound is in units of u = 2⁻⁵³, and to first order. Let a be a column after shifting and
weighting, η the relative error in each of its cells, and W the total weight.

1. `dot_products` gets a·b to within √(PₐP_b)·‖a‖‖b‖, where P ≥ 1 counts a column's roundings.
   Adding up the blocks costs 1 more, and the cells ηₐ + η_b. That is at most kₐ·k_b, where

       k = (√(P + 1) + η/√2)·‖a‖.

2. A total is rounded twice, so it is within (2 + η)·‖a‖√W ≤ k·√(2W). W is rounded twice too, so it
   is within 2W. In other words the constant is a column like the rest, whose k is √(2W).
3. The sums are used about some centre: the mean, that of a larger table, or zero. If that lies d
   from the shift, the column becomes a - d, whose k is kₐ + |d|·√(2W). By the triangle inequality
   |d|·√W ≤ ‖a‖ + s, where s is the column's length about that centre.

Define a column's noise by √noise = k + √2·‖a‖. Then a sum about any centre is within eₐ·e_b, where
e = √noise + √2·s. By Cauchy-Schwarz, the noises of several blocks add.
"""

from __future__ import annotations

from math import dist, fsum, ldexp, log, sqrt

from ..arithmetic import to_integer_column
from ..errors import PrecisionError
from ..matrix import mirrored
from . import LOG_BITS, Kernel, Moments
from .dot_products import FAR, products, require_range, weighted_total

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data.cells import Block, NumberColumn
    from .dot_products import ColumnSums

# Up to here every int is a float. A shift is kept below half of it, so that a longer int is at
# most twice its own distance from the shift, and its rounding counts as 2 in η.
LARGEST_EXACT_INT = 2.0**53
# Weighting rounds √w and a product, and then both again on the way to a total: 4 in η.
WEIGHTING_ROUNDINGS = 4
# Blocks are added up this many at a time, which keeps memory flat and rounding rare.
BATCH = 64
# A column's mean and sd are judged from about this many of the first block's cells.
SAMPLE = 32


class FloatKernel(Kernel):
    """Makes the moments of the features as they are, with no powers or products.

    `add` raises PrecisionError on numbers that are too large or too small to square as floats.
    """

    def __init__(self) -> None:
        self._shifts: list[float] = []  # what is taken from each feature and from y
        self._unrounded: list[bool] = []
        self._total: Moments | None = None  # of the earlier batches, still shifted
        self._batch: list[list[float]] = []  # what `_block_sums` made of each block since
        self._batch_rows = 0

    def add(self, block: Block) -> None:
        if len(self._batch) == BATCH:
            self._total = self._with_batch()
            self._batch = []
            self._batch_rows = 0
        columns = block.features + [block.y]
        try:
            if not self._shifts:
                self._shifts = _choose_shifts(columns, block.weights is not None)
                self._unrounded = [True] * len(block.features)
            self._batch.append(_block_sums(columns, self._shifts, block.weights))
        except OverflowError:
            raise PrecisionError("these numbers are too large or small to sum as floats")
        self._batch_rows += block.count
        self._unrounded = [
            so_far and each.is_unrounded for so_far, each in zip(self._unrounded, columns)
        ]

    def moments(self) -> Moments | None:
        if not self._batch:
            return None
        each_alone: list[tuple[int, ...]] = [(j,) for j in range(len(self._shifts))]
        return self._with_batch().about(each_alone, [-shift for shift in self._shifts])

    def _with_batch(self) -> Moments:
        """Return the running total plus the batch, whose sums become integers here."""
        batch = self._batch
        *sums, log_weight = batch[0] if len(batch) == 1 else map(fsum, zip(*batch))
        column = to_integer_column(sums)
        integers = list(column.values)
        lower = []
        start = 0
        for length in range(1, len(self._shifts) + 2):
            lower.append(integers[start : start + length])
            start += length
        noise = integers[start:]
        logs = int(ldexp(log_weight, LOG_BITS))
        moments = Moments(
            self._batch_rows, mirrored(lower), column.shift, self._unrounded, logs, noise
        )
        return moments if self._total is None else self._total + moments


def _choose_shifts(columns: list[NumberColumn], is_weighted: bool) -> list[float]:
    """Return a value to take from each column: about its mean, or 0 if it is near zero already."""
    # Shifting means copying. Weighting copies the columns anyway, so then it costs nothing.
    most_sds = 2 if is_weighted else max(FAR / len(columns), 2)
    shifts = []
    for column in columns:
        stride = (len(column.cells) // SAMPLE) | 1  # odd, or alternating rows would mislead
        sample = column.cells[::stride]
        mean = sum(sample) / len(sample)
        is_near = abs(mean) * sqrt(len(sample)) <= most_sds * dist(sample, [mean] * len(sample))
        if not (is_near or abs(mean) < LARGEST_EXACT_INT / 2):
            raise OverflowError("so large a shift would hide the rounding of a long int")
        shifts.append(0.0 if is_near else mean)
    return shifts


def _block_sums(
    columns: list[NumberColumn], shifts: list[float], weights: NumberColumn | None
) -> list[float]:
    """Return the lower triangle of a block's sums, each column's noise, and Σ log w.

    They are in one flat list, so that the lists of many blocks can be added place by place.
    """
    if weights is None:
        weight = float(len(columns[0].cells))
        log_weight = 0.0
        least_root = 1.0
        all_sums = _unweighted_sums(columns, shifts)
    else:
        weight = fsum(weights.cells)
        require_range([sqrt(weight)])
        if weight >= LARGEST_EXACT_INT and int in map(type, weights.cells):
            raise OverflowError("an int among the weights may be too long for a float")
        log_weight = fsum(map(log, weights.cells))
        roots = list(map(sqrt, weights.cells))
        least_root = min(roots)
        all_sums = _weighted_sums(columns, shifts, roots)

    triangle = [weight]
    noises = []
    for sums, shift in zip(all_sums, shifts):
        triangle.append(sums.total)
        triangle += sums.products
        square = sums.products[-1]
        eta = 0 if weights is None else WEIGHTING_ROUNDINGS
        if shift:
            eta += 1
        if (
            sqrt(square) / least_root + abs(shift) >= LARGEST_EXACT_INT
        ):  # a cell may be an int that gets rounded
            eta += 2
        noises.append((sqrt(sums.roundings + 1) + (eta + 2) / sqrt(2)) ** 2 * square)
    return [*triangle, *noises, log_weight]


def _unweighted_sums(columns: list[NumberColumn], shifts: list[float]) -> list[ColumnSums]:
    shifted: list[Sequence[float]] = []
    known_totals: list[float | None] = []
    for column, shift in zip(columns, shifts):
        if shift:
            shifted.append([x - shift for x in column.cells])
            known_totals.append(None)
        else:
            shifted.append(column.cells)
            known_totals.append(column.total)
    return products(shifted, known_totals)


def _weighted_sums(
    columns: list[NumberColumn], shifts: list[float], roots: list[float]
) -> list[ColumnSums]:
    """Use Σ w·a·b = Σ (√w·a)(√w·b). A column's total is then its product with √w itself."""
    scaled: list[Sequence[float]] = []
    for column, shift in zip(columns, shifts):
        scaled.append([(x - shift) * root for x, root in zip(column.cells, roots)])
    all_sums = products(scaled, [None] * len(scaled))
    for sums, cells in zip(all_sums, scaled):
        sums.total = weighted_total(cells, roots)
    return all_sums
