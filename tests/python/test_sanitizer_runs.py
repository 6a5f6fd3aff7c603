"""What the sanitizer knows of a program's buffers, and how it uses several threads."""

import sys

import numpy as np
import pytest

import galvan

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sanitizer runs only on Linux")

SOURCE = """
    #define PLACE uint i [[thread_position_in_grid]]
    kernel void fill(device half* o, PLACE) { o[i] = 1; }
    kernel void twice(device const half* x, device half* o, PLACE) { o[i] = 2 * x[i]; }
    kernel void put(device uint* o, constant uint& value, PLACE) { o[i] = value; }
    kernel void add(device uint* o, constant uint& last, PLACE) { o[metal::min(i, last)] += 1 + i; }
    kernel void wrap(device uint* o, constant uint& n, PLACE) { o[i % n] += 1; }
"""


def library(workers=2):
    return galvan.compile(SOURCE, device=f"cpu://?sanitize=1&workers={workers}")


def test_a_buffer_must_be_written_before_it_is_read():
    kernels = library()
    device = kernels.device
    for _ in range(2):  # The second buffer reuses the first one's memory.
        x, o = (galvan.empty(101, "float16", device=device) for _ in range(2))
        kernels["fill"](x, threads=100)
        with pytest.raises(galvan.Error, match=r"offset 200 of 'x'.*since the buffer was made"):
            kernels["twice"](x, o, threads=101)
            device.synchronize()
        kernels["fill"](x, threads=101)
        kernels["twice"](x, o, threads=101)
        assert (o.numpy() == 2).all()
        del x, o


def test_any_value_that_a_kernel_stores_counts_as_written():
    kernels = library()
    o = galvan.empty(4, "uint32", device=kernels.device)
    first = int(o.numpy()[0])
    kernels["put"](o, first, threads=4)
    kernels["add"](o, 3, threads=4)
    assert list(o.numpy() - first) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("kernel", "number", "count"),
    [("add", 1 << 17, 0), ("add", (1 << 17) - 2, 2), ("wrap", 1 << 16, 1)],
)
def test_several_threads_give_the_findings_and_the_memory_of_one(kernel, number, count):
    outcomes = []
    for workers in (1, 4):
        uri = f"cpu://?sanitize=1&workers={workers}&sanitize_levels=data-race:warning"
        kernels = galvan.compile(SOURCE, device=uri)
        o = galvan.asarray(np.arange(1 << 17, dtype=np.uint32), device=kernels.device)
        kernels[kernel](o, number, threads=1 << 17, group_size=256)
        outcomes.append((o.numpy().tobytes(), [x.text for x in kernels.device.take_findings()]))
    assert outcomes[0] == outcomes[1]
    assert len(outcomes[0][1]) == count
