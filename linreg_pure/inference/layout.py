"""A fit and its `Summary`, laid out as text."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .summary import Summary


def as_text(summary: "Summary") -> str:
    """Return the table with aligned columns, in ASCII apart from the caller's own names."""
    return "\n".join(aligned(table_of(summary)) + [""] + list(map(visible, footer_of(summary))))


def aligned(table: "list[list[str]]") -> "list[str]":
    """Return the rows as lines, with the first column set left and the others right."""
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
    return str(df) if isinstance(df, int) else _figure(df) + " effective"


def table_of(s: "Summary") -> "list[list[str]]":
    """Return the cells of the table of estimates."""
    tail = 50 * (1 - s.level)
    table = [["", "estimate", "std error", "t", "p", f"{tail:.6g}%", f"{100 - tail:.6g}%", "VIF"]]
    first = len(s.names) - len(s.vif)  # 1 if there is an intercept
    vif = [""] * first + [_figure(value, 3) for value in s.vif]
    for j, name in enumerate(s.names):
        if name in s.dropped and j >= first:
            table.append([name, "0", "dropped"] + [""] * 5)
            continue
        tests = [_figure(s.std_errors[j]), _figure(s.t_values[j], 4), _figure(s.p_values[j], 3)]
        ends = [_figure(end) for end in s.conf_int[j]]
        table.append([name, _figure(s.estimates[j])] + tests + ends + [vif[j]])
    has_tests = any(se == se for se in s.std_errors)
    return table if has_tests else [row[:2] for row in table]


def footer_of(s: "Summary") -> "list[str]":
    """Return the lines that follow it."""
    r_squared = "R-squared" if s.centred else "R-squared (uncentred)"
    lines = [f"{s.n} rows, {r_squared} {_figure(s.r_squared)}"]
    if s.df_resid > 0:
        lines[0] += f", adjusted {_figure(s.adj_r_squared)}"
        lines.append(
            f"Residual sd {_figure(s.residual_sd)} on {_count(s.df_resid)} degrees of freedom"
        )
    if s.f_statistic == s.f_statistic:
        f, p = _figure(s.f_statistic), _figure(s.f_p_value, 3)
        lines.append(f"F {f} on {s.df_model} and {s.df_resid} degrees of freedom, p {p}")
    if s.aic == s.aic:
        lines.append(f"AIC {_figure(s.aic)}, BIC {_figure(s.bic)}")
    return lines + s.notes


def _figure(value: float, digits: int = 6) -> str:
    return ("{:." + str(digits) + "g}").format(value)
