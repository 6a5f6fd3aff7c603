"""Timing two implementations against each other, and the row that records it."""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from bench.workloads import Array

SAMPLES = 7
SAMPLE_SECONDS = 0.02


@dataclass
class Row:
    group: str
    name: str
    peer: str
    seconds: float
    peer_seconds: float

    @property
    def ratio(self) -> float:
        """Above 1, Galvan is faster."""
        return self.peer_seconds / self.seconds


@dataclass
class Runner:
    """One implementation of one workload. `launch` need not wait."""

    launch: Callable[[], object]
    wait: Callable[[], object]
    result: Callable[[], Array]

    def time(self, count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            self.launch()
        self.wait()
        return (time.perf_counter() - start) / count


def compare(ours: Runner, theirs: Runner) -> tuple[float, float]:
    """Each one's median time. Their samples alternate, so that drift in the machine hits both."""
    runners = (ours, theirs)
    for runner in runners:
        runner.time(1)
    counts = [math.ceil(SAMPLE_SECONDS / runner.time(1)) for runner in runners]
    samples = [(ours.time(counts[0]), theirs.time(counts[1])) for _ in range(SAMPLES)]
    first, second = zip(*samples, strict=True)
    return statistics.median(first), statistics.median(second)
