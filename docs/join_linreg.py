"""Write linreg.py, beside this script, by joining the plain modules of the package.

Run it after changing either of them: python3 docs/join_linreg.py
"""

import ast
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent
MODULES = ["matrix/__init__.py", "textbook/first_week.py"]
HEADING = "# ---- "
END = "# ---- The rest is not in docs/linreg.py ----"

OPENING = '''"""Linear regression from scratch, in one file with no imports: read it, or paste it.

    theta = fit([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 6])     # [1.0, 2.0, 3.0]
    predict([[2, 2]], theta)                                        # [11.0]

X is m rows of p features, y holds the m targets, and theta the p + 1 coefficients, intercept first.
h is the predictions. A matrix is a list of rows, and A' is the transpose of A. If every number is a
Fraction, only rmse rounds.

This is the core of linreg_pure, joined from its modules by docs/join_linreg.py.
"""
'''


def plain_part(source):
    """Return a module from its first heading on, with no types and no marks for the checker."""
    source = source[source.index(HEADING) :].partition(END)[0]
    lines = source.splitlines()
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    for function in sorted(functions, key=lambda node: node.lineno, reverse=True):
        for argument in function.args.args:
            argument.annotation = None
        signature = f"def {function.name}({ast.unparse(function.args)}):"
        lines[function.lineno - 1 : function.body[0].lineno - 1] = [
            " " * function.col_offset + signature
        ]
    text = re.sub(r"  # type: ignore.*", "", "\n".join(lines))
    text = re.sub(r"^( +\w+): \w+ = ", r"\1 = ", text, flags=re.M)
    # In a console, a blank line would end a function. Those in its docstring do no harm.
    pieces = text.split('"""')
    pieces[::2] = [re.sub(r"\n\n(?= )", "\n", code) for code in pieces[::2]]
    return '"""'.join(pieces).strip() + "\n"


def joined():
    """Return the text of linreg.py."""
    sources = [(DOCS.parent / "linreg_pure" / name).read_text("utf-8") for name in MODULES]
    return "\n\n".join([OPENING, *map(plain_part, sources)])


if __name__ == "__main__":
    (DOCS / "linreg.py").write_text(joined(), "ascii")
