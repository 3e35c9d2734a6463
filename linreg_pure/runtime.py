"""What differs between CPython, PyPy and MicroPython. Other modules use these names and flags."""

from __future__ import annotations

import math
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from fractions import Fraction
    from typing import Any, TypeVar

    from .arithmetic.ratio import Ratio

    T = TypeVar("T")
    # For a function that works on any one kind of number, and returns that kind.
    Scalar = TypeVar("Scalar", int, float, Fraction, Ratio)
    # The same for a function that divides, which would turn ints into floats.
    Real = TypeVar("Real", float, Fraction, Ratio)

    # A float, an int, a Fraction, a Ratio: anything with + - * /.
    Number = Any
    Column = Sequence[Number]
    Rows = list[list[Number]]

FULL_PYTHON = sys.implementation.name != "micropython"
HAS_JIT = sys.implementation.name == "pypy"


def epsilon(one: Number) -> Number:
    """Return the gap between 1 and the next number of its kind, or 0 if that kind never rounds.

    4/3 has no finite binary or decimal form, so 3·(4/3 - 1) misses 1 by just that gap.
    """
    return abs(3 * (4 * one / 3 - one) - one)


# Found at run time, because most microcontrollers have 32-bit floats.
EPSILON: float = epsilon(1.0)
FLOAT_BITS = 2 - math.frexp(EPSILON)[1]
MAX_EXPONENT = 1024 if FLOAT_BITS > 24 else 128
INFINITY = float("inf")
NAN = float("nan")

# Rows handled at a time: enough to spread the overhead, few enough for the cache or a tiny heap.
BLOCK_ROWS = 1024 if FULL_PYTHON else 16

if FULL_PYTHON:
    from operator import mul as mul

    bit_length = int.bit_length
    distance, hypot = math.dist, math.hypot
    truncate: Callable[[Number], int] = math.trunc  # the same as int(), in half the time

    class BaseWarning(UserWarning):
        """The base of this package's warning."""

    def warn(warning: BaseWarning) -> None:
        """Issue a warning, blaming the first caller outside this package."""
        import warnings

        frame, level = sys._getframe(), 1
        package = __name__.rpartition(".")[0] + "."
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(package):
            frame, level = frame.f_back, level + 1
        warnings.warn(warning, stacklevel=level)

elif not TYPE_CHECKING:
    BaseWarning, truncate = Exception, int

    def mul(a, b):
        return a * b

    def bit_length(n):
        below = 4 * (len(hex(abs(n))) - 3)  # the bits below the first hexadecimal digit
        return below + len(bin(abs(n) >> below)) - 2 if n else 0

    def distance(a, b):
        gaps = [abs(x - y) for x, y in zip(a, b)]
        largest = max(gaps)  # dividing by it keeps the squares from overflowing
        return largest and largest * math.sqrt(sum((gap / largest) ** 2 for gap in gaps))

    def hypot(a, b):
        return distance([a, b], [0, 0])

    def warn(warning):
        print("Warning:", warning, file=sys.stderr)


def _dot(a: Column, b: Column) -> Number:
    """Return Σ aᵢ·bᵢ."""
    return sum(map(mul, a, b))


def _dot_by_loop(a: Column, b: Column) -> Number:
    """Return the same by a loop, which a JIT can compile as it cannot `sum`."""
    total = a[0] * b[0] if a else 0
    for i in range(1, len(a)):
        total += a[i] * b[i]
    return total


DOT_CHECKS_LENGTHS = hasattr(math, "sumprod")
dot: Callable[[Column, Column], Number] = getattr(
    math, "sumprod", _dot_by_loop if HAS_JIT else _dot
)


def unzip(rows: Sequence[Column]) -> list[Column]:
    """Return the columns of rows from outside, or raise ValueError if they are ragged."""
    if len(rows[0]) == 1:  # the commonest case, in a third of the time
        return [[cell for (cell,) in rows]]
    if sys.version_info >= (3, 10) and not HAS_JIT:
        return list(zip(*rows, strict=True))
    if len(set(map(len, rows))) > 1:
        raise ValueError("ragged rows")
    if HAS_JIT:  # five times as fast there, and its lists of floats hold them unboxed
        return [[row[j] for row in rows] for j in range(len(rows[0]))]
    return list(zip(*rows))


def keeps_order(table: object) -> bool:
    """Say whether a table's keys come in the order that they were given in."""
    return FULL_PYTHON or type(table) is not dict


def also_attribute_error(error: T) -> T:
    """Make `hasattr` take this error as a no. MicroPython allows an exception only one base."""
    base: Any = error
    if FULL_PYTHON:
        members = {"__module__": base.__module__, "__doc__": base.__doc__}
        error = type(base.__name__, (base, AttributeError), members)  # type: ignore[assignment]
    return error


class TidyHeap:
    """A context for a `job` that loads modules the first time, when a board must collect often.

    It otherwise collects only when the heap is full, so what stays ends up strewn all over it.
    An import then fails for want of a few kilobytes in one piece, with half the heap free.
    The folder that is `spent` is unloaded first, and will be loaded again if it is wanted.
    """

    _done: set[str] = set()

    def __init__(self, job: str, spent: str = "") -> None:
        self._job, self._spent = job, spent

    def __enter__(self) -> None:
        if FULL_PYTHON:
            return
        package, gc = __name__.rpartition(".")[0], __import__("gc")
        for name in list(sys.modules) if self._spent else ():
            if name.startswith(package + "." + self._spent):
                del sys.modules[name]
                setattr(sys.modules[package], self._spent, None)
                self._done.clear()
        gc.collect()
        self._usual = gc.threshold()
        if self._job not in self._done:
            self._done.add(self._job)
            gc.threshold(gc.mem_free() // 16)  # a share, so that a large heap is seldom swept

    def __exit__(self, *error: object) -> None:
        if not FULL_PYTHON:
            __import__("gc").threshold(self._usual)


def require_full_python(feature: str) -> None:
    """Refuse a feature that needs modules which MicroPython lacks."""
    if not FULL_PYTHON:
        raise ImportError(feature + " needs full Python (CPython, PyPy or Pyodide)")
