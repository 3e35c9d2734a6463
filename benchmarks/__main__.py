"""`python -m benchmarks [WORD ...]` runs every race, or those whose names hold a WORD."""

import argparse
import os
import platform
import sys
import tempfile
import warnings
from importlib import metadata
from pathlib import Path
from statistics import geometric_mean

# Before numpy loads: give its BLAS one thread and its best kernels. And let bytecode be cached.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE"):
    os.environ.pop(name, None)

from . import timing  # noqa: E402
from .cliffs import CLIFFS  # noqa: E402
from .features import COSTS, FEATURES, GROWTH, TABLES  # noqa: E402
from .groups import GROUPS, MORE_LEVELS  # noqa: E402
from .reader import READER  # noqa: E402
from .real import FITS, SUMMARIES  # noqa: E402
from .targets import TARGETS  # noqa: E402

PEERS = ["scikit-learn", "statsmodels", "pyfixest", "numpy", "pandas", "matrixa", "larzmatrix"]
SECTIONS = [
    ("Real data sets", FITS, ["ratio"]),
    ("Real formulas", SUMMARIES, ["ratio"]),
    ("Targets", TARGETS, ["ratio", "must", "aim"]),
    ("Many groups", GROUPS, ["ratio", "must", "aim"]),
    ("Other tables", TABLES, ["ratio"]),
    ("Other features", FEATURES, ["ratio"]),
    ("Cliffs", CLIFFS, ["times as long", "at most"]),
    ("Reader", READER, ["times as long", "at most"]),
    ("Growth", GROWTH, ["times as long", "at most"]),
    ("More levels", MORE_LEVELS, ["times as long", "at most"]),
    ("Costs", COSTS, ["times as long"]),
]
# What the geometric mean of a section's ratios must reach, and what it aims for.
MEANS = {"Real data sets": (1.4, 2), "Real formulas": (7, 15)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD", help="or a section, such as targets")
    parser.add_argument("--seed", type=int, default=0, help="draw other tables")
    run = parser.parse_args()
    print(machine())
    warnings.simplefilter("ignore")  # of dropped columns, and the peers' of conditioning
    with tempfile.TemporaryDirectory() as folder:
        run.folder = Path(folder)
        for title, races, columns in SECTIONS:
            named = [(f"{title} {race[0]}".lower(), race) for race in races]
            words = [word.lower() for word in run.words or [""]]
            chosen = [race for name, race in named if any(word in name for word in words)]
            if chosen:
                section(title, chosen, columns, run)


def section(title, races, columns, run):
    head, run.notes, ratios = ["work", "beside", "ours", "theirs", *columns], [], []
    print(f"\n## {title}\n\n| {' | '.join(head)} |\n|{'---|' * len(head)}")
    for work, peer, *targets, set_up in races:
        try:
            race = set_up(run)
        except ImportError:
            run.notes.append(f"Skipped {work}: it needs {peer}")
            continue
        ours, theirs = timing.run(race)
        ratio = theirs / ours if "ratio" in columns else ours / theirs
        ratios.append(ratio)
        missed = targets and (ratio < targets[0] if "ratio" in columns else ratio > targets[0])
        shown = f"{ratio:.3g} (missed)" if missed else f"{float(f'{ratio:.2g}'):g}"
        cells = [work, peer, duration(ours), duration(theirs), shown, *map(str, targets)]
        print(f"| {' | '.join(cells)} |", flush=True)
    if title in MEANS and ratios:
        run.notes.append(
            f"Geometric mean {geometric_mean(ratios):.2f}, worst {min(ratios):.2f}"
            " (must {}, aim {})".format(*MEANS[title])
        )
    print("".join(f"\n{note}." for note in run.notes))


def duration(seconds):
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("us", 1e-6)
    return f"{float(f'{seconds / size:.3g}'):g} {unit}"


def machine():
    installed = {each.metadata["Name"]: each.version for each in metadata.distributions()}
    peers = ", ".join(f"{name} {installed[name]}" for name in PEERS if name in installed)
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return (
        f"{platform.python_implementation()} {platform.python_version()} on {sys.platform},"
        f" {names[0] if names else platform.machine()}, {os.cpu_count()} cores;"
        f" {peers or 'no peers (they come with the peers extra)'}"
    )


main()
