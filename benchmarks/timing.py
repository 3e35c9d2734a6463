"""Racing two callables, and checking that they agree."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Callable, NamedTuple, Optional

ROOT = Path(__file__).resolve().parent.parent
SECONDS_EACH, FEWEST_ROUNDS = 0.5, 2
# Far looser than our promises, because the peers make none.
AGREEMENT = 1e-6


class Race(NamedTuple):
    """Two ways to do a job. Each returns the answer, unless `read` is there to extract it."""

    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    read: Optional[Callable[[Any], Any]] = None


def unchecked(answer):
    """Stand in for the answer where the two sides do different jobs."""
    return []


def run(race):
    """Return the best time of each side. They take turns, so both meet the same noise."""
    sides, calls, answers = [race.ours, race.theirs], [], []
    for side in sides:
        answers.append(side())  # which also loads whatever is imported on first use
        calls.append(max(1, int(0.01 / _time(side, 1))))
    _check(*map(race.read or (lambda answer: answer), answers))
    best, rounds, end = [float("inf")] * 2, 0, time.perf_counter() + SECONDS_EACH
    while rounds < FEWEST_ROUNDS or time.perf_counter() < end:
        best = [min(b, _time(side, n)) for b, side, n in zip(best, sides, calls)]
        rounds += 1
    return best


def process(*arguments):
    """Return a callable that runs Python in a new process and reads the JSON that it prints."""

    def call():
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE)
        return json.loads(done.stdout or "[]")

    return call


def peak_megabytes(*arguments):
    """Return a Python process's peak memory. A small parent starts it, as it inherits the peak."""
    parent = (
        "import resource, subprocess, sys;"
        "subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return process("-c", parent, *arguments)() / (2**20 if sys.platform == "darwin" else 2**10)


def _time(side, calls):
    start = time.perf_counter()
    for _ in range(calls):
        side()
    return (time.perf_counter() - start) / calls


def _check(ours, theirs):
    ours, theirs = list(_flat(ours)), list(_flat(theirs))
    allowed = AGREEMENT * max(map(abs, theirs), default=0)
    if len(ours) != len(theirs) or not all(abs(a - b) <= allowed for a, b in zip(ours, theirs)):
        raise SystemExit(f"the two sides disagree: {ours[:4]} against {theirs[:4]}")


def _flat(value):
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from _flat(item)
    else:
        yield value
