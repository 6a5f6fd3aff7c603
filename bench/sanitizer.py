"""What the sanitizer costs, over a normal run on one thread: python -m bench.sanitizer [KERNEL]...

Times are the process's CPU time, system time included, so other work on the machine matters
little. Both results are checked, and a finding of any level stops the run.
"""

import argparse
import math
import statistics
import time

from bench import runners, workloads
from bench.measure import SAMPLE_SECONDS, Runner

SAMPLES = 3
MAKERS = {maker.__name__: maker for maker in (*workloads.MAKERS, workloads.matmul_half)}


def cpu_seconds(runner: Runner, count: int) -> float:
    start = time.process_time()
    for _ in range(count):
        runner.launch()
    runner.wait()
    return (time.process_time() - start) / count


def measure(name: str, normal: runners.Galvan, checked: runners.Galvan) -> tuple[float, float]:
    """Each one's median time, from samples that alternate."""
    work = MAKERS[name](workloads.Data(is_gpu=False))
    fast, slow = normal.prepare(name, work), checked.prepare(name, work)
    for runner, who in ((fast, name), (slow, f"{name}, with the sanitizer,")):
        runner.time(1)
        work.check(runner.result(), who)
    if findings := checked.library.device.take_findings():
        raise AssertionError(findings[0].text)
    count = math.ceil(5 * SAMPLE_SECONDS / fast.time(1))
    samples = [(cpu_seconds(fast, count), cpu_seconds(slow, 1)) for _ in range(SAMPLES)]
    first, second = zip(*samples, strict=True)
    return statistics.median(first), statistics.median(second)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="KERNEL", help="all by default")
    names = parser.parse_args().names or list(MAKERS)
    for name in set(names) - set(MAKERS):
        parser.error(f"no kernel is named {name!r}; choose from {', '.join(MAKERS)}")
    normal, checked = runners.Galvan("cpu://?workers=1"), runners.Galvan("cpu://?sanitize=1")
    print(f"{'kernel':16}{'normal, ms':>12}{'checked, ms':>13}{'ratio':>8}")
    ratios = []
    for name in names:
        fast, slow = measure(name, normal, checked)
        ratios.append(slow / fast)
        print(f"{name:16}{fast * 1e3:12.2f}{slow * 1e3:13.1f}{ratios[-1]:8.1f}", flush=True)
    print(f"{'geometric mean':41}{statistics.geometric_mean(ratios):8.1f}")


if __name__ == "__main__":
    main()
