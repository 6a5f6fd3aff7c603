"""How much the sanitizer finds: python -m bench.mutants [--count N] [--seed N]

Each mutant is one change to a kernel of the benchmarks, or of MLX if its wheel is installed. It is
run under the sanitizer, and its result is checked against NumPy. Those that raise no new error are
listed, so that a reader can tell a miss from a change that does no harm.
"""

import argparse
import random
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import galvan
from bench import everyday, held_out, matrices, runners, workloads

URI = "cpu://?sanitize=1&timeout=4"
MOST_OF_MLX = 24  # Each takes seconds to compile.
CHANGES = [
    ("barrier", r"threadgroup_barrier\([^)]*\);", ";"),
    ("bound", r"(?<=[\w)\]]) < (?=[^;?]*(; |\) ))", " <= "),
    ("bound", r" >= (?=[^;]*\) (return|break|continue))", " > "),
    ("bound", r"(?<=[\w)]) - 1\b(?![.\d])", ""),
    ("initialisation", r"(?<=[\w\]]) = (-?[\d.]+[fu]?|-?INFINITY|\{0?\})(?=[;,])", ""),
    (
        "atomic",
        r"atomic_fetch_\w+_explicit\(([^,]+), ([^;]+),\s+memory_order_relaxed\)",
        r"(((decltype(&(\1)->__value))(\1))[0] += \2)",
    ),
]
Run = Callable[[], tuple[galvan.Device, bool]]


@dataclass
class Subject:
    """`run` gives the device, and whether the result was right."""

    name: str
    path: Path
    span: tuple[int, int]
    run: Run


def run_own(path: Path, maker: workloads.Maker) -> tuple[galvan.Device, bool]:
    work, ours = workload_of(maker), runners.Galvan(URI, path)
    runner = ours.prepare(maker.__name__, work)
    try:
        runner.time(1)
        work.check(runner.result(), "")
    except (AssertionError, galvan.Error, TimeoutError):
        return ours.library.device, False
    return ours.library.device, True


@cache
def workload_of(maker: workloads.Maker) -> workloads.Workload:
    return maker(workloads.Data(is_gpu=False, is_small=True))


def run_mlx(
    headers: Path, make: Callable[[matrices.Kernels], matrices.Case]
) -> tuple[galvan.Device, bool]:
    kernels = matrices.Kernels(URI, headers)
    case = make(kernels)
    try:
        case.launch()
        return kernels.device, case.error() < matrices.TOLERANCES[case.element]
    except (galvan.Error, TimeoutError):
        return kernels.device, False


def subjects(folder: Path) -> Iterator[Subject]:
    for name, module in (("kernels", workloads), ("everyday", everyday), ("held_out", held_out)):
        path = Path(shutil.copy(runners.FOLDER / f"{name}.metal", folder))
        for maker in module.MAKERS:
            body = re.search(rf"kernel void {maker.__name__}\(.*?\n}}", path.read_text(), re.DOTALL)
            if body:
                yield Subject(maker.__name__, path, body.span(), partial(run_own, path, maker))
    if not (installed := matrices.installed_headers()):
        return
    headers = shutil.copytree(installed / "mlx/backend/metal", folder / "mlx/backend/metal")
    makers: dict[str, Callable[[matrices.Kernels], matrices.Case]] = {
        "gemm/loader.h": lambda x: x.gemm("half", (70, 90, 50), False),
        "gemm/kernels/steel_gemm_fused.h": lambda x: x.gemm("half", (70, 90, 50), False),
        "attn/kernels/steel_attention.h": lambda x: x.attention(1, 70, 64),
    }
    for name, make in makers.items():
        path = headers / "kernels/steel" / name
        yield Subject(
            f"MLX {name}", path, (0, len(path.read_text())), partial(run_mlx, folder, make)
        )


def outcome_of(subject: Subject) -> tuple[set[tuple[str, str]], bool]:
    device, is_right = subject.run()
    return {(x.level, x.kind) for x in device.take_findings()}, is_right


def judge(subject: Subject, mutant: str, usual: set[tuple[str, str]]) -> str:
    text = subject.path.read_text()
    subject.path.write_text(mutant)
    try:
        findings, is_right = outcome_of(subject)
    except galvan.CompileError:
        return "refused"
    finally:
        subject.path.write_text(text)
    levels = {level for level, _ in findings - usual}
    if "error" in levels:
        return "error"
    return f"{'warning' if levels else 'silent'}, {'right' if is_right else 'wrong'} result"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    totals: Counter[tuple[str, str]] = Counter()
    usual: dict[str, set[tuple[str, str]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        mutants = [
            (subject, kind, match, replacement)
            for subject in subjects(Path(folder))
            for kind, pattern, replacement in CHANGES
            for match in re.compile(pattern).finditer(subject.path.read_text(), *subject.span)
        ]
        random.Random(arguments.seed).shuffle(mutants)
        print(f"{len(mutants)} changes are possible.")
        slow = [each for each in mutants if each[0].name.startswith("MLX")][MOST_OF_MLX:]
        mutants = [each for each in mutants if each not in slow]
        for subject, kind, match, replacement in mutants[: arguments.count]:
            if subject.name not in usual:
                usual[subject.name], is_right = outcome_of(subject)
                if not is_right:
                    raise AssertionError(f"{subject.name} fails unchanged: {usual[subject.name]}")
            before, after = match.string[: match.start()], match.string[match.end() :]
            verdict = judge(
                subject, before + match.expand(replacement) + after, usual[subject.name]
            )
            totals[kind, verdict] += 1
            if verdict not in ("error", "refused"):
                line = before.rpartition("\n")[2] + f"«{match[0]}»" + after.partition("\n")[0]
                print(f"{verdict}: {subject.name}: {line.strip()}", flush=True)
    for (kind, verdict), count in sorted(totals.items()):
        print(f"{kind:16}{verdict:24}{count:4}")


if __name__ == "__main__":
    main()
