"""Timing two implementations against each other, and the row that records it."""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from bench.workloads import Array

SAMPLES = 7
SAMPLE_SECONDS = 0.02
REST_SECONDS = 0.003  # For the last runner's threads to stop spinning.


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


class Timed(Protocol):
    def time(self, count: int, /) -> float:
        """The seconds for one of `count` runs."""

    def result(self) -> Array: ...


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


def compare(*runners: Timed, rest: float = REST_SECONDS) -> list[float]:
    """Each one's median time. Their samples alternate, so that drift in the machine hits all."""
    for runner in runners:
        runner.time(1)
    counts = [math.ceil(SAMPLE_SECONDS / runner.time(1)) for runner in runners]
    samples: list[list[float]] = [[] for _ in runners]
    for _ in range(SAMPLES):
        for runner, count, times in zip(runners, counts, samples, strict=True):
            time.sleep(rest)
            times.append(runner.time(count))
    return list(map(statistics.median, samples))
