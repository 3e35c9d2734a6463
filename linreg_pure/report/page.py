"""A fit as one HTML file to hand to a colleague. It has no script, and fetches nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..errors import NotEnoughDataError
from ..expressions.tokens import quoted
from ..fitting import Fit
from ..fitting.pipeline import observe_more
from ..inference import covariance_of
from ..inference.diagnostics import Diagnostics
from ..inference.findings import without_options
from ..inference.summary import Summary
from ..model import LinearRegression
from ..plot.checks import influence_of, qq_of
from ..plot.figure import Figure
from ..plot.fitted import FittedRows
from ..text_table import Printable, as_html, escaped
from .equation import usable_equation
from .questions import Answers

LEVEL = 0.95
META = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 68em;
       margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em } h2 { font-size: 1.15em; margin-top: 1.8em; break-after: avoid }
.equation { font-family: ui-monospace, monospace; background: #f4f4f4; padding: .7em 1em }
dl { display: grid; grid-template-columns: auto 1fr; gap: 0 1em } dt { color: #666 }
dd { margin: 0 }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .5em; text-align: right; white-space: nowrap; border-bottom: 1px solid #ddd }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
.plots { display: grid; gap: 1em;
         grid-template-columns: repeat(auto-fit, minmax(min(24em, 100%), 1fr)) }
svg { width: 100%; max-width: 640px; height: auto } svg, tr { break-inside: avoid }
@media print { body { font-size: 11px; margin: 0 } .table { overflow: visible }
               td:first-child { white-space: normal } }
"""


class Contents(NamedTuple):
    """What a page shows."""

    fit: Fit
    source: str  # the name of the file that the rows came from, or ""
    target: str  # the name of y
    summary: Summary
    checks: Diagnostics | None
    figures: Sequence[Figure]
    tables: Mapping[str, Printable]  # any more, by their headings
    left_out: Sequence[str]  # sentences that name what was not fitted
    if_none_left_out: str  # what can be said if there are none


def html_report(
    model: LinearRegression,
    X: object,
    y: object = None,
    sample_weight: object = None,
    *,
    anova: int | None = None,
    estimate: Sequence[str] = (),
    hypothesis: Sequence[str] = (),
    means: Sequence[str] = (),
    source: str = "",
) -> str:
    """Return a page with the summary, the findings, the plots, and any tables that are asked for.

    `source` says where the rows came from.
    """
    fit = model.solved()
    observations = observe_more(fit.design, X, y, sample_weight, fit.options.exact)
    checks = None if covariance_of(fit).obstacle else Diagnostics(fit, observations)
    rows = FittedRows(fit, observations, None)
    figures = [rows.fit_figure(LEVEL, "confidence"), rows.residual_figure()]
    # Rows may have been removed before these were given, as `read_csv` removes those with gaps.
    if_none = f"None of the {observations.row_count} rows that this report was given."
    left_out = observations.left_out_notes()
    tables = Answers(fit, LEVEL, anova, estimate, hypothesis, means).tables
    summary = Summary(fit, LEVEL)
    return page(
        Contents(fit, str(source), rows.target, summary, checks, figures, tables, left_out, if_none)
    )


def page(contents: Contents) -> str:
    """Return the page for results that have been worked out already."""
    title = escaped(f"Regression of {contents.target}")
    equation = escaped(usable_equation(contents.fit, contents.target))
    checks = contents.checks
    figures = list(contents.figures)
    if checks is not None:
        with suppress(NotEnoughDataError):  # which comes if no row has a studentized residual
            figures += [qq_of(checks), influence_of(checks)]

    body = [f"<h1>{title}</h1>", _description(contents)]
    if equation:
        body.append(f'<p class="equation">{equation}</p>')
    body += ["<h2>Estimates</h2>", _table(contents.summary.table(), contents.summary.footer())]
    for heading, result in contents.tables.items():
        body += [f"<h2>{escaped(heading)}</h2>", _table(result.table(), result.footer())]
    body += ["<h2>Findings</h2>", _findings(checks)]
    body += [
        "<h2>Plots</h2>",
        '<div class="plots">',
        *(each.to_svg() for each in figures),
        "</div>",
    ]
    if checks is not None:
        body += [
            "<h2>Most influential rows, and tests</h2>",
            _table(checks.table(), checks.tests()),
        ]
    body += ["<h2>Left out</h2>", _items(contents.left_out, contents.if_none_left_out)]

    head = f"{META}<title>{title}</title><style>{STYLE}</style>"
    # Inside HTML an SVG needs no namespace, and without one the page names no address at all.
    text = "\n".join(body).replace(' xmlns="http://www.w3.org/2000/svg"', "")
    return f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>\n{text}\n</body></html>\n'


def _description(contents: Contents) -> str:
    """Return a list that says what was fitted: the file, the formula and the weights."""
    fit = contents.fit
    unnamed = "given as numbers" if fit.moments.is_weighted() else "none"
    columns = " + ".join(map(quoted, fit.design.column_names()))
    plain = f"{quoted(contents.target)} ~ {'' if fit.design.has_intercept else '0 + '}{columns}"
    if fit.options.degree > 1:
        plain += f", each to the powers 1 to {fit.options.degree}"
    facts = {
        "File": contents.source,
        "Formula": fit.options.formula or plain,
        "Weights": fit.design.weights_name or unnamed,
        "Ridge": f"{fit.options.ridge:g}" if fit.options.ridge else "",
    }
    items = [f"<dt>{name}</dt><dd>{escaped(text)}</dd>" for name, text in facts.items() if text]
    return "<dl>" + "".join(items) + "</dl>"


def _findings(checks: Diagnostics | None) -> str:
    if checks is None:
        return (
            "<p>The residuals were not checked, since that needs a plain least-squares fit of"
            " all the rows.</p>"
        )
    return _items(
        list(map(without_options, checks.notes)), "The residuals show no sign of a problem."
    )


def _table(table: list[list[str]], lines: list[str]) -> str:
    return f'<div class="table">{as_html(table, lines)}</div>'


def _items(notes: Sequence[str], otherwise: str) -> str:
    """Return the sentences as a list, or if there are none, a paragraph that says so."""
    if not notes:
        return f"<p>{otherwise}</p>"
    return "<ul>" + "".join(f"<li>{escaped(note)}.</li>" for note in notes) + "</ul>"
