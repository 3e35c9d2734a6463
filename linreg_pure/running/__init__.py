"""A fit that follows live data one sample at a time, in floats and in fixed memory."""

from __future__ import annotations

from ..errors import InputError, NotEnoughDataError, NotFittedError, OptionError
from ..runtime import EPSILON, NAN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PLAIN = (float, int)
# Taking samples out of a window leaves their rounding behind. The sums are replaced once that is
# as much as this many windows' worth of additions would leave.
WEAR = 4


class RunningRegression:
    """Least squares on the last `window` samples, with weights that shrink by `forget`, or on all.

    >>> model = RunningRegression(window=3)
    >>> for x, y in [(0, 9), (1, 3), (2, 5), (3, 7)]:
    ...     model.add(x, y)
    >>> round(model.coef_[0], 9), round(model.predict_one(10), 9), round(model.x_at(21), 9)
    (2.0, 21.0, 10.0)
    """

    def __init__(self, window: int | None = None, forget: float | None = None) -> None:
        if window is not None and (type(window) is not int or window < 2 or forget is not None):
            raise OptionError("window must be a whole number, 2 or more, and excludes forget")
        if forget is not None and not 0 < _number(forget, "forget") <= 1:
            raise OptionError("forget must be above 0 and at most 1, such as 0.99")
        self.window, self.forget, self.n_samples_ = window, forget, 0
        self._keep = float(forget or 1)
        self._sums: Any = None
        self._fresh: Any = None  # sums begun afresh, to take over once they cover the window
        self._width = self._next = 0
        self._is_line = False
        self._xs: list[Any] = [0] * (window or 0)
        self._ys: list[Any] = [0] * (window or 0)

    def add(self, x: Any, y: float) -> None:
        """Take in a sample, where x is a number or a sequence. A bad one changes nothing."""
        sums, window = self._sums, self.window
        if not (self._is_line and type(x) in PLAIN and type(y) in PLAIN):
            x, y = self._point(x), _number(y, "y")
            sums = sums or self._new(len(x))
            x = x[0] if sums.is_line else x
        try:
            sums.add(x, y, self._keep)
        except OverflowError:
            raise InputError(f"the sample {x}, {y} is not finite, or is too large to square")
        if not self.n_samples_:
            self._sums, self._is_line, self._width = sums, sums.is_line, sums.width
        if window is None:
            self.n_samples_ += 1
            return
        i = self._next
        old_x, old_y, self._xs[i], self._ys[i] = self._xs[i], self._ys[i], x, y
        self._next = (i + 1) % window
        if self.n_samples_ < window:
            self.n_samples_ += 1
        elif sums.remove(old_x, old_y, WEAR * window) or self._fresh:
            self._renew(x, y, window)

    def _renew(self, x: Any, y: float, window: int) -> None:
        """Replace worn sums: a sample at a time, or at once if a spike has just left them."""
        if self._sums.is_worn(4 * WEAR * window):
            fresh = self._new(self._width)
            for i in range(self._next - window, self._next):
                fresh.add(self._xs[i], self._ys[i], 1.0)
        else:
            fresh = self._fresh = self._fresh or self._new(self._width)
            fresh.add(x, y, 1.0)
        if fresh.weight >= window:
            self._sums, self._fresh = fresh, None

    def _new(self, width: int) -> Any:
        lasts = not self.window and self._keep == 1
        if width == 1:
            from .line import LastingLine, Line

            return LastingLine() if lasts else Line()
        from .plane import Lasting, Plane

        return Lasting(width) if lasts else Plane(width)

    def _point(self, x: Any) -> list[Any]:
        if type(x) not in (list, tuple):
            is_row = getattr(x, "ndim", 0) == 1 or type(x).__name__ in ("array", "deque", "range")
            x = list(x) if is_row or isinstance(x, (list, tuple)) else [x]
        if len(x) != (self._width or len(x) or 1):
            wanted = self._width or "one or more"
            raise InputError(f"x has {len(x)} value(s), but it needs {wanted}")
        return [v if type(v) in PLAIN else _number(v, "x") for v in x]

    @property
    def coef_(self) -> list[float]:
        """The slopes. While the samples do not decide them, this raises NotEnoughDataError."""
        if not self._sums:
            raise NotFittedError("this model has seen no samples; call add first")
        slopes: list[float] | None = self._sums.slopes()
        if slopes is None:
            raise NotEnoughDataError("x has not varied enough, or one feature follows from others")
        return slopes

    @property
    def intercept_(self) -> float:
        """The prediction where every feature is 0."""
        return self.predict_one([0] * len(self.coef_))

    @property
    def residual_sd(self) -> float:
        """The sd of the errors, or nan if there are too few samples to show it."""
        slopes, (_, _, last) = self.coef_, self._sums.state()
        weight, keep = self._sums.weight, self._keep
        # Fitting uses up one degree of freedom for each parameter, times Σw²/Σw.
        df = weight - (len(slopes) + 1) * (1 + keep**self.n_samples_) / (1 + keep)
        squares = last[-1] - sum([b * product for b, product in zip(slopes, last)])
        return float(max(squares, 0) / df) ** 0.5 if df > 0.01 else NAN

    def predict_one(self, x: Any) -> float:
        """Return the prediction at x."""
        slopes, (origin, mean, _) = self.coef_, self._sums.state()
        parts = zip(slopes, self._point(x), origin, mean)
        return _beyond(origin[-1], mean[-1] + sum([b * (v - at - m) for b, v, at, m in parts]))

    def x_at(self, y: float) -> float:
        """Return the x at which the line reaches y; an int, where a float would be too coarse."""
        slopes, (origin, mean, _) = self.coef_, self._sums.state()
        if len(slopes) > 1:
            raise OptionError("x_at needs a model of one feature")
        if not slopes[0]:
            raise NotEnoughDataError("the line is flat, so no x stands out for any y")
        return _beyond(origin[0], mean[0] + (_number(y, "y") - origin[1] - mean[1]) / slopes[0])


def _beyond(origin: float, offset: float) -> float:
    if offset * 0 != 0:
        raise InputError("the argument is not finite, or the result is too large for a float")
    is_long = type(origin) is int and abs(origin) * EPSILON > 0.5  # a float would lose its units
    return origin + (round(offset) if is_long else offset)


def _number(value: Any, name: str) -> float:
    """Return an int or a float. This spares a board from loading `data`."""
    if type(value) in PLAIN:
        return value  # type: ignore[no-any-return]
    try:
        is_other = isinstance(value, (str, bytes)) or "time" in type(value).__name__
        if not is_other and value * 0 == 0:
            return int(value) if value == int(value) else float(value)
    except (TypeError, ValueError, ArithmeticError):
        pass
    raise InputError(f"{name} is {value!r}, not a finite number")
