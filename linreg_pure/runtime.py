"""What differs between CPython, PyPy and MicroPython. Other modules use these names and flags."""

from __future__ import annotations

import gc
import math
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from fractions import Fraction
    from typing import Literal, TypeVar

    from .arithmetic import Ratio

    T = TypeVar("T")
    Function = TypeVar("Function", bound=Callable[..., object])
    # For a function that works on any one kind of number, and returns that kind.
    Scalar = TypeVar("Scalar", int, float, Fraction, Ratio)
    # The same for a function that divides, which would turn ints into floats.
    Real = TypeVar("Real", float, Fraction, Ratio)

FULL_PYTHON = sys.implementation.name != "micropython"
HAS_JIT = sys.implementation.name == "pypy"


def epsilon(one: Real) -> Real:
    """Return the gap between 1 and the next number of its kind, or 0 if that kind never rounds.

    4/3 has no finite binary or decimal form, so 3·(4/3 - 1) misses 1 by just that gap.
    """
    third = one * 4 / 3 - one
    return abs(third * 3 - one)


# These are found at run time, because most microcontrollers have 32-bit floats.
EPSILON = epsilon(1.0)
# The binary digits in a float: 53 or 24.
FLOAT_BITS = 2 - math.frexp(EPSILON)[1]
# Every float is below 2 to this power.
MAX_EXPONENT = 1024 if FLOAT_BITS > 24 else 128
INFINITY = float("inf")
NAN = float("nan")

# Rows handled at a time: enough to spread the overhead, few enough for the cache or a tiny heap.
BLOCK_ROWS = 1024 if FULL_PYTHON else 16

if FULL_PYTHON:
    from _thread import RLock as RLock
    from operator import mul as mul

    bit_length = int.bit_length
    distance = math.dist
    hypot = math.hypot
    truncate: Callable[[float], int] = math.trunc  # the same as int(), in half the time

    class BaseWarning(UserWarning):
        """The base of this package's warning."""

    def warn(warning: BaseWarning) -> None:
        """Issue a warning, blaming the first caller outside this package."""
        import warnings

        package = __name__.rpartition(".")[0] + "."
        frame = sys._getframe()
        level = 1
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(package):
            frame = frame.f_back
            level += 1
        warnings.warn(warning, stacklevel=level)

elif not TYPE_CHECKING:  # the same names, for MicroPython
    BaseWarning = Exception
    truncate = int

    class RLock:
        """A lock that does nothing. Threads on a board must not share a model."""

        def __enter__(self):
            pass

        def __exit__(self, *error):
            pass

    def mul(a, b):
        return a * b

    def bit_length(n):
        """Count the binary digits by way of the hexadecimal ones, whose text is shorter."""
        if n == 0:
            return 0
        lower_bits = 4 * (len(hex(abs(n))) - len("0x") - 1)
        first_digit = abs(n) >> lower_bits
        return lower_bits + len(bin(first_digit)) - len("0b")

    def distance(a, b):
        gaps = [abs(x - y) for x, y in zip(a, b)]
        largest = max(gaps)  # dividing by it keeps the squares from overflowing
        if largest == 0:
            return largest
        return largest * math.sqrt(sum((gap / largest) ** 2 for gap in gaps))

    def hypot(a, b):
        return distance([a, b], [0, 0])

    def warn(warning):
        print("Warning:", warning, file=sys.stderr)


DOT_CHECKS_LENGTHS = hasattr(math, "sumprod")

if TYPE_CHECKING:

    def dot(a: Sequence[Scalar], b: Sequence[Scalar]) -> Scalar:
        """Return Σ aᵢ·bᵢ, in whichever of the ways below is quickest on this Python."""

elif hasattr(math, "sumprod"):
    dot = math.sumprod

elif HAS_JIT:

    def dot(a, b):  # a JIT can compile a loop, but not `sum`
        total = a[0] * b[0] if a else 0
        for i in range(1, len(a)):
            total += a[i] * b[i]
        return total

else:

    def dot(a, b):
        return sum(map(mul, a, b))


def unzip(rows: Sequence[Sequence[T]]) -> list[Sequence[T]]:
    """Return the columns of these rows, or raise ValueError if the rows differ in length."""
    if len(rows[0]) == 1:  # the commonest case, in a third of the time
        return [[cell for (cell,) in rows]]
    if sys.version_info >= (3, 10) and not HAS_JIT:
        return list(zip(*rows, strict=True))
    if len(set(map(len, rows))) > 1:
        raise ValueError("ragged rows")
    if HAS_JIT:  # five times as fast there, and its lists of floats hold them unboxed
        return [[row[j] for row in rows] for j in range(len(rows[0]))]
    return list(zip(*rows))


def composed(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    """Return a text with each accented letter as one character. A board leaves it as it is."""
    if not FULL_PYTHON or text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize(form, text)


def keeps_order(mapping: object) -> bool:
    """Say whether a mapping's keys come in the order that they were given in."""
    return FULL_PYTHON or type(mapping) is not dict


def also_attribute_error(error: type[T]) -> type[T]:
    """Make an exception class an AttributeError too, so that `hasattr` answers False on it.

    MicroPython allows an exception only one base, so there the class stays as it is.
    """
    if not FULL_PYTHON:
        return error
    members = {"__module__": error.__module__, "__doc__": error.__doc__}
    return type(error.__name__, (error, AttributeError), members)


def loads_modules(function: Function) -> Function:
    """Mark a function whose first call imports modules, during which a board must collect often.

    A board otherwise collects garbage only when its heap is full, so the modules end up strewn all
    over it. An import then fails for want of a few kilobytes in one piece, with half the heap free.
    Where there is no `gc.threshold`, as on full Python, the function is left as it is.
    """
    threshold = getattr(gc, "threshold", None)
    if threshold is None:
        return function
    is_first_call = True

    def wrapper(*arguments: object, **keywords: object) -> object:
        nonlocal is_first_call
        if not is_first_call:
            return function(*arguments, **keywords)
        is_first_call = False
        gc.collect()
        usual = threshold()
        threshold(gc.mem_free() // 32)  # type: ignore[attr-defined]
        try:
            return function(*arguments, **keywords)
        finally:
            threshold(usual)

    return wrapper  # type: ignore[return-value]


def require_full_python(feature: str) -> None:
    """Refuse a feature that needs modules which MicroPython lacks."""
    if not FULL_PYTHON:
        raise ImportError(feature + " needs full Python (CPython, PyPy or Pyodide)")
