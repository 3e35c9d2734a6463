"""What differs between runtimes, found by asking each what it has, and never what it is called.

Full Python is CPython, PyPy or Pyodide. A board is a microcontroller that runs MicroPython or
CircuitPython.
"""

from __future__ import annotations

import gc
import math
import sys

from .errors import DataWarning, OptionError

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

FULL_PYTHON = hasattr(math, "fsum") and hasattr(float, "as_integer_ratio")
HAS_JIT = "__pypy__" in getattr(sys, "builtin_module_names", ())


def _float_bits() -> int:
    """Count a float's binary digits: 1 + 2^-k is a float for every k below that count."""
    bits = 1
    while 1 + math.ldexp(1.0, -bits) > 1:
        bits += 1
    return bits


# 53 on full Python. Most boards have 32-bit floats, with 24; some have 30-bit ones, with 22.
FLOAT_BITS = _float_bits()
# The gap between 1 and the next float.
EPSILON = math.ldexp(1.0, 1 - FLOAT_BITS)
# Every float is below 2 to this power.
MAX_EXPONENT = 1024 if FLOAT_BITS > 24 else 128
INFINITY = float("inf")
NAN = float("nan")

# Rows handled at a time: enough to spread the overhead, few enough for the cache or a tiny heap.
BLOCK_ROWS = 1024 if FULL_PYTHON else 16

NEEDS_FULL_PYTHON = " needs full Python (CPython, PyPy or Pyodide)"

if FULL_PYTHON:
    from _thread import RLock as RLock
    from operator import mul as mul

    bit_length = int.bit_length
    distance = math.dist
    hypot = math.hypot
    truncate: Callable[[float], int] = math.trunc  # the same as int(), in half the time

    def warn(warning: DataWarning) -> None:
        """Issue a warning, blaming the first caller outside this package."""
        import warnings

        package = __name__.rpartition(".")[0] + "."
        frame = sys._getframe()
        level = 1
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(package):
            frame = frame.f_back
            level += 1
        warnings.warn(warning, stacklevel=level)

elif not TYPE_CHECKING:  # the same names, for a board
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


# `quick_dot` is this Python's quickest form of `matrix.dot`, if it has a quicker one. Only the
# built-in one checks that the lengths are equal.
DOT_CHECKS_LENGTHS = hasattr(math, "sumprod")
quick_dot = getattr(math, "sumprod", None)

if HAS_JIT and not DOT_CHECKS_LENGTHS and not TYPE_CHECKING:

    def quick_dot(a, b):  # a JIT can compile a loop, but not `sum`
        total = a[0] * b[0] if a else 0
        for i in range(1, len(a)):
            total += a[i] * b[i]
        return total

elif FULL_PYTHON and not DOT_CHECKS_LENGTHS and not TYPE_CHECKING:

    def quick_dot(a, b):
        return sum(map(mul, a, b))


def unzip(rows: Sequence[Sequence[T]]) -> list[Sequence[T]]:
    """Return the columns of these rows, or raise ValueError if the rows differ in length."""
    if len(rows[0]) == 1:  # the commonest case, in a third of the time
        return [[cell for (cell,) in rows]]
    if FULL_PYTHON and sys.version_info >= (3, 10) and not HAS_JIT:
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


def entry_point(function: Function) -> Function:
    """Mark a public function, whose first call imports modules. Full Python leaves it as it is.

    A board collects garbage only when its heap is full, so the modules would end up strewn all over
    it, and an import would fail with half the heap free. So the first call collects often, if there
    is a `gc.threshold`. A stack that runs out, or a file that is not installed, gets a clear error.
    """
    if FULL_PYTHON:
        return function
    threshold = getattr(gc, "threshold", None)

    def wrapper(*arguments: object, **keywords: object) -> object:
        nonlocal threshold
        lowered, threshold = threshold, None  # so that it is lowered only once
        if lowered:
            gc.collect()
            usual = lowered()
            lowered(gc.mem_free() // 32)  # type: ignore[attr-defined]
        try:
            return function(*arguments, **keywords)
        except RuntimeError as error:
            if type(error) is not RuntimeError:
                raise
            raise OptionError(
                f"this board's stack ran out ({error}). Use less nesting in any formula or weights,"
                + " or make this call from fewer functions deep"
            )
        except ImportError as error:
            if NEEDS_FULL_PYTHON in str(error):
                raise
            raise ImportError(f"this needs a fuller install of linreg_pure than this one ({error})")
        finally:
            if lowered:
                lowered(usual)

    return wrapper  # type: ignore[return-value]


def require_full_python(feature: str) -> None:
    """Refuse a feature that needs modules which a board lacks."""
    if not FULL_PYTHON:
        raise ImportError(feature + NEEDS_FULL_PYTHON)
