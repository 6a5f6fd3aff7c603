"""Lanes that a condition has switched off must not touch what lies beside a buffer."""

import pytest

SCRIPT = """
import ctypes, mmap, sys
import numpy as np
import galvan

name, dtype, width = sys.argv[1], np.dtype(sys.argv[2]), int(sys.argv[3])
kernel = galvan.compile(f'''
kernel void k(device {name}* x, constant uint& first, constant uint& count,
              uint i [[thread_position_in_grid]]) {{
  if (i - first < count) x[i - first] += 1;
}}''', device="cpu")["k"]
size = mmap.PAGESIZE
pages = np.frombuffer(mmap.mmap(-1, 3 * size), np.uint8)
for start in (0, 2 * size):
    assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(pages.ctypes.data + start), size, 0) == 0
page = pages[size : 2 * size].view(dtype)
for first in (0, 5, 27):
    for count in (1, 7, 21, 40):
        for x in (page[: count * width], page[-count * width :]):
            page[:] = 0
            kernel(x, first, count, threads=96)
            assert (x == 1).all() and page.sum() == x.size
"""


@pytest.mark.parametrize(
    "element", [("uchar", "u1", 1), ("uint", "u4", 1), ("ushort2", "u2", 2), ("float4", "f4", 4)]
)
def test_idle_lanes_stay_inside_the_page(python, element):
    python(*element, script=SCRIPT)
