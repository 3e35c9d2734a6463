"""Helpers that several test files share."""

import importlib
import os
import shutil
import subprocess
import sys
import tracemalloc
import warnings
from pathlib import Path

import pytest
from reference_data import DATA

from linreg_pure import DataWarning, LinearRegression

ROOT = Path(__file__).resolve().parent.parent
SOLVERS = ["closed_form", "normal_equation", "gradient_descent"]
TRIAL = "plot,dose,yield\na,1,3.5\nb,2,4.5\nc,,9\nd,3,7.5\ne,4,8.5\n"
HEAD = [3443, 3993, 3640, 4208, 3832, 3876, 3497, 3466, 3095, 4424]
BRAIN = [1340, 1380, 1355, 1522, 1208, 1405, 1358, 1292, 1340, 1400]


def missing(reason):
    """Skip for want of something optional. `.ci/run` provides it all, so there this fails."""
    if os.environ.get("LINREG_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)


def need(program):
    return shutil.which(program) or missing(f"{program} is not installed; .ci/run installs it")


def need_data():
    if not DATA.is_dir():
        missing("the reference data is absent; see docs/development.md")
    return DATA


def need_module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        missing(f"{name} is not installed; it comes with the peers or the browser extra")


def quiet_fit(X, y, w=None, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)
        return LinearRegression(**options).fit(X, y, w)


def took_float_path(model):
    return model.learned().moments.noise is not None


def close(expected, rel):
    """`pytest.approx` without its absolute floor, which would pass any tiny number."""
    return pytest.approx(expected, rel=rel, abs=0, nan_ok=True)


def peak_memory(job):
    """Return the most that the job allocates at once, with its imports already done."""
    job()
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def run(*command, env=None, **options):
    options.setdefault("cwd", ROOT)
    return subprocess.run(
        [str(part) for part in command],
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
        **options,
    )


def output(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python(*arguments, **options):
    return output(sys.executable, *arguments, **options)
