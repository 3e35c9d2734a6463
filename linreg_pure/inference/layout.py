"""Results laid out as tables."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .summary import Summary


class Printable:
    """A subclass names its `FIELDS`, and lays out its table and the lines that follow it."""

    FIELDS = ""

    def layout(self) -> tuple[list[list[str]], list[str]]:
        """Return the table, whose first row is its head, and the lines."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """Return every field by name."""
        return {name: getattr(self, name) for name in self.FIELDS.split()}

    def __repr__(self) -> str:
        table, lines = self.layout()
        return "\n".join(aligned(table) + [""] * bool(lines) + list(map(visible, lines)))

    __str__ = __repr__

    def _repr_html_(self) -> str:
        from .markup import as_html

        return as_html(*self.layout())


def aligned(table: list[list[str]]) -> list[str]:
    """Return the rows as lines, with the first column set left and the others right."""
    text = "".join(map("".join, table))
    if visible(text) != text:
        table = [list(map(visible, row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*table)]
    lines = []
    for row in table:
        pads = [" " * (width - len(cell)) for cell, width in zip(row, widths)]
        rest = [pad + cell for pad, cell in zip(pads[1:], row[1:])]
        lines.append("  ".join([row[0] + pads[0]] + rest).rstrip())
    return lines


def visible(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    codes = text.encode("utf-8", "replace")
    if not text or 32 <= min(codes) and max(codes) < 127:
        return text
    return "".join([repr(c)[1:-1] if _is_control(ord(c)) else c for c in text])


def _is_control(code: int) -> bool:
    return code < 32 or 127 <= code < 160 or 0x202A <= code <= 0x202E or 0x2066 <= code <= 0x2069


def _count(df: float) -> str:
    return str(df) if isinstance(df, int) else figure(df) + " effective"


def table_of(s: Summary) -> list[list[str]]:
    """Return the cells of the table of estimates."""
    tail = 50 * (1 - s.level)
    table = [["", "estimate", "std error", "t", "p", f"{tail:.6g}%", f"{100 - tail:.6g}%", "VIF"]]
    first = len(s.names) - len(s.vif)  # 1 if there is an intercept
    vif = [""] * first + [figure(value, 3) for value in s.vif]
    for j, name in enumerate(s.names):
        if name in s.dropped and j >= first:
            table.append([name, "0", "dropped"] + [""] * 5)
            continue
        tests = [figure(s.std_errors[j]), figure(s.t_values[j], 4), figure(s.p_values[j], 3)]
        ends = [figure(end) for end in s.conf_int[j]]
        table.append([name, figure(s.estimates[j])] + tests + ends + [vif[j]])
    has_tests = any(se == se for se in s.std_errors)
    return table if has_tests else [row[:2] for row in table]


def footer_of(s: Summary) -> list[str]:
    """Return the lines that follow it."""
    r_squared = "R-squared" if s.centred else "R-squared (uncentred)"
    lines = [f"{s.n} rows, {r_squared} {figure(s.r_squared)}"]
    if s.df_resid > 0:
        lines[0] += f", adjusted {figure(s.adj_r_squared)}"
        sd, df = figure(s.residual_sd), _count(s.df_resid)
        lines.append(f"Residual sd {sd} on {df} degrees of freedom")
    if s.f_statistic == s.f_statistic:
        f, p = figure(s.f_statistic), figure(s.f_p_value, 3)
        lines.append(f"F {f} on {s.df_model} and {s.df_tests} degrees of freedom, p {p}")
    if s.aic == s.aic:
        lines.append(f"AIC {figure(s.aic)}, BIC {figure(s.bic)}")
    return lines + s.notes


def figure(value: float, digits: int = 6) -> str:
    """Return a number to so many significant digits."""
    return "%.*g" % (digits, value)  # noqa: UP031 (a board's f-strings cannot nest)
