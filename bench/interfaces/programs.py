"""The `galvan` program, and the costs of the C interface and of the SDK."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import galvan
from bench.__main__ import BUILD, Benchmark, OnCpu
from bench.interfaces.common import race
from bench.measure import Row

PRINT = "import numpy; print(*numpy.random.rand({}).astype('f'))"


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)


def rows(device: galvan.Device) -> Iterator[Row]:
    for count in 4, 10**6:
        values = f"x=random:{count}", f"y=zeros:{count}", "a=1", f"--threads={count}", "--print=y"
        command = BUILD / "galvan", "run", "examples/saxpy.metal", "saxpy", "--device", device.uri
        yield race(
            device,
            f"galvan run --print, {count:,} floats",
            partial(run, *command, *values),
            "NumPy's print",
            partial(run, sys.executable, "-c", PRINT.format(count)),
        )
    benchmark = OnCpu(device.uri) if device.driver == "cpu" else Benchmark(device.uri)
    for subject in device.driver, "sdk":
        yield from benchmark.overhead_rows(subject)
