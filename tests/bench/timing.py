"""CPU times, each the least of several runs, since other programs only ever add to them."""

import resource
from collections.abc import Callable

import numpy as np

ROUNDS = 5
# A run is not repeated once it has taken this long in all.
ENOUGH_SECONDS = 0.4

# Does a job once, and gives the CPU seconds of the part that counts.
Run = Callable[[], float]


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def timed(action: Callable[..., object], *arguments: object) -> Run:
    def run() -> float:
        start = cpu_seconds()
        action(*arguments)
        return cpu_seconds() - start

    return run


def least_seconds(*runs: Run) -> np.ndarray:
    """The runs take turns, so that a change in the machine's load reaches them all."""
    times: list[list[float]] = [[] for _ in runs]
    for _ in range(ROUNDS):
        for run, so_far in zip(runs, times, strict=True):
            if sum(so_far) < ENOUGH_SECONDS:
                so_far.append(run())
    return np.array([min(each) for each in times])
