"""What the sanitizer costs: python -m bench.sanitizer [--peer PYTHONPATH] [KERNEL]...

Each is timed on one thread, in a process of its own, beside a normal run, another build's sanitizer
and Oclgrind if that is installed. Galvan's results are checked, and any finding stops the run.
Oclgrind would take hours, so it runs a sample of the threadgroups, and its time is scaled up.
"""

import argparse
import dataclasses
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from bench import opencl, runners, workloads

SAMPLES = 3
OCLGRIND_GROUPS = 2
BEYOND_OCLGRIND = {
    "matmul_half",
    "attention",
}  # It has no matrices, and one threadgroup takes minutes.
MAKERS = {maker.__name__: maker for maker in (*workloads.MAKERS, workloads.matmul_half)}
CHECKED = "cpu://?sanitize=1&workers=1"


def memory(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) << 10 for line in lines if line.startswith(field))


def measure_galvan(uri: str, name: str) -> tuple[float, float]:
    """Seconds, and the peak of further memory over the size of the kernel's buffers."""
    work, galvan = MAKERS[name](workloads.Data(is_gpu=False)), runners.Galvan(uri)
    runner = galvan.prepare(name, work)
    runner.time(1)
    work.check(runner.result(), name)
    if findings := galvan.library.device.take_findings():
        raise AssertionError(findings[0].text)
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = memory("VmRSS")
    seconds = statistics.median(runner.time(1) for _ in range(SAMPLES))
    return seconds, (memory("VmHWM") - before) / sum(
        x.nbytes for x in (*work.inputs, work.expected)
    )


def measure_oclgrind(name: str) -> tuple[float, float]:
    """From the difference between two grids, which leaves out what any run costs."""
    data, worker, times = workloads.Data(is_gpu=False), opencl.Worker(), []
    group_count = math.prod(MAKERS[name](data).groups)
    data.count //= 256  # It spends seconds on a large buffer, whatever the grid.
    work = MAKERS[name](data)
    for count in (1, 1 + OCLGRIND_GROUPS) * 2:
        groups = (count, *[1] * (len(work.groups) - 1))
        worker.prepare(
            runners.FOLDER / "kernels.metal", name, dataclasses.replace(work, groups=groups)
        )
        times.append(min(worker.time(1) for _ in range(2)))
    return (min(times[1::2]) - min(times[::2])) / OCLGRIND_GROUPS * group_count, 0


def ask(uri: str, names: list[str], prefix: list[str], **environment: str) -> list[list[float]]:
    command = [*prefix, sys.executable, "-m", "bench.sanitizer", "--measure", uri, *names]
    output = subprocess.run(
        command, env=os.environ | environment, stdout=subprocess.PIPE, check=True
    )
    return json.loads(output.stdout)  # type: ignore[no-any-return]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="KERNEL", help="all by default")
    parser.add_argument("--peer", metavar="PYTHONPATH", help="another build's Python package")
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    names, uri = arguments.names or list(MAKERS), arguments.measure
    for name in set(names) - set(MAKERS):
        parser.error(f"no kernel is named {name!r}; choose from {', '.join(MAKERS)}")
    if uri:
        print(
            json.dumps(
                [
                    measure_oclgrind(x) if uri == "oclgrind" else measure_galvan(uri, x)
                    for x in names
                ]
            )
        )
        return
    ours = dict(zip(names, ask(CHECKED, names, []), strict=True))
    others = {"normal run": (names, ask("cpu://?workers=1", names, []))}
    others["all cores"] = names, ask("cpu://?sanitize=1", names, [])
    if arguments.peer:
        others["peer"] = names, ask(CHECKED, names, [], PYTHONPATH=arguments.peer)
    if shutil.which("oclgrind"):
        portable = [name for name in names if name not in BEYOND_OCLGRIND]
        # Its check of unwritten values crashes on five of the kernels.
        prefix = ["oclgrind", "--data-races", "--num-threads", "1"]
        others["Oclgrind"] = portable, ask("oclgrind", portable, prefix)
    ratios = {
        who: {name: time / ours[name][0] for name, (time, _) in zip(*figures, strict=True)}
        for who, figures in others.items()
    }
    print("Each other column is its time over the sanitizer's.")
    print(f"{'kernel':16}{'ms':>8}{'memory':>8}", *(f"{who:>11}" for who in ratios))
    for name, (seconds, share) in ours.items():
        cells = (f"{each.get(name, math.nan):11.3f}" for each in ratios.values())
        print(f"{name:16}{seconds * 1e3:8.1f}{share:8.1f}", *cells)
    means = (statistics.geometric_mean(each.values()) for each in ratios.values())
    print(f"{'geometric mean':32}", *(f"{mean:11.3f}" for mean in means))


if __name__ == "__main__":
    main()
