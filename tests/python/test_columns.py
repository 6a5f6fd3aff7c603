"""Grids that are one thread wide, for which cpu builds a kernel of its own."""

import numpy as np
import pytest

import galvan

SOURCE = """
kernel void places(device uint4* out, uint3 at [[thread_position_in_grid]],
                   uint3 grid [[threads_per_grid]]) {
  out[at.z * grid.y + at.y] = uint4(at, 0);
}
kernel void in_groups(device uint4* out, uint3 at [[thread_position_in_grid]],
                      uint3 grid [[threads_per_grid]],
                      uint3 inside [[thread_position_in_threadgroup]]) {
  out[at.z * grid.y + at.y] = uint4(inside, 0);
}"""


@pytest.mark.parametrize("grid", [(1, 70, 3), (1, 1, 33), (1, 5000, 1), (1, 31, 1)])
@pytest.mark.parametrize("group", [(1, 32, 1), (8, 3, 2), (1, 1, 1)])
def test_positions(device, grid, group):
    library = galvan.compile(SOURCE, device=device)
    z, y = np.indices(grid[:0:-1]).reshape(2, -1)
    for kernel, limits in (library.places, grid), (library.in_groups, group):
        out = np.full((y.size, 4), 9, np.uint32)
        kernel(out, threads=grid, group_size=group)
        assert out.T.tolist() == [
            [0] * y.size,
            list(y % limits[1]),
            list(z % limits[2]),
            [0] * y.size,
        ]
