"""Summing a long file on several cores, a stretch at a time.

The stretches are the same however many cores there are, and their sums are added in order. So the
results are the same too. A stretch that no other process delivers is summed by this one.
"""

from __future__ import annotations

import os
import signal
import threading
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from itertools import islice

from ..design import Plan
from ..errors import InputError, LinregError
from ..files.dataset import Dataset
from ..files.sheet import CHANGED
from ..files.stretches import Digest, LeapingSieve, Stretch, StretchSieve
from ..fitting import Fit
from ..fitting.options import Options
from ..fitting.pipeline import plan_for, summed
from ..model.stream import Stream
from ..observations import Observations
from .opening import dataset_for, open_sheet

# The most that Windows allows.
MOST_JOBS = 61

Result = tuple[Digest, Fit]


class _Worker:
    """Has its own opening of the file, and sums the stretches that it is given, in rising order."""

    def __init__(self, args: Namespace, options: Options) -> None:
        self._options = options
        with open_sheet(args) as sheet:
            self._data = dataset_for(sheet, args)
        self._sieve = self._data.sieve = StretchSieve(self._data.selection, args.file)
        self._plan = plan_for(self._data, options)

    def result(self, stretch: Stretch, in_floats: bool) -> Result | None:
        """Return None if it is not plain. Any error is then for the whole file's reader to meet."""
        self._sieve.stretch = stretch
        try:
            fit = summed(self._plan, self._data, self._options, in_floats)
        except LinregError:
            return None
        digest = self._sieve.digest()
        return None if fit is None or digest is None else (digest, fit)


_worker: _Worker | None = None  # that of this process, if it is one of a pool


def _start_process() -> None:
    """Leave Ctrl-C to the parent, and end if the parent does, however that comes about."""
    import multiprocessing

    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _hold_signals(False)
    threading.Thread(target=follow_parent, daemon=True).start()


def _hold_signals(is_held: bool) -> None:
    """Put off Ctrl-C and SIGTERM, or let them in. A new process inherits this."""
    if hasattr(signal, "pthread_sigmask"):  # which Windows lacks
        how = signal.SIG_BLOCK if is_held else signal.SIG_UNBLOCK
        signal.pthread_sigmask(how, [signal.SIGINT, signal.SIGTERM])


def _work(args: Namespace, options: Options, stretch: Stretch, in_floats: bool) -> Result | None:
    global _worker
    if _worker is None:
        _worker = _Worker(args, options)
    return _worker.result(stretch, in_floats)


def usable_cores() -> int:
    """Return how many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class StretchSummer:
    """Its `summed` stands in for the pipeline's. It tells `show` how many rows are done."""

    def __init__(
        self, data: Dataset, args: Namespace, stretches: list[Stretch], show: Callable[[int], None]
    ) -> None:
        self._data = data
        self._args = args
        self._stretches = stretches
        self._show = show
        most_useful = min(usable_cores(), len(stretches), MOST_JOBS)
        self._jobs = most_useful if args.jobs is None else min(args.jobs, most_useful)
        self._stamp = _stamp_of(args.file)

    def summed(
        self, plan: Plan, observations: Observations, options: Options, in_floats: bool
    ) -> Fit | None:
        """Return the unsolved fit of the whole file."""
        data = self._data
        total = Stream(None)

        def leap() -> None:
            # A stretch is taken only once the next has proved plain too. So this process reads the
            # last rows of data itself, which are those that may be totals.
            held = None
            with closing(self._results(options, in_floats)) as results:
                for stretch, result in zip(self._stretches, results):
                    if result is None:
                        return
                    if held is not None:
                        earlier, digest, fit = held
                        if not sieve.take(earlier, digest):
                            return
                        total.add(fit)
                        data.rows_read += fit.row_count
                        self._show(data.rows_read)
                    held = stretch, *result

        usual_sieve = data.sieve
        sieve = data.sieve = LeapingSieve(data.selection, self._args.file, leap)
        try:
            rest = summed(plan, observations, options, in_floats)
        finally:
            usual_sieve.account = sieve.account
            data.sieve = usual_sieve
        if _stamp_of(self._args.file) != self._stamp:
            raise InputError(CHANGED)
        if rest is not None:
            total.add(rest)
        return total.current()

    def _results(self, options: Options, in_floats: bool) -> Generator[Result | None, None, None]:
        """Yield each stretch's result, in order."""
        done = 0
        if self._jobs > 1:
            with closing(self._from_pool(options, in_floats)) as results:
                for result in results:
                    done += 1
                    yield result
        if done < len(self._stretches):
            worker = _Worker(self._args, options)
            for stretch in self._stretches[done:]:
                yield worker.result(stretch, in_floats)

    def _from_pool(self, options: Options, in_floats: bool) -> Generator[Result | None, None, None]:
        """Yield the first results, up to any point at which the host or a process fails us."""
        with suppress(ImportError, NotImplementedError, OSError, RuntimeError):
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import active_children

            others = set(active_children())
            pool = ProcessPoolExecutor(self._jobs, initializer=_start_process)
            try:
                tasks = (
                    pool.submit(_work, self._args, options, stretch, in_floats)
                    for stretch in self._stretches
                )
                _hold_signals(True)
                try:
                    waiting = deque(islice(tasks, 2 * self._jobs))  # no more, so memory stays flat
                finally:
                    _hold_signals(False)
                while waiting:
                    result = waiting.popleft().result()
                    waiting.extend(islice(tasks, 1))
                    yield result
            finally:
                pool.shutdown(cancel_futures=True)
                # A pool leaves its processes behind if the host let it start only some of them.
                for child in set(active_children()) - others:
                    child.kill()
                    child.join()


def _stamp_of(path: str) -> tuple[int, int, int]:
    status = os.stat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns
