"""Ten times as much of each thing, beside ten times the cost of one share.

Each measurement has a process of its own, so that its peak of memory is its own.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np

import galvan
from bench.interfaces.common import SOURCE
from bench.measure import Row
from bench.sanitizer import memory

INVERT = """using namespace metal;
kernel void invert(texture2d<float> in, texture2d<float, access::write> out,
                   uint2 at [[thread_position_in_grid]]) { out.write(1 - in.read(at), at); }"""


def kernels(device: galvan.Device, count: int) -> object:
    source = "".join(f"kernel void k{i}(device int* x) {{ *x += {i}; }}\n" for i in range(count))
    lib, x = galvan.compile(source, device=device), galvan.zeros(1, np.int32, device=device)
    for name in lib:
        lib[name](x, threads=1)
    return lib


def commands(device: galvan.Device, count: int) -> object:
    kernel, recorded = galvan.compile(SOURCE, device=device).saxpy, galvan.CommandBuffer(device)
    x = galvan.zeros(32, device=device)
    for _ in range(count):
        recorded.dispatch(kernel, x, x, 1.0, threads=32)
    for _ in range(3):
        device.queue.submit(recorded)
    return recorded


def buffers(device: galvan.Device, count: int) -> object:
    kernel = galvan.compile(SOURCE, device=device).saxpy
    arrays = [galvan.empty(32, device=device) for _ in range(count)]
    for x in arrays:
        kernel(x, x, 1.0, threads=32)
    return arrays


def texels(device: galvan.Device, count: int) -> object:
    image = np.ones((count // 4000, 4000, 4), np.uint8)
    pair = [galvan.Texture(image, format="rgba8Unorm", device=device) for _ in range(2)]
    galvan.compile(INVERT, device=device).invert(*pair)
    return pair[1].numpy()


WORK = {
    "kernels": (kernels, 20),
    "commands": (commands, 5000),
    "buffers": (buffers, 10_000),
    "texels": (texels, 4 * 10**6),
}


def measure(uri: str, name: str, factor: str) -> None:
    device, (work, count) = galvan.Device(uri), WORK[name]
    work(device, count // 10)
    device.synchronize()
    before, start = memory("VmRSS"), time.perf_counter()
    kept = work(device, count * int(factor))
    device.synchronize()
    print(json.dumps([time.perf_counter() - start, memory("VmHWM") - before]))
    del kept


def ask(uri: str, name: str, factor: str) -> list[float]:
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-m", __name__, uri, name, factor]
        output = subprocess.check_output(command, env=os.environ | {"GALVAN_CACHE_DIR": cache})
    return list(json.loads(output))


def rows(device: galvan.Device) -> Iterator[Row]:
    for name, (_, count) in WORK.items():
        # The best of three, since a virtual machine is slow to give a page for the first time.
        (few, low), (many, high) = (
            min(ask(device.uri, name, factor) for _ in range(3)) for factor in ("1", "10")
        )
        growth = f"{high / max(low, 1 << 20):.1f} times the memory"
        yield Row("", f"{10 * count:,} {name}, in {growth}", f"10 times {count:,}", many, 10 * few)


if __name__ == "__main__":
    measure(*sys.argv[1:])
