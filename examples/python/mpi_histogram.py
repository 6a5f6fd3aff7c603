"""One process for each device: each counts its own samples, and MPI adds the counts up in place.

mpiexec -n 2 python mpi_histogram.py
"""

import numpy as np
from mpi4py import MPI

import galvan

SAMPLES = 1_000_000
BINS = 256
SOURCE = """
#include <metal_stdlib>
using namespace metal;

kernel void histogram(device const uchar* samples, device atomic_uint* counts,
                      uint i [[thread_position_in_grid]]) {
  atomic_fetch_add_explicit(&counts[samples[i]], 1, memory_order_relaxed);
}
"""


def samples_of(rank: int) -> np.typing.NDArray[np.uint8]:
    return np.random.default_rng(rank).integers(BINS, size=SAMPLES, dtype=np.uint8)


def choose_device(world: MPI.Comm) -> galvan.Device:
    """Deals this machine's GPUs out to its ranks, or gives each the CPU."""
    uris = galvan.devices()
    gpus = [uri for uri in uris if not uri.startswith("cpu")] or uris
    return galvan.Device(gpus[world.Split_type(MPI.COMM_TYPE_SHARED).rank % len(gpus)])


def main() -> None:
    world = MPI.COMM_WORLD
    device = choose_device(world)

    # Both the host and the GPU reach shared memory, so this needs no CUDA-aware MPI.
    counts = galvan.zeros(BINS, np.uint32, device=device, shared=True)
    galvan.compile(SOURCE, device=device).histogram(samples_of(world.rank), counts, threads=SAMPLES)
    world.Allreduce(MPI.IN_PLACE, memoryview(counts))  # Taking the view waits for the kernel.

    expected = sum(np.bincount(samples_of(rank), minlength=BINS) for rank in range(world.size))
    np.testing.assert_array_equal(counts.numpy(), expected)
    if world.rank == 0:
        print(f"{world.size} ranks counted {counts.numpy().sum()} samples, as NumPy does")


if __name__ == "__main__":
    main()
