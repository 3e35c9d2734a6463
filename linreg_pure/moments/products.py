"""The inner loops of the float kernel: every product Σ w·a·b among one block's shifted columns.

Both return the same thing. For each column there is a list of its total, its products with the
earlier columns, and its own square. With those comes each column's mismatch: the square of how many
times longer or shorter it is than the typical column, or 0 where lengths do not matter. They
raise OverflowError on numbers too extreme for floats.
"""

from math import dist, frexp, ldexp, sqrt
from operator import mul

from ..runtime import SUM_IS_ACCURATE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.features import Block
    from ..runtime import Column

    Products = tuple[list[list[float]], list[float]]

# Lengths outside this range might overflow or underflow when squared and summed.
SHORTEST, LONGEST = 1e-100, 1e100


def by_distance(
    block: "Block", centre: "list[float]", roots: "Column | None", weight: float, alike: float
) -> "Products":
    """Use `math.dist`, which is the standard library's quickest loop over two columns:

        a·b = (‖a‖² + ‖b‖² - ‖a - b‖²) / 2.

    That is accurate only for columns of like length. Those within a ratio of `alike` are left as
    they are, and the others are scaled to match by a power of two.
    """
    n = len(block.columns[0])
    zeros, columns = (0.0,) * n, [tuple(column) for column in block.columns]
    # `dist` can take the centre away as it goes, so a length needs no copy of the column.
    if roots is None:
        lengths = [dist(a, (c,) * n if c else zeros) for a, c in zip(columns, centre)]
    else:
        columns = [_weighted(a, c, roots) for a, c in zip(columns, centre)]
        lengths, centre = [dist(a, zeros) for a in columns], [0.0] * len(centre)
    _require_range([sqrt(weight), *lengths])
    low, high = _commonest([size for size, c in zip(lengths, centre) if size and not c], alike)
    middle = sqrt(low * high)

    # A column's total is its product with the constant column, which is scaled like the rest.
    unit = _scale(middle, sqrt(weight))
    constant = (unit,) * n if roots is None else tuple([r * unit for r in roots])
    constant_square = weight * unit * unit
    done: list[tuple[Column, float, float]] = []  # each scaled column, its square, and 1/scale
    lower = []
    for a, c, length, total in zip(columns, centre, lengths, block.totals):
        scale = 1.0
        if c or length and not low <= length <= high:
            scale = _scale(middle, length)
            a = tuple([(x - c) * scale for x in a] if c else [x * scale for x in a])
        # `half` is the identity's ½ with this column's scale undone.
        aa, half = (length * scale) ** 2, 0.5 / scale if length else 0.0
        if c or roots or not SUM_IS_ACCURATE:  # otherwise the sum that checked the cells will do
            total = (aa + constant_square - dist(a, constant) ** 2) * half / unit
        products = [(aa + bb - dist(a, b) ** 2) * half * undo for b, bb, undo in done]
        lower.append([total, *products, length * length])
        done.append((a, aa, 2 * half))
    return lower, [max(aa / (low * high), low * high / aa) if aa else 1.0 for _, aa, _ in done]


def _weighted(column: "Column", c: float, roots: "Column") -> "tuple[float, ...]":
    return tuple([(x - c) * r for x, r in zip(column, roots)] if c else map(mul, column, roots))


def _commonest(lengths: "list[float]", alike: float) -> "tuple[float, float]":
    """Return the least and greatest of the largest group of lengths that are alike."""
    lengths, best = sorted(lengths), [1.0]
    for i, low in enumerate(lengths):
        group = [length for length in lengths[i:] if length <= alike * low]
        if not i or len(group) > len(best):
            best = group
    return best[0], best[-1]


def _scale(target: float, length: float) -> float:
    """Return the power of two that brings `length` nearest to `target`."""
    return ldexp(0.5, frexp(sqrt(2) * target / length)[1]) if length else 1.0


def by_loop(block: "Block", centre: "list[float]", roots: "Column | None") -> "Products":
    """Use a plain loop, which a JIT runs faster than it can call `dist`."""
    constant = list(roots) if roots else [1.0] * len(block.columns[0])
    columns = [constant]
    for column, c in zip(block.columns, centre):
        columns.append([(column[i] - c) * constant[i] for i in range(len(constant))])
    lower = [[_compensated_dot(a, b) for b in columns[: i + 1]] for i, a in enumerate(columns)]
    # A square that has underflowed to zero must not pass for a column of zeros.
    _require_range([sqrt(row[-1]) or any(a) * SHORTEST for row, a in zip(lower, columns)])
    return lower[1:], [0.0] * len(centre)


def _compensated_dot(a: "list[float]", b: "list[float]") -> float:
    """Return Σ aᵢ·bᵢ by Kahan's summation, which carries each addition's rounding into the next."""
    total = lost = 0.0
    for i in range(len(a)):
        term = a[i] * b[i] - lost
        new = total + term
        lost, total = (new - total) - term, new
    return total


def _require_range(lengths: "list[float]") -> None:
    for length in lengths:
        if length and not SHORTEST < length < LONGEST:
            raise OverflowError
