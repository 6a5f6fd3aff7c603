"""The CPU's peers: Intel's OpenCL runtime at three widths, and PoCL.

Each reads its settings once and has an LLVM of its own, so each runs in a process of its own.
"""

import asyncio
import multiprocessing
import os
import re
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.images import Filter
from bench.measure import Runner, Timed
from bench.workloads import Array, Workload, poisoned

FOLDER = Path(__file__).parent
INTEL, POCL = "intel-opencl-rt==2026.2.0", "pocl-cpu==7.1"
WIDTH = "CL_CONFIG_CPU_VECTORIZER_MODE"

# Each peer's package on conda-forge, and its settings.
PEERS: dict[str, tuple[str, dict[str, str]]] = {
    "Intel": (INTEL, {}),
    "Intel, scalar": (INTEL, {WIDTH: "1"}),
    "Intel, 32 wide": (INTEL, {WIDTH: "32"}),
    "PoCL": (POCL, {}),
}

INPUTS = {
    "thread_position_in_grid": "get_global_id",
    "thread_position_in_threadgroup": "get_local_id",
    "threadgroup_position_in_grid": "get_group_id",
    "threads_per_threadgroup": "get_local_size",
}


def translate_kernel(match: re.Match[str]) -> str:
    parameters, inputs = [], []
    for parameter in map(str.strip, match[2].split(",")):
        if found := re.fullmatch(r"(uint2?) (\w+) \[\[(\w+)\]\]", parameter):
            axes = ", ".join(f"{INPUTS[found[3]]}({i})" for i in range(1 + (found[1] == "uint2")))
            inputs.append(f"{found[1]} {found[2]} = ({found[1]})({axes});")
        else:
            parameters.append(
                re.sub(r"constant (\w+)&", r"\1", parameter).replace("*", "* restrict")
            )
    return f"kernel void {match[1]}({', '.join(parameters)}) {{ {' '.join(inputs)}"


def source_of(metal: Path) -> str:
    """The OpenCL file beside a Metal one, or else a translation of it."""
    if metal.with_suffix(".cl").exists():
        return metal.with_suffix(".cl").read_text()
    text = re.sub(r"#include .*|using namespace .*", "", metal.read_text())
    text = re.sub(r"kernel void (\w+)\((.*?)\) \{", translate_kernel, text, flags=re.DOTALL)
    return (FOLDER / "metal.cl").read_text() + text


def install(package: str, folder: Path) -> Path:
    prefix = folder.absolute() / package.replace("==", "-")
    if not (prefix / "complete").exists():
        import rattler

        print(f"Fetching {package} into {prefix}", file=sys.stderr)
        machine = rattler.VirtualPackage.detect()
        try:
            records = asyncio.run(
                rattler.solve(["conda-forge"], [package], virtual_packages=machine)
            )
        except rattler.exceptions.SolverError as error:
            raise ImportError(f"conda-forge has no {package} for this machine") from error
        asyncio.run(rattler.install(records, prefix, show_progress=False))
        (prefix / "complete").touch()
    return prefix


class Worker:
    """Lives in the peer's process, and holds one workload at a time."""

    def __init__(self) -> None:
        import pyopencl

        warnings.simplefilter("ignore", pyopencl.CompilerWarning)
        self.cl: Any = pyopencl
        self.context = self.cl.Context(self.cl.get_platforms()[0].get_devices())
        self.queue = self.cl.CommandQueue(self.context)
        self.programs: dict[Path, Any] = {}

    def kernel(self, metal: Path, name: str) -> Any:
        if metal not in self.programs:
            program = self.cl.Program(self.context, source_of(metal))
            self.programs[metal] = program.build("-cl-fast-relaxed-math")
        return self.cl.Kernel(self.programs[metal], name)

    def prepare(self, metal: Path, name: str, work: Workload) -> None:
        output = poisoned(work.expected)
        flags = self.cl.mem_flags.READ_WRITE | self.cl.mem_flags.COPY_HOST_PTR
        buffers = [self.cl.Buffer(self.context, flags, hostbuf=x) for x in (*work.inputs, output)]
        kernel = self.kernel(metal, name)
        kernel.set_args(*buffers, *work.scalars)
        size = tuple(a * b for a, b in zip(work.groups, work.group_size, strict=True))

        def result() -> Array:
            self.cl.enqueue_copy(self.queue, output, buffers[-1])
            return output

        self.runner = Runner(
            lambda: self.cl.enqueue_nd_range_kernel(self.queue, kernel, size, work.group_size),
            self.queue.finish,
            result,
        )

    def prepare_filter(self, work: Filter) -> None:
        cl, output = self.cl, work.blank()
        channel = {1: "UNORM_INT8", 2: "HALF_FLOAT", 4: "FLOAT"}[output.itemsize]
        format_ = cl.ImageFormat(cl.channel_order.RGBA, getattr(cl.channel_type, channel))
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        arguments = [
            *(
                cl.create_image(self.context, flags, format_, x.shape[1::-1], hostbuf=x)
                for x in (work.source, output)
            ),
            cl.Buffer(self.context, flags, hostbuf=work.numbers),
        ]
        kernel = self.kernel(FOLDER / "images.metal", work.kernel)
        kernel.set_args(*arguments)

        def result() -> Array:
            cl.enqueue_copy(self.queue, output, arguments[1], origin=(0, 0), region=work.size)
            return output

        self.runner = Runner(
            lambda: cl.enqueue_nd_range_kernel(self.queue, kernel, work.size, None),
            self.queue.finish,
            result,
        )

    def time(self, count: int) -> float:
        return self.runner.time(count)

    def result(self) -> Array:
        return self.runner.result()


class Refusal(Exception):
    """A peer cannot run the work."""


workers: list[Worker] = []


def serve(method: str, *arguments: object) -> Any:
    try:
        if not workers:
            workers.append(Worker())
        return getattr(workers[0], method)(*arguments)
    except ImportError:
        raise
    except Exception as error:  # PyOpenCL's errors cannot be pickled.
        raise Refusal(str(error)) from None


@dataclass
class Remote:
    time: Callable[[int], float]
    result: Callable[[], Array]


class OpenCL:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.version, settings = PEERS[name]
        prefix = install(self.version, folder)
        before = dict(os.environ)
        self.environment = dict(
            settings,
            OCL_ICD_VENDORS=f"{prefix}/etc/OpenCL/vendors",
            LD_LIBRARY_PATH=f"{prefix}/lib",
            PATH=f"{prefix}/bin:{os.environ['PATH']}",
        )
        os.environ.update(self.environment)
        try:
            self.process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            self.call("__hash__")  # Starts it with that environment.
        finally:
            os.environ.clear()
            os.environ.update(before)

    def call(self, method: str, *arguments: object) -> Any:
        return self.process.submit(serve, method, *arguments).result()

    def prepare(self, metal: Path, name: str, work: Workload) -> Timed:
        self.call("prepare", metal, *(work.for_opencl or (name, work)))
        return self.remote()

    def prepare_filter(self, work: Filter) -> Timed:
        self.call("prepare_filter", work)
        return self.remote()

    def remote(self) -> Timed:
        return Remote(lambda count: self.call("time", count), lambda: self.call("result"))
