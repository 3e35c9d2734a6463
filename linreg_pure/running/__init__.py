"""A fit that follows live data one sample at a time, in floats and in fixed memory.

This file checks the samples, keeps the window, and turns sums into answers. `sums` keeps those
sums. A board is a microcontroller that runs MicroPython.
"""

from __future__ import annotations

import math

from ..errors import InputError, NotEnoughDataError, NotFittedError, OptionError
from ..runtime import EPSILON, INFINITY, MAX_EXPONENT, NAN
from .sums import CompensatedLineSums, CompensatedPlaneSums, LineSums, PlaneSums

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .sums import Features, RunningSums

# The types of number that need no converting.
PLAIN_NUMBERS = (float, int)
# Sequences that are known by their type's name, which spares a board from importing them.
OTHER_SEQUENCES = ("array", "deque", "range")
# The same limit as for other models. A sample's time and the sums' memory grow with its square.
MAX_FEATURES = 500
# A window this long takes 1.6 GB while it is empty, and several times that when it is full.
MAX_WINDOW = 100_000_000
# A larger int raises OverflowError in float arithmetic.
LARGEST_FLOAT = math.ldexp(2 - EPSILON, MAX_EXPONENT - 1)
# Taking samples out of a window leaves their rounding behind (`sums` calls that wear). In steady
# data it grows by one sum of squares with each sample, so new sums begin after this many windows.
WEAR_TO_RENEW = 4
# Wear jumps past this when a spike leaves the window, and the sums are then rebuilt at once.
WEAR_TO_REBUILD = 16
# Fewer residual degrees of freedom than this may be a rounded 0, and show nothing of the noise.
LEAST_DF = 0.01


class RunningRegression:
    """Least squares on the last `window` samples, with weights that shrink by `forget`, or on all.

    >>> model = RunningRegression(window=3)
    >>> for x, y in [(0, 9), (1, 3), (2, 5), (3, 7)]:
    ...     model.add(x, y)
    >>> round(model.coef_[0], 9), round(model.predict_one(10), 9), round(model.x_at(21), 9)
    (2.0, 21.0, 10.0)
    """

    def __init__(self, window: int | None = None, forget: float | None = None) -> None:
        _check_options(window, forget)
        self.window = window
        self.forget = forget
        self.n_samples_ = 0
        self._keep = 1.0 if forget is None else float(forget)  # the factor on older weights
        self._width = 0  # the number of features, which the first sample settles
        self._sums: RunningSums | None = None
        self._fresh: RunningSums | None = None  # sums to take over once they cover the window
        # The window is a ring: each sample overwrites the oldest one, which is at `_next`.
        self._xs: list[Features] = []
        self._ys: list[float] = []
        self._next = 0
        if window is not None:
            self._allocate_window(window)

    def _allocate_window(self, window: int) -> None:
        """Make room for the whole window, or raise OptionError."""
        try:
            self._xs = [0] * window
            self._ys = [0] * window
        except MemoryError:
            self._xs = []  # the message needs some memory too
            raise OptionError(
                f"a window of {window} does not fit in memory; lower it, or use forget"
            )

    def add(self, x: Any, y: float) -> None:
        """Take in a sample, where x is a number or a sequence. A bad sample changes nothing."""
        sums = self._sums
        is_plain_pair = self._width == 1 and type(x) in PLAIN_NUMBERS and type(y) in PLAIN_NUMBERS
        if sums is None or not is_plain_pair:
            features = self._checked_features(x)
            y = _checked_number(y, "y")
            x = features[0] if len(features) == 1 else features
            if sums is None:
                sums = self._first_sums(len(features))

        try:
            sums.add(x, y, self._keep)
        except OverflowError:
            if is_plain_pair:  # its checks were skipped for speed, and may name the trouble
                _checked_number(x, "x")
                _checked_number(y, "y")
            raise InputError(f"the sample {x}, {y} is not finite, or is too large to square")

        if self._sums is None:
            self._sums = sums
            self._width = len(features)
        if self.window is None:
            self.n_samples_ += 1
        else:
            self._slide_window(sums, x, y, self.window)

    def _slide_window(self, sums: RunningSums, x: Features, y: float, window: int) -> None:
        """Store a sample that `sums` has just taken in, and drop the oldest from a full window."""
        slot = self._next
        oldest_x = self._xs[slot]
        oldest_y = self._ys[slot]
        self._xs[slot] = x
        self._ys[slot] = y
        self._next = (slot + 1) % window
        if self.n_samples_ < window:
            self.n_samples_ += 1
            return
        sums.remove(oldest_x, oldest_y)
        if self._fresh is not None or sums.is_worn(WEAR_TO_RENEW * window):
            self._renew(sums, x, y, window)

    def _renew(self, worn: RunningSums, x: Features, y: float, window: int) -> None:
        """Build fresh sums, and put them in place of the worn ones when they cover the window.

        They take in one sample at each call, so that no call is slow, unless the worn sums are too
        far gone to serve until then.
        """
        fresh = self._fresh
        if worn.is_worn(WEAR_TO_REBUILD * window):
            fresh = self._empty_sums(self._width)
            for slot in range(self._next - window, self._next):  # from the oldest to the latest
                fresh.add(self._xs[slot], self._ys[slot], 1.0)
        else:
            if fresh is None:
                fresh = self._empty_sums(self._width)
                self._fresh = fresh
            fresh.add(x, y, 1.0)
        if fresh.weight >= window:
            self._sums = fresh
            self._fresh = None

    def _first_sums(self, width: int) -> RunningSums:
        """Return empty sums for the first sample's `width` features, or raise InputError."""
        try:
            return self._empty_sums(width)
        except MemoryError:
            raise InputError(f"the sums for {width} feature(s) do not fit in memory")

    def _empty_sums(self, width: int) -> RunningSums:
        """Return the kind of sums that suits this model."""
        never_forgets = self.window is None and self._keep == 1
        if width == 1:
            return CompensatedLineSums() if never_forgets else LineSums()
        return CompensatedPlaneSums(width) if never_forgets else PlaneSums(width)

    def _checked_features(self, x: Any) -> list[float]:
        """Return x as a new list of ints and floats, one for each feature."""
        if type(x) is not list and not _is_sequence(x):
            x = [x]
        try:
            count = len(x)
        except OverflowError:  # a range can be too long for `len`
            raise InputError(f"x has more values than the limit of {MAX_FEATURES} features")
        if self._width:
            if count != self._width:
                raise InputError(f"x has {count} value(s), but it needs {self._width}")
        elif count == 0:
            raise InputError("x has 0 value(s), but it needs one or more")
        elif count > MAX_FEATURES:
            raise InputError(f"x has {count} values, and the limit is {MAX_FEATURES} features")
        return [value if type(value) is float else _checked_number(value, "x") for value in x]

    def _fitted_sums(self) -> RunningSums:
        """Return the sums, or raise NotFittedError."""
        if self._sums is None:
            raise _not_fitted()
        return self._sums

    @property
    def coef_(self) -> list[float]:
        """The slopes. While the samples do not decide them, this raises NotEnoughDataError."""
        if self._sums is None:  # not by `_fitted_sums`, since this may be read at every sample
            raise _not_fitted()
        slopes = self._sums.slopes()
        if slopes is None:
            raise NotEnoughDataError("x has not varied enough, or one feature follows from others")
        return slopes

    @property
    def intercept_(self) -> float:
        """The prediction where every feature is 0."""
        return self._predict(self.coef_, [0] * self._width)

    @property
    def residual_sd(self) -> float:
        """The standard deviation of the errors, √(RSS/df), or nan if there are too few samples.

        The residual sum of squares is RSS = Σw·(y - ȳ)² - Σⱼ slopeⱼ·Σw·(xⱼ - x̄ⱼ)(y - ȳ), and the
        degrees of freedom are df = Σw - parameters·Σw²/Σw. For the weights 1, k, k², … of n
        samples, Σw²/Σw = (1 + kⁿ)/(1 + k).
        """
        slopes = self.coef_
        sums = self._fitted_sums()
        keep = self._keep
        parameters = len(slopes) + 1
        df = sums.weight - parameters * (1 + keep**self.n_samples_) / (1 + keep)
        if df <= LEAST_DF:
            return NAN
        products = sums.products_with_y()
        explained = sum([slope * product for slope, product in zip(slopes, products)])
        residual_squares = max(products[-1] - explained, 0)  # rounding can take it below 0
        sd: float = (residual_squares / df) ** 0.5
        return sd

    def predict_one(self, x: Any) -> float:
        """Return the prediction at x, which is ȳ + Σⱼ slopeⱼ·(xⱼ - x̄ⱼ)."""
        slopes = self.coef_
        return self._predict(slopes, self._checked_features(x))

    def _predict(self, slopes: list[float], features: list[float]) -> float:
        """Return the prediction for features that have been checked."""
        sums = self._fitted_sums()
        origin = sums.origin()
        offsets = sums.mean_offsets()
        columns = zip(slopes, features, origin, offsets)
        try:
            rise = sum([slope * (x - start - offset) for slope, x, start, offset in columns])
        except OverflowError:  # two ints can be further apart than any float
            rise = INFINITY
        return _from_origin(origin[-1], offsets[-1] + rise)

    def x_at(self, y: float) -> float:
        """Return the x at which the line reaches y, which is x̄ + (y - ȳ)/slope.

        The result is an int if the samples' x are ints too large for a float to keep their units.
        """
        slopes = self.coef_
        if len(slopes) > 1:
            raise OptionError("x_at needs a model of one feature")
        if slopes[0] == 0:
            raise NotEnoughDataError("the line is flat, so no x stands out for any y")
        sums = self._fitted_sums()
        origin_x, origin_y = sums.origin()
        offset_x, offset_y = sums.mean_offsets()
        try:
            rise = _checked_number(y, "y") - origin_y - offset_y
        except OverflowError:  # two ints can be further apart than any float
            rise = INFINITY
        return _from_origin(origin_x, offset_x + rise / slopes[0])


def _from_origin(origin: float, offset: float) -> float:
    """Return origin + offset. The sum is an int if a float would lose an int origin's units."""
    if offset * 0 != 0:  # only inf and nan do that
        raise InputError("the argument is not finite, or the result is too large for a float")
    if type(origin) is int:
        float_spacing = abs(origin) * EPSILON
        if float_spacing > 0.5:
            return origin + round(offset)
    return origin + offset


def _not_fitted() -> NotFittedError:
    """Return the error for a result that is read before the first sample."""
    return NotFittedError("this model has seen no samples; call add first")


def _check_options(window: int | None, forget: float | None) -> None:
    """Refuse a `window` or a `forget` that is out of range, or the two together."""
    if window is not None:
        if type(window) is not int or window < 2 or forget is not None:
            raise OptionError("window must be a whole number, 2 or more, and excludes forget")
        if window > MAX_WINDOW:
            raise OptionError(
                f"window is over the limit of {MAX_WINDOW:,}; lower it, or use forget"
            )
    if forget is not None:
        if type(forget) not in PLAIN_NUMBERS:
            forget = _checked_number(forget, "forget")
        if not 0 < forget <= 1:
            raise OptionError("forget must be above 0 and at most 1, such as 0.99")


def _is_sequence(x: object) -> bool:
    """Say whether x holds a value for each feature, and is not itself a value."""
    if type(x) in PLAIN_NUMBERS:
        return False
    if isinstance(x, (list, tuple)):
        return True
    is_flat_array = getattr(x, "ndim", 0) == 1  # one of numpy's, or a pandas Series
    return is_flat_array or type(x).__name__ in OTHER_SEQUENCES


def _checked_number(value: object, name: str) -> float:
    """Return the argument called `name` as a float, or as an int within the range of floats.

    A float nan or inf is let through, because the arithmetic will show it.
    """
    if type(value) is float:
        return value
    if type(value) is not int:
        return _converted_number(value, name)
    if abs(value) > LARGEST_FLOAT:
        raise _beyond_floats(name)
    return value


def _converted_number(value: Any, name: str) -> float:
    """Return another kind of number, such as a Decimal, as an int if it is whole or else a float.

    The `data` folder can do this too, but a board would have to load it.
    """
    is_text = isinstance(value, (str, bytes))
    is_time = "time" in type(value).__name__  # numpy's times would turn into ints
    try:
        if not is_text and not is_time and value * 0 == 0:
            rounded = float(value)
            if abs(rounded) == INFINITY:  # as an int, Decimal("1e999999999") would fill the memory
                raise OverflowError
            whole = int(value)
            return whole if value == whole else rounded
    except OverflowError:
        raise _beyond_floats(name)
    except (TypeError, ValueError, ArithmeticError):
        pass
    raise InputError(f"{name} is {value!r}, not a finite number")


def _beyond_floats(name: str) -> InputError:
    """Return the error for a number that no float can hold. It may be too long to print."""
    return InputError(f"{name} is beyond a float's limit of {LARGEST_FLOAT:.1e}; rescale it")
