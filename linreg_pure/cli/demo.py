"""`demo`: three solvers, one answer."""

from __future__ import annotations

from argparse import Namespace

from .. import plot
from ..metrics import rmse
from ..model import LinearRegression
from ..playground.samples import BRAIN_WEIGHT, HEAD_SIZE
from ..report.equation import equation
from ..text_table import aligned


def run(args: Namespace) -> None:
    """Print each solver's line and how well it fits, and then the picture."""
    X = {"head size (cm^3)": HEAD_SIZE}
    y = BRAIN_WEIGHT
    table = [["solver", "line", "RMSE", "R^2"]]
    for solver in ("closed_form", "normal_equation", "gradient_descent"):
        model = LinearRegression(solver).fit(X, y)
        line = equation("y", ["", "x"], [f"{b:.10g}" for b in (model.intercept_, *model.coef_)])
        table.append([solver, line, f"{rmse(y, model.predict(X)):.4f}", f"{model.score(X, y):.4f}"])
    figure = plot.fit(model, X, y, target="brain weight (g)")
    if args.plot not in (None, "-"):
        figure.save(args.plot)
    print("Brain weight (y) on head size (x): ten rows from Gladstone (1905)\n")
    print("\n".join(aligned(table)), figure, sep="\n\n")
