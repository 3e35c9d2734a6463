"""From the rows of a table to the `Fit` of a formula."""

from __future__ import annotations

from ..data.features import Block
from ..data.samples import Source
from ..design.coding import Coded, require_few
from ..design.encoding import Encoding
from ..design.formula import Formula
from ..design.tables import Table, warn_of_gaps
from ..errors import OptionError
from ..moments.exact import exact_moments
from ..moments.groups import Groups, group_sums, needs
from ..moments.selection import selected
from ..runtime import FULL_PYTHON
from . import Fit
from .options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ..moments import Moments

# Each group costs a little in every batch of rows, so a batch is this many blocks.
BATCH = 4 if FULL_PYTHON else 1
# With more columns than this, floats save less in summing than they lose in solving.
FLOAT_COLUMNS = 80


def fit_formula(X: Any, y: Any, weights: Any, options: Options) -> Fit:
    """Return the solved fit."""
    from .precision import SMALL_ROWS, fit_rows

    data = FormulaRows(X, y, weights, options)
    is_long = data.rows is None or data.rows > SMALL_ROWS
    return fit_rows(data.summed, options, data.rereadable and is_long)


def from_sums(
    encoding: Encoding, plain: Moments, groups: Groups, options: Options, weights: str | None
) -> Fit:
    """Return the unsolved fit for these sums."""
    levels = [groups.levels(c) for c in range(len(encoding.categories))]
    require_few(encoding, list(map(len, levels)))
    for c in range(len(levels)):  # 1 and 1.0 are one level, with one name
        if any(type(level) is float for level in levels[c]):
            levels[c] = {float(x) if float(x) == x else x for x in levels[c]}
    if not encoding.formula.intercept:
        options = options.but()
        options.fit_intercept = False
    if not (encoding.formula.terms or options.fit_intercept):
        raise OptionError("the formula has no terms, and fit_intercept is False")
    design = Coded(encoding, levels, options.fit_intercept)
    design.sums, design.weights = (plain, groups), weights
    return Fit(design, selected(design, plain, groups), options)


def joined(a: Any, b: Any, options: Options) -> Fit:
    """Return the fit for the rows of two designs together."""
    groups = a.sums[1].copy()
    groups.add(b.sums[1])
    encoding, weights = a.encoding.shared_with(b.encoding), a.weights
    weights = weights if weights == b.weights else None
    return from_sums(encoding, a.sums[0] + b.sums[0], groups, options, weights)


class FormulaRows:
    """Rows in memory or in a file, to be summed for a formula as any `earlier` design's were."""

    def __init__(self, X: Any, y: Any, weights: Any, options: Options, earlier: Any = None):
        self._options, self._file = options, X if isinstance(X, Source) else None
        self._table = None if self._file else Table(X, y, weights, options.exact)
        self._weights = X.weights if self._file else weights if isinstance(weights, str) else None
        self._earlier: Encoding | None = earlier and earlier.encoding
        self.rows = self._table.rows if self._table else None
        self.rereadable = X.rereadable if self._file else True
        self._has_warned = False

    def summed(self, kernel: Any = None) -> Fit | None:
        """Return the unsolved fit, or None if there are no rows or a float `kernel` fails."""
        batches, groups = self._batches(), Groups({})
        first = next(batches, None)
        if first is None or kernel and not first[0].plain.is_linear:
            return None
        encoding = first[0]
        columns = require_few(encoding, [len(set(each)) for each in first[2]])
        if kernel and columns > FLOAT_COLUMNS:
            return None
        needed = needs(encoding.parts, len(encoding.numerics))

        def blocks() -> Iterator[Block]:
            batch: Any = first
            while batch:
                _, block, levels = batch
                groups.add(group_sums(block, levels, needed))
                require_few(encoding, [len(groups.levels(c)) for c in range(len(levels))])
                yield block
                batch = next(batches, None)

        plain = kernel(blocks()) if kernel else exact_moments(blocks(), encoding.plain)
        return from_sums(encoding, plain, groups, self._options, self._weights) if plain else None

    def _tables(self) -> Iterator[Table]:
        if self._table:
            yield self._table
        for part in self._file.parts() if self._file else ():
            yield Table(part.X, part.y, part.weights, self._options.exact)

    def _batches(self) -> Iterator[tuple[Encoding, Block, Any]]:
        options, encoding = self._options, None
        formula = self._earlier.formula if self._earlier else None
        kinds = dict(self._earlier.kinds) if self._earlier else {}
        for table in self._tables():
            if not table.rows:
                continue
            formula = formula or Formula(options.formula, table.names, table.all_names.count)
            table.units = kinds
            for rows, y, weights in table.blocks(formula, BATCH):
                if encoding is None:
                    kinds.update({n: kinds.get(n) or rows.kind(n) for n in formula.columns})
                    encoding = Encoding(formula, kinds, table.orders)
                checked, levels = encoding.read(rows)
                yield encoding, Block(checked + [y], weights), levels
            if not self._has_warned:
                self._has_warned = True
                warn_of_gaps(table.gaps)
