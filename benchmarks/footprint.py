"""`python -m benchmarks.footprint` prints the table by board in docs/environments.md."""

import shutil
import tempfile

from tests.boards import BOARD, BOARDS, ROOT, flash_kb, install, run_in_heap

# What is installed, and the jobs that it is measured by: a script, and what that prints at its end.
JOBS = {
    "live": [("slope.py", "Slope")],
    "fits": [("calibration.py", "Predicted"), ("summary.py", "Loaded")],
    "everything": [("formula.py", "Predicted")],
}


def least_heap(folder, program, script, sign):
    """Return the least heap, to 4 KB, in which the script gets to its end."""
    path = ROOT / "tests" / "portable" / script
    sizes = range(8, 1024, 4)
    return next(k for k in sizes if sign in run_in_heap(folder, path, k, program).stdout)


with tempfile.TemporaryDirectory() as folder:
    shutil.copy(ROOT / "docs" / "linreg.py", folder)
    print("linreg.py as source:", least_heap(folder, BOARD, "pasted.py", "Theta"), "KB of heap")
for which, jobs in JOBS.items():
    for form in (".mpy", ".py"):
        with tempfile.TemporaryDirectory() as folder:
            install(folder, form == ".mpy", which)
            print(f"{which} as {form}: {flash_kb(folder)} KB of flash")
            for script, sign in jobs:
                heaps = {name: least_heap(folder, BOARDS[name], script, sign) for name in BOARDS}
                print(f"    KB of heap for {script}: {heaps}")
print("\nOn the Pico's build; the ratio must be 0.17, and aims at 0.3:\n")
print(run_in_heap(ROOT, ROOT / "benchmarks" / "board_slope.py", 4000, BOARD).stdout)
