"""A call of a tiny kernel from Python, in each form that its arguments can take."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

import galvan
from bench.interfaces.common import SOURCE, Call, installed, race
from bench.measure import Row

SIZE = 256  # So small that the host's work is all there is to time.
CUDA_SOURCE = """
extern "C" __global__ void saxpy(const float* x, float* y, float a) {
  y[threadIdx.x] += a * x[threadIdx.x];
}
"""


def front_doors(x: Any, y: Any) -> dict[str, Call]:
    shader = galvan.compile_shader(SOURCE)
    body = "uint i = thread_position_in_grid.x; y[i] = T(a) * x[i];"
    kernel = galvan.metal_kernel("scale", ["x", "a"], ["y"], body)
    return {
        "compile_shader": lambda: shader.saxpy(x, y, 2.0),
        "metal_kernel": lambda: kernel(
            inputs=[x, 2.0],
            output_shapes=[x.shape],
            output_dtypes=[x.dtype],
            template=[("T", x.dtype)],
            grid=(SIZE, 1, 1),
            threadgroup=(SIZE, 1, 1),
        ),
    }


def forms(lib: galvan.Library, x: Any, y: Any) -> dict[str, Call]:
    a, threads = np.float32(2), np.int64(SIZE)
    record = np.array((SIZE, 2), lib.by_struct.dtype("step"))[()]
    return {
        "by name": lambda: lib.saxpy(x=x, y=y, a=2.0, threads=SIZE),
        "NumPy's scalars": lambda: lib.saxpy(x, y, a, threads=threads),
        "a list for a vector": lambda: lib.by_vector(x, y, [1.0, 2.0], threads=[SIZE, 1]),
        "a dict for a struct": lambda: lib.by_struct(x, y, {"count": SIZE, "a": 2.0}, threads=SIZE),
        "a record for a struct": lambda: lib.by_struct(x, y, record, threads=SIZE),
    } | front_doors(x, y)


def triton_call(x: Any, y: Any) -> Call:
    global tl  # Triton looks a kernel's names up among the globals.
    import triton
    import triton.language as tl

    @triton.jit
    def saxpy(x, y, a):  # type: ignore[no-untyped-def]
        i = tl.arange(0, 256)
        tl.store(y + i, tl.load(y + i) + a * tl.load(x + i))

    return lambda: saxpy[(1,)](x, y, 2.0)


def other_libraries(lib: galvan.Library, plain: Call) -> Iterator[Row]:
    device, is_cuda = lib.device, lib.device.driver == "cuda"
    if torch := installed("torch"):
        x, y = torch.zeros(2, SIZE, device=device.driver)
        peer = ("Triton", triton_call(x, y)) if is_cuda else ("the plain call", plain)
        calls = {"call": lambda: lib.saxpy(x, y, 2.0, threads=SIZE)} | front_doors(x, y)
        for name, call in calls.items():
            yield race(device, f"{name}, PyTorch's tensors", call, *peer)
    if is_cuda and (cupy := installed("cupy")):
        u, v = cupy.zeros((2, SIZE), np.float32)
        raw, a = cupy.RawKernel(CUDA_SOURCE, "saxpy"), np.float32(2)
        peer = "CuPy's RawKernel", lambda: raw((1,), (SIZE,), (u, v, a))
        yield race(device, "the plain call", plain, *peer)
        yield race(device, "call, CuPy's arrays", lambda: lib.saxpy(u, v, 2.0, threads=SIZE), *peer)
    if not is_cuda and (mx := installed("mlx.core")):
        call = front_doors(mx.zeros(SIZE), None)["metal_kernel"]
        yield race(device, "metal_kernel, MLX's arrays", call, "the plain call", plain)


def many_threads(lib: galvan.Library) -> Iterator[Row]:
    """The same 8,000 dispatches, from one thread or from eight with a queue each."""
    device = lib.device

    def worker() -> Call:
        queue, commands = galvan.Queue(device), galvan.CommandBuffer(device)
        x = galvan.zeros(SIZE, device=device)
        for _ in range(100):
            commands.dispatch(lib.saxpy, x, x, 0.0, threads=SIZE)

        def work() -> None:
            for _ in range(10):
                queue.submit(commands)
            queue.synchronize()

        return work

    workers = [worker() for _ in range(8)]
    with ThreadPoolExecutor(len(workers)) as pool:
        yield race(
            device,
            "8,000 dispatches from 8 threads and queues",
            lambda: list(pool.map(lambda work: work(), workers)),
            "from one thread",
            lambda: [work() for work in workers],
        )


def rows(device: galvan.Device) -> Iterator[Row]:
    os.environ["GALVAN_DEVICE"] = device.uri
    lib = galvan.compile(SOURCE, device=device)
    both: Any = np.zeros((2, SIZE), np.float32)
    both = both if device.driver == "cpu" else galvan.asarray(both, device=device)
    x, y = both[0], both[1]

    def plain() -> None:
        lib.saxpy(x, y, 2.0, threads=SIZE)

    for name, call in forms(lib, x, y).items():
        yield race(device, name, call, "the plain call", plain)
    yield from other_libraries(lib, plain)
    numbers, out = np.linspace(0, 1, 10**6).tolist(), galvan.zeros(10**6, device=device)
    yield race(
        device,
        "a list of a million floats",
        lambda: lib.saxpy(numbers, out, 2.0, threads=len(numbers)),
        "np.array",
        lambda: np.array(numbers, np.float32),
    )
    yield from many_threads(lib)
