"""A fit as one HTML file to hand to a colleague. It has no script, and fetches nothing."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from .. import plot
from ..errors import DataWarning, NotEnoughDataError
from ..inference.covariance import Covariance
from ..inference.diagnostics import Diagnostics
from ..inference.layout import Printable
from ..inference.markup import as_html, escaped
from ..model import LinearRegression
from ..plot.checks import influence_of, qq_of
from .equation import usable_equation

META = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 62em;
       margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em } h2 { font-size: 1.15em; margin-top: 1.8em; break-after: avoid }
.equation { font-family: ui-monospace, monospace; background: #f4f4f4; padding: .7em 1em }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .7em; text-align: right; white-space: nowrap; border-bottom: 1px solid #ddd }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
.plots { display: grid; gap: 1em;
         grid-template-columns: repeat(auto-fit, minmax(min(24em, 100%), 1fr)) }
svg { width: 100%; max-width: 640px; height: auto } svg, tr { break-inside: avoid }
@media print { body { font-size: 11px; margin: 0 } .table { overflow: visible }
               td:first-child { white-space: normal } }
"""


def html_report(model: LinearRegression, X: Any, y: Any = None, sample_weight: Any = None) -> str:
    """Return a page with the equation, the summary, the findings and the plots."""
    left = model.learned().design.response
    target = left.label() if left else str(getattr(y, "name", "") or "y")
    X, y, weights = (list(v) if isinstance(v, Iterator) else v for v in (X, y, sample_weight))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DataWarning)
        can_check = not model.learned().derived(Covariance).obstacle
        checks = model.diagnose(X, y, weights) if can_check else None
        figures = [
            plot.fit(model, X, y, target=target),
            plot.residuals(model, X, y, weights, target=target),
        ]
    left_out = [str(each.message) for each in caught if each.category is DataWarning]
    return page(model, target, model.summary(), checks, figures, list(dict.fromkeys(left_out)))


def page(
    model: LinearRegression,
    target: str,
    summary: Printable,
    checks: Diagnostics | None,
    figures: Sequence[plot.Figure],
    left_out: Sequence[str],
    more: Sequence[tuple[str, Printable]] = (),
) -> str:
    """Return the page for results that are already worked out. `more` are tables with headings."""
    title = escaped(f"Regression of {target}")
    equation = escaped(usable_equation(model.learned(), target))
    body = [f"<h1>{title}</h1>", f'<p class="equation">{equation}</p>']
    body += ["<h2>Estimates</h2>", _table(*summary.layout()), "<h2>Findings</h2>"]
    if checks:
        table, lines = checks.layout()
        body.append(_items(checks.notes, "The residuals show no sign of a problem."))
        with suppress(NotEnoughDataError):
            figures = [*figures, qq_of(checks), influence_of(checks)]
    else:
        body.append(
            "<p>The residuals were not checked, since that needs a plain least-squares fit of"
            " all the rows.</p>"
        )
    pictures = [figure.to_svg() for figure in figures]
    body += ["<h2>Plots</h2>", '<div class="plots">', *pictures, "</div>"]
    if checks:
        tests = [line for line in lines if line not in checks.notes]
        body += ["<h2>Most influential rows, and tests</h2>", _table(table, tests)]
    for heading, result in more:
        body += [f"<h2>{heading}</h2>", _table(*result.layout())]
    body += ["<h2>Left out</h2>", _items(left_out, "Nothing.")]
    head = f"{META}<title>{title}</title><style>{STYLE}</style>"
    # Inside HTML an SVG needs no namespace, and without one the page names no address at all.
    text = "\n".join(body).replace(' xmlns="http://www.w3.org/2000/svg"', "")
    return f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>\n{text}\n</body></html>\n'


def _table(table: list[list[str]], lines: list[str]) -> str:
    return f'<div class="table">{as_html(table, lines)}</div>'


def _items(notes: Sequence[str], otherwise: str) -> str:
    items = "".join(f"<li>{escaped(note)}.</li>" for note in notes)
    return f"<ul>{items}</ul>" if notes else f"<p>{otherwise}</p>"
