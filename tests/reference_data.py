"""Readers for the public reference data, which is kept outside the repository."""

import math
import os
import re
from pathlib import Path
from types import SimpleNamespace

DATA = Path(os.environ.get("LINREG_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{k}" for k in range(1, 6)]


def nist(name, number=float):
    """Return one of NIST's Statistical Reference Datasets, with its certified values."""
    lines = (DATA / "nist" / f"{name}.dat").read_text().splitlines()
    header = "\n".join(lines[:60])
    table = [[number(cell) for cell in line.split()] for line in lines[60:] if line.strip()]
    certified = re.findall(r"^\s+B(\d+)\s+(\S+)\s+(\S+)\s*$", header, re.MULTILINE)
    intercept = certified[0][0] == "0"
    degree = (len(certified) - intercept) // (len(table[0]) - 1)
    return SimpleNamespace(
        X=[row[1:] for row in table],
        y=[row[0] for row in table],
        options={"fit_intercept": intercept, "degree": degree},
        estimates=[number(row[1]) for row in certified],
        std_errors=[float(row[2]) for row in certified],
        residual_sd=float(re.search(r"Standard Deviation +([\d.E+-]+)", header)[1]),
        r_squared=float(re.search(r"R-Squared +(\S+)", header)[1]),
    )


def digits(found, certified):
    """Return the correct digits of the worst value, up to 15. A zero is judged absolutely."""
    errors = [abs(a - b) / (abs(b) or 1) for a, b in zip(found, certified)]
    assert len(found) == len(certified)
    if any(math.isnan(error) for error in errors):
        return 0.0
    return max(0.0, -math.log10(max(*errors, 1e-15)))
