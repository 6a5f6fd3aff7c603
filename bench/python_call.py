"""What a kernel call and the import cost in Python, beside CuPy's and Triton's calls in one run.

python bench/python_call.py [--json]
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import galvan

SIZE = 256  # So small that the host's work is all there is to time.
CALLS = 2000
ROUNDS = 15
SOURCE = """
kernel void saxpy(device const float* x, device float* y, constant float& a,
                  uint i [[thread_position_in_grid]]) {
  y[i] += a * x[i];
}
"""
CUDA_SOURCE = """
extern "C" __global__ void saxpy(const float* x, float* y, float a) {
  y[threadIdx.x] += a * x[threadIdx.x];
}
"""
RATIOS = [
    ("galvan, its arrays", "CuPy RawKernel"),
    ("galvan, PyTorch tensors", "Triton"),
    ("compile_shader, PyTorch tensors", "Triton"),
]

Case = tuple[Callable[[], object], Callable[[], object]]  # A call, and a wait for all of them.


def galvan_case(device: galvan.Device, x: Any, y: Any) -> Case:
    lib = galvan.compile(SOURCE, device=device)
    return lambda: lib.saxpy(x, y, 2.0, threads=SIZE), device.synchronize


def cpu_cases() -> dict[str, Case]:
    cpu = galvan.Device("cpu")
    return {"galvan on cpu, NumPy": galvan_case(cpu, *np.zeros((2, SIZE), np.float32))}


def triton_case(x: Any, y: Any, wait: Callable[[], object]) -> Case:
    global tl  # Triton looks a kernel's names up among the globals.
    import triton
    import triton.language as tl

    @triton.jit
    def saxpy(x, y, a):  # type: ignore[no-untyped-def]
        i = tl.arange(0, 256)
        tl.store(y + i, tl.load(y + i) + a * tl.load(x + i))

    return lambda: saxpy[(1,)](x, y, 2.0), wait


def cuda_cases() -> dict[str, Case]:
    import cupy
    import torch

    device, wait = galvan.Device("cuda"), torch.cuda.synchronize
    x, y = torch.zeros(2, SIZE, device="cuda")
    cupy_x, cupy_y = cupy.zeros((2, SIZE), np.float32)
    raw, a = cupy.RawKernel(CUDA_SOURCE, "saxpy"), np.float32(2)
    ours = galvan.zeros((2, SIZE), device=device)
    shader = galvan.compile_shader(SOURCE)
    return {
        "galvan, its arrays": galvan_case(device, ours[0], ours[1]),
        "CuPy RawKernel": (lambda: raw((1,), (SIZE,), (cupy_x, cupy_y, a)), wait),
        "galvan, PyTorch tensors": galvan_case(device, x, y),
        "compile_shader, PyTorch tensors": (lambda: shader.saxpy(x, y, 2.0), wait),
        "Triton": triton_case(x, y, wait),
        "galvan, CuPy arrays": galvan_case(device, cupy_x, cupy_y),
    }


def microseconds_per_call(cases: dict[str, Case]) -> dict[str, float]:
    """The cases take turns, so that a drift in the machine's speed falls on all of them."""
    samples: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(ROUNDS + 1):
        for name, (call, wait) in cases.items():
            start = time.perf_counter()
            for _ in range(CALLS):
                call()
            wait()
            samples[name].append((time.perf_counter() - start) / CALLS * 1e6)
    return {name: statistics.median(times[1:]) for name, times in samples.items()}


def import_milliseconds(statement: str) -> float:
    script = (
        f"import numpy, time; t = time.perf_counter(); {statement}; print(time.perf_counter() - t)"
    )
    runs = [subprocess.check_output([sys.executable, "-c", script]) for _ in range(5)]
    return statistics.median(float(seconds) * 1e3 for seconds in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    as_json = parser.parse_args().json
    has_cuda = any(uri.startswith("cuda") for uri in galvan.devices())
    costs = microseconds_per_call(cpu_cases() | (cuda_cases() if has_cuda else {}))
    figures = {f"{name} (us per call)": cost for name, cost in costs.items()}
    figures |= {f"{a} / {b}": costs[a] / costs[b] for a, b in RATIOS if has_cuda}
    for statement in "import galvan", "from galvan import *":
        figures[f"{statement}, after NumPy (ms)"] = import_milliseconds(statement)
    if as_json:
        print(json.dumps(figures))
    else:
        print("\n".join(f"{name:52}{value:8.2f}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
