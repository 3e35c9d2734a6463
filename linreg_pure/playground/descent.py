"""A run of gradient descent on the page's points, as frames for the page to step through."""

from __future__ import annotations

import math

from .. import plot, textbook
from ..matrix import dot
from ..report.equation import equation
from ..text_table import figure
from .questions import MOST_POINTS, Answer, Question

STEPS = 100
# A run is cut short once its cost is this many times that of its start.
RUNAWAY = 1e4
# A run has arrived once it has shed all but this share of its excess cost.
ARRIVED = 1e-8


class Run:
    """The `path` of θ and the `costs` along it, for the feature `z`: x, or x standardised."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.rate = question.number("rate", 1e-30, 1000)
        self.momentum = question.number("momentum", 0, 0.99)
        size = int(question.number("batch_size", 0, MOST_POINTS))
        self.batch_size = size if 0 < size < len(question.x) else None
        self.is_standardised = bool(question.number("standardize", 0, 1))
        self.z = question.x
        self.mean = 0.0
        self.sd = 1.0
        if self.is_standardised:
            rows, [self.mean], [self.sd] = textbook.standardize(question.x)
            self.z = [value for [value] in rows]

        run = textbook.DescentRun(
            self.z, question.y, self.rate, STEPS, None, self.batch_size, self.momentum
        )
        self.path: list[list[float]] = []
        self.costs: list[float] = []
        for theta in run.path():
            self.path.append(theta)
            self.costs.append(run.cost(theta))
            if not self.costs[-1] <= RUNAWAY * self.costs[0]:
                break
        self.least_cost = run.cost(list(textbook.closed_form(self.z, question.y)))

    def curvatures(self) -> tuple[float, float]:
        """Return the greater and the lesser eigenvalue of DᵀD/m, a 2 × 2 matrix."""
        _, [mean], [sd] = textbook.standardize(self.z)
        mean_square = dot(self.z, self.z) / len(self.z)
        greater = (1 + mean_square) / 2 + math.hypot((mean_square - 1) / 2, mean)
        return greater, sd * sd / greater  # since their product is the determinant

    def line_at(self, step: int) -> tuple[float, float]:
        """Return the intercept and the slope after so many steps, in the units of x."""
        level, slope = self.path[step]
        return level - slope * self.mean / self.sd, slope / self.sd

    def code(self) -> str:
        """Return the Python that comes before any `call`."""
        text = f"from linreg_pure import textbook\n\n{self.question.as_code()}"
        return text + ("x, means, sds = textbook.standardize(x)\n" if self.is_standardised else "")

    def call(self, step: int) -> str:
        """Return the Python that takes so many steps."""
        arguments = f"x, y, learning_rate={self.rate!r}, steps={step}"
        if self.momentum:
            arguments += f", momentum={self.momentum!r}"
        if self.batch_size:
            arguments += f", batch_size={self.batch_size}"
        return f"theta, costs = textbook.gradient_descent({arguments})\nprint(theta)\n"


def answer(question: Question) -> Answer:
    """Return the whole run, or a `message` that says why there is none."""
    reason = question.why_no_line()
    if reason:
        return {
            "axes": question.axes(),
            "message": reason + " The points are edited under The line.",
        }
    run = Run(question)
    steps = len(run.path) - 1
    contours = plot.descent(
        run.z, question.y, run.rate, steps, batch_size=run.batch_size, momentum=run.momentum
    )
    cost_curve = plot.cost(run.costs)
    low, high = question.frame[:2]
    ends = [2 * low - high, 2 * high - low]

    def line_of(intercept: float, slope: float) -> list[tuple[float, float]]:
        return [(at, intercept + slope * at) for at in ends]

    frames = []
    for step, (theta, cost) in enumerate(zip(run.path, run.costs)):
        intercept, slope = run.line_at(step)
        measures = [("step", step), ("θ₀", theta[0]), ("θ₁", theta[1]), ("cost J", cost)]
        frames.append(
            {
                "line": line_of(intercept, slope),
                "equation": equation("y", ["", "x"], [figure(intercept), figure(slope)]),
                "measures": [(name, figure(value)) for name, value in measures],
                "call": run.call(step),
            }
        )
    return {
        "axes": question.axes(with_zero=True),  # since the first line is y = 0
        "message": _verdict(run),
        "best": line_of(*textbook.closed_form(question.x, question.y)),
        "frames": frames,
        "contours": {
            "axes": _axes_of(contours),
            "rings": contours.curves,
            "path": [(contours.x.place(a), contours.y.place(b)) for a, b in run.path],
            "labels": contours.labels,
        },
        "costs": {"axes": _axes_of(cost_curve), "path": cost_curve.line},
        "code": run.code(),
    }


def _axes_of(picture: plot.Figure) -> Answer:
    """Return a figure's axes, along which its places run from 0 to 1."""
    axes = {"x": picture.x, "y": picture.y}
    return {
        name: {"start": 0, "end": 1, "ticks": axis.ticks, "label": axis.label}
        for name, axis in axes.items()
    }


def _verdict(run: Run) -> str:
    """Say how the run goes, and why."""
    steep, gentle = run.curvatures()
    limit = 2 * (1 + run.momentum) / steep
    advice = "Lower the rate." if run.is_standardised else "Lower the rate, or standardise x."
    if run.batch_size is None and run.rate >= limit * (1 - 1e-12) and run.costs[0] > run.least_cost:
        outcome = "diverges" if run.rate > limit * (1 + 1e-12) else "never settles"
        return (
            f"This {outcome}. Each step jumps over the valley and lands no lower on the other side."
            f" The steepest curvature is {steep:.3g}, so the rate must be below {limit:.3g}."
            f" {advice}"
        )
    if run.batch_size and len(run.path) <= STEPS:
        return f"This diverges. A batch's own bowl can be steeper than the whole one. {advice}"
    excess = run.costs[0] - run.least_cost
    is_near = [cost - run.least_cost <= ARRIVED * excess for cost in run.costs]
    if run.batch_size and not is_near[-1]:
        return "Each batch pulls toward its own best line, so the path wanders and never settles."
    overshoots = " It overshoots on the way, from side to side." if run.rate * steep > 1.01 else ""
    if is_near[-1]:
        arrival = max([step + 1 for step, near in enumerate(is_near) if not near], default=0)
        return f"This reaches the best line by step {arrival}.{overshoots}"
    if steep > 100 * gentle:
        return (
            f"This crawls. The valley curves {steep / gentle:.2g} times as sharply across as along,"
            " so a rate that is safe for its sides hardly moves along its floor. Standardise x."
        )
    return f"This is stable, but has not arrived after {STEPS} steps.{overshoots}"
