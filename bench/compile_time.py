"""What compiling for cpu costs: python -m bench.compile_time [FILE]... [-- OPTION...]

Times a small kernel from a cold and from a warm cache, and then a sample of each FILE's kernels,
one at a time. Options after `--`, such as -I and -D, are those of `galvan compile`.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / os.environ.get("GALVAN_BUILD", "build") / "galvan"
SMALL = [
    f"{ROOT}/examples/saxpy.metal",
    "saxpy",
    "x=1",
    "y=1",
    "a=2",
    "--threads=1",
    "--device=cpu",
]
SAMPLES = 9


@dataclass
class Run:
    output: bytes
    seconds: float
    megabytes: float  # The peak of its largest process.


def run(program: Path, words: list[str], cache: str) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(
        [program, *words],
        env=os.environ | {"GALVAN_CACHE_DIR": cache},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode and not output:
        sys.exit(f"this failed: {subprocess.list2cmdline([program, *words])}")
    return Run(output, time.perf_counter() - start, usage.ru_maxrss / 1024)


def run_cold(program: Path, words: list[str]) -> Run:
    with tempfile.TemporaryDirectory() as cache:
        return run(program, words, cache)


def show(name: str, unit: str, figures: list[float]) -> None:
    """Above 1, the ratio favours this build."""
    ratio = f"{figures[1] / figures[0]:8.2f}" if len(figures) > 1 else ""
    columns = "".join(f"{figure:10.1f}" for figure in figures)
    print(f"{f'{name}, {unit}':52}{columns}{ratio}", flush=True)


def show_median(name: str, programs: list[Path], once: Callable[[Path], Run]) -> None:
    samples = [[once(program).seconds for program in programs] for _ in range(SAMPLES)]
    show(name, "ms", [1e3 * statistics.median(each) for each in zip(*samples, strict=True)])


def measure_file(programs: list[Path], source: list[str], count: int) -> list[list[float]]:
    """Gives each program's times for the kernels after the first that all of them compile."""
    listing = json.loads(run_cold(PROGRAM, ["reflect", *source, "--json"]).output)
    names = [kernel["name"] for kernel in listing["kernels"]]
    chosen = [f"--kernel={name}" for name in names[:: max(1, len(names) // count)][:count]]
    words = ["compile", *source, *chosen, "--arch=native", "-j1", "--json"]
    runs = [run_cold(program, words) for program in programs]
    results = zip(*(json.loads(each.output)["kernels"] for each in runs), strict=True)
    rows = [
        [1e3 * job["seconds"] for job in jobs] for jobs in results if all(j["ok"] for j in jobs)
    ]
    title = Path(source[0]).name
    if rows:
        show(f"{title}: the first kernel", "ms", rows[0])
    if rows[1:]:
        show(f"{title}: each of {len(rows) - 1} more", "ms", means(rows[1:]))
    show(f"{title}: peak memory", "MB", [each.megabytes for each in runs])
    return rows[1:]


def means(rows: list[list[float]]) -> list[float]:
    return [statistics.geometric_mean(column) for column in zip(*rows, strict=True)]


def main() -> None:
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE", default=[f"{ROOT}/bench/kernels.metal"])
    parser.add_argument("--peer", type=Path, metavar="PROGRAM", help="another build's `galvan`")
    parser.add_argument("--kernels", type=int, default=20, help="how many to take from each file")
    arguments = parser.parse_args(words[:end])
    programs = [PROGRAM, *filter(None, [arguments.peer])]

    print(f"{'':52}{'Galvan':>10}" + (f"{'peer':>10}{'ratio':>8}" if arguments.peer else ""))
    show_median("a small kernel, cold", programs, lambda each: run_cold(each, ["run", *SMALL]))
    with tempfile.TemporaryDirectory() as cache:
        show_median(
            "a small kernel, warm", programs, lambda each: run(each, ["run", *SMALL], cache)
        )
    further = [
        row
        for file in arguments.files
        for row in measure_file(programs, [file, *words[end + 1 :]], arguments.kernels)
    ]
    if len(arguments.files) > 1 and further:
        show(f"each of all {len(further)} further kernels", "ms", means(further))


if __name__ == "__main__":
    main()
