"""matmul2d against NumPy, in each scope, type and layout, with tiles that hang over the edges."""

from math import ceil

import ml_dtypes
import numpy as np
import pytest

import galvan

DTYPES = {
    "float": np.float32,
    "half": np.float16,
    "bfloat": ml_dtypes.bfloat16,
    "int8_t": np.int8,
    "uchar": np.uint8,
    "int": np.int32,
}
PRELUDE = """
#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>
using namespace metal;
using namespace mpp::tensor_ops;
using mode = matmul2d_descriptor::mode;
"""
TILED = """
kernel void k(device A* a, device B* b, device C* c, constant int3& size,
              uint2 at [[threadgroup_position_in_grid]]) {
  const int m = size.x, n = size.y, k = size.z, top = at.y * TM, first = at.x * TN;
  auto left = TL ? tensor(a, dextents<int, 2>(m, k)).slice(top, 0)
                 : tensor(a, dextents<int, 2>(k, m)).slice(0, top);
  auto right = TR ? tensor(b, dextents<int, 2>(k, n)).slice(0, first)
                  : tensor(b, dextents<int, 2>(n, k)).slice(first, 0);
  auto result = tensor(c, dextents<int, 2>(n, m)).slice(first, top);
  matmul2d<matmul2d_descriptor(TM, TN, dynamic_extent, TL, TR, false, mode::MODE), SCOPE> op;
#if IS_COOPERATIVE
  auto sums = op.get_destination_cooperative_tensor<decltype(left), decltype(right), C>();
  sums.load(result);
  op.run(left, right, sums);
  sums.store(result);
#else
  op.run(left, right, result);
#endif
}
"""


def build(device, source, **defines):
    return galvan.compile(PRELUDE + source, device=device, std="metal4.0", defines=defines)["k"]


def whole_numbers(rng, element, *shape):
    """Small enough that every sum is exact, in any order."""
    return rng.integers(0 if element == "uchar" else -3, 4, shape).astype(DTYPES[element])


def run(kernel, *arrays, scalars=(), **grid):
    """Gives the last array as the kernel leaves it."""
    uploaded = [galvan.asarray(np.array(x, order="C"), device=kernel.device) for x in arrays]
    kernel(*uploaded, *scalars, **grid)
    return uploaded[-1].numpy()


CASES = [
    # Types, the tile, SIMD-groups (0 for one thread), and the transposes.
    ("half half float", (128, 256), 8, "nn"),
    ("half half half", (128, 64), 4, "nt"),
    ("bfloat bfloat float", (64, 192), 4, "tn"),
    ("bfloat bfloat bfloat", (128, 128), 8, "tt"),
    ("float float float", (64, 32), 4, "nn"),
    ("float half float", (32, 64), 2, "nt"),
    ("half bfloat float", (24, 40), 3, "tn"),
    ("int8_t int8_t int", (32, 32), 4, "nt"),
    ("uchar uchar int", (16, 32), 1, "nn"),
    ("int8_t bfloat float", (8, 24), 1, "tt"),
    ("half half float", (32, 32), 1, "nt"),
    ("float float float", (3, 2), 0, "nn"),
]


@pytest.mark.parametrize(("types", "tile", "groups", "layout"), CASES, ids=str)
def test_a_tiled_product(device, types, tile, groups, layout):
    index = CASES.index((types, tile, groups, layout))
    accumulates, elements = index % 3 != 1, types.split()
    kernel = build(
        device,
        TILED,
        **dict(zip("ABC", elements, strict=True)),
        TM=tile[0],
        TN=tile[1],
        TL=int(layout[0] == "t"),
        TR=int(layout[1] == "t"),
        SCOPE=f"execution_simdgroups<{groups}>" if groups else "execution_thread",
        MODE="multiply_accumulate" if accumulates else "multiply",
        IS_COOPERATIVE=index % 2,
    )
    rng = np.random.default_rng(index)
    shapes = (*tile, 64), (tile[0] + 8, tile[1] + 56, 456), (tile[0] + 3, tile[1] - 1, 147)
    for m, n, k in (*shapes, (2, 2, 1)):
        sizes = (m, k), (k, n), (m, n)
        a, b, c = (whole_numbers(rng, *it[:1], *it[1]) for it in zip(elements, sizes, strict=True))
        stored = [x.T if way == "t" else x for x, way in zip((a, b), layout, strict=True)]
        grid = {"groups": (ceil(n / tile[1]), ceil(m / tile[0])), "group_size": 32 * groups or 1}
        result = run(kernel, *stored, c, scalars=[(m, n, k)], **grid)
        expected = a.astype(float) @ b.astype(float) + accumulates * c.astype(float)
        np.testing.assert_array_equal(result.astype(float), expected.astype(c.dtype).astype(float))


FRAGMENTS = """
template <class Cooperative>
void fill(thread Cooperative& tensor, device half* stored, int columns, uint lane) {
  for (int i = 0; i < tensor.get_capacity(); i++) {
    const int2 corner = 16 * int2(i / 8 % (columns / 16), i / 8 / (columns / 16));
    const int row = 4 * (lane >> 4) + (lane >> 1 & 3) + 8 * (i % 8 >> 2);
    const int column = 8 * (lane >> 3 & 1) + 4 * (lane & 1) + (i & 3);
    tensor[i] = stored[(corner.y + row) * columns + corner.x + column];
  }
}

kernel void k(device half* a, device half* b, device half* c, device float* out,
              uint lane [[thread_index_in_simdgroup]]) {
  matmul2d<matmul2d_descriptor(16, 32, 16, TL, TR, true, mode::multiply_accumulate),
           execution_simdgroup> op;
  auto left = op.get_left_input_cooperative_tensor<half, half, float>();
  auto right = op.get_right_input_cooperative_tensor<half, half, float>();
  auto sums = op.get_destination_cooperative_tensor<decltype(left), decltype(right), float>();
  fill(left, a, 16, lane);
  fill(right, b, TR ? 16 : 32, lane);
  fill(sums, c, 32, lane);
  op.run(left, right, sums);
  auto in_memory = tensor(b, extents<int, TR ? 16 : 32, TR ? 32 : 16>());
  op.run(left, in_memory, sums);
  sums.store(tensor(out, extents<int, 32, 16>()));
}
"""


@pytest.mark.parametrize("layout", ["nn", "nt", "tn", "tt"])
def test_lanes_hold_the_elements_that_mlx_assumes(device, layout):
    kernel = build(device, FRAGMENTS, TL=int(layout[0] == "t"), TR=int(layout[1] == "t"))
    rng = np.random.default_rng(1)
    a, b, c = (whole_numbers(rng, "half", *shape) for shape in [(16, 16), (16, 32), (16, 32)])
    stored = [x.T if way == "t" else x for x, way in zip((a, b), layout, strict=True)]
    result = run(kernel, *stored, c, np.zeros((16, 32), np.float32), threads=32)
    np.testing.assert_array_equal(result, 2 * a @ b + c)


CHAINED = """
kernel void k(device half* a, device float* b, device float* out,
              uint lane [[thread_index_in_simdgroup]]) {
  auto halves = tensor(a, extents<int, 16, 16>());
  auto floats = tensor(b, extents<int, 32, 16>());
  matmul2d<matmul2d_descriptor(16, 16, 16), execution_simdgroup> first;
  matmul2d<matmul2d_descriptor(16, 32, 16), execution_simdgroup> second;
  using Halves = decltype(halves);
  auto square = first.get_destination_cooperative_tensor<Halves, Halves, float>();
  first.run(halves, halves, square);
  if (!second.is_compatible_as_left_input<float, float, float>(square)) return;
  auto left = second.get_left_input_cooperative_tensor<float, float, float>(square);
  auto sums = second.get_destination_cooperative_tensor<decltype(left), decltype(floats), float>();
  second.run(left, floats, sums);
  const int row = 4 * (lane >> 4) + (lane >> 1 & 3), column = (lane >> 1 & 4) + 2 * (lane & 1);
  for (int i = 0; i < 16; i++)
    out[32 * (row + 8 * (i / 8)) + column + i % 8 / 2 * 8 + i % 2] = sums[i];
}
"""


def test_a_result_feeds_a_strict_product_whose_lanes_hold_plain_tiles(device):
    rng = np.random.default_rng(4)
    a, b = whole_numbers(rng, "half", 16, 16), whole_numbers(rng, "float", 16, 32)
    result = run(build(device, CHAINED), a, b, np.zeros_like(b), threads=32)
    np.testing.assert_array_equal(result, a @ a @ b)


REDUCTIONS = """
kernel void k(device float* a, device float* b, device float* out) {
  auto left = tensor(a, extents<int, 8, 24>());
  auto right = tensor(b, extents<int, 40, 8>());
  using L = decltype(left);
  using R = decltype(right);
  matmul2d<matmul2d_descriptor(24, 40, 8), execution_simdgroup> op;
  auto sums = op.get_destination_cooperative_tensor<L, R, float>();
  auto rows = op.get_row_reduction_destination_cooperative_tensor<L, R, float>();
  auto columns = op.get_column_reduction_destination_cooperative_tensor<L, R, float>();
  op.run(left, right, sums);
  reduce_rows(sums, rows, reduction_operation::max, -INFINITY);
  reduce_columns(sums, columns);
  if (!is_iterator_compatible(sums, rows)) return;
  for (auto it = sums.begin(); it != sums.end(); it++) {
    *it += 1000 * *rows.map_iterator(it) - *columns.map_iterator(it);
  }
  sums.store(tensor(out, extents<int, 40, 24>()));
  reduce_columns(sums, columns, reduction_operation::min,
                 reduction_operation_identity<float>::min_identity);
  columns.store(tensor(out + 40 * 24, dextents<int, 1>(40)));
}
"""


def test_reductions(device):
    rng = np.random.default_rng(2)
    a, b = whole_numbers(rng, "float", 24, 8), whole_numbers(rng, "float", 8, 40)
    result = run(build(device, REDUCTIONS), a, b, np.zeros((25, 40), np.float32), threads=32)
    product = a @ b
    expected = product + 1000 * product.max(1, keepdims=True) - product.sum(0)
    np.testing.assert_array_equal(result, np.vstack([expected, expected.min(0)]))


CONVOLUTION = """
kernel void k(device half* x, device half* w, device float* y,
              uint2 at [[threadgroup_position_in_grid]]) {
  auto source = tensor(x, dextents<int, 4>(20, 13, 9, 1));
  auto weights = tensor(w, dextents<int, 4>(OUTPUTS, 20, 3, 2));
  auto result = tensor(y, dextents<int, 4>(OUTPUTS, 7, 9, 1)).slice(0, 4 * at.x, 8 * at.y, 0);
  constexpr auto shape = convolution2d_descriptor(
      int4(OUTPUTS, 4, 8, 1), int4(20, 13, 9, 1), int2(3, 2), convolution2d_activation_layout::nhwc,
      convolution2d_weights_layout::hwio, int2(2, 1), int2(1, 3));
  convolution2d<shape, execution_simdgroups<2>> op;
  op.set_offsets(int2(8 * at.x, 8 * at.y));
  op.run(source, weights, result);
}
"""


@pytest.mark.parametrize("outputs", [16, 32])
def test_convolution(device, outputs):
    rng = np.random.default_rng(3)
    x, w = whole_numbers(rng, "half", 9, 13, 20), whole_numbers(rng, "half", 2, 3, 20, outputs)
    kernel, blank = build(device, CONVOLUTION, OUTPUTS=outputs), np.ones((9, 7, outputs), "f")
    result = run(kernel, x, w, blank, groups=(2, 2), group_size=64)
    padded = np.pad(x.astype(float), [(2, 1), (1, 1), (0, 0)])
    expected = sum(padded[3 * i : 3 * i + 9, j : j + 13 : 2] @ w[i, j] for i, j in np.ndindex(2, 3))
    np.testing.assert_array_equal(result, expected)
