"""`python -m benchmarks.footprint` prints the size and the least heap on MicroPython."""

import tempfile
from pathlib import Path

from tests.boards import BOARD, MICROPYTHON, ROOT, install, run_in_heap

# The job, its script, and what the script prints on getting that far.
JOBS = [
    ("a running slope", "slope.py", "Slope"),
    ("stream 10,000 x 3", "stream.py", "10000 rows"),
    ("then solve and predict", "stream.py", "[0.5"),
    ("fit 100 x 3 and print the summary", "summary.py", "AIC"),
    ("then save, load and predict", "summary.py", "Loaded"),
]


def least_heap(folder, program, script, sign):
    """Return the least heap, to 4 KB, in which the script gets that far."""
    path = ROOT / "tests" / "portable" / script
    sizes = range(16, 1024, 4)
    return next(k for k in sizes if sign in run_in_heap(folder, path, k, program).stdout)


print("| form | size | " + " | ".join(job for job, *_ in JOBS) + " |\n" + "|---" * 7 + "|")
for bits, program in [(32, BOARD), (64, MICROPYTHON)]:
    for form in (".mpy", ".py"):
        with tempfile.TemporaryDirectory() as folder:
            install(folder, compiled=form == ".mpy")
            size = sum(path.stat().st_size for path in Path(folder).rglob("*" + form)) // 1024
            figures = [size] + [least_heap(folder, program, *job) for _, *job in JOBS]
            cells = " | ".join(f"{figure} KB" for figure in figures)
            print(f"| `{form}`, {bits}-bit | {cells} |")
print("\nWith 32-bit pointers and floats; the ratio must be 0.17, and aims at 0.3:\n")
print(run_in_heap(ROOT, ROOT / "benchmarks" / "board_slope.py", 4000, BOARD).stdout)
