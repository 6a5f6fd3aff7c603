"""The Metal kernels whose headers MLX's package installs, against MLX's own results on the CPU."""

from math import ceil
from pathlib import Path

import numpy as np
import pytest

import galvan

pytestmark = pytest.mark.full

TYPES = {"float32": "float", "float16": "half", "bfloat16": "bfloat16_t", "int32": "int"}
TOLERANCES = {"float32": 1e-4, "float16": 1e-2, "bfloat16": 5e-2, "int32": 0}
REDUCE = ["atomic.h", "reduction/ops.h", "reduce.h"]
QUANTIZED = ["steel/gemm/gemm.h", "quantized_utils.h", "quantized.h"]


@pytest.fixture
def mx():
    mx = pytest.importorskip("mlx.core")
    mx.random.seed(0)
    with mx.stream(mx.cpu):
        yield mx


@pytest.fixture
def build(mx, device):
    """Instantiates one of MLX's kernel templates."""

    def build(headers, instance, constants=None, std=None):
        lines = [f'#include "mlx/backend/metal/kernels/{name}"' for name in ["utils.h", *headers]]
        lines.append(f'template [[host_name("k")]] [[kernel]] decltype({instance}) {instance};')
        folder = Path(mx.__file__).parent / "include"
        lib = galvan.compile(
            "\n".join(lines), device=device, include_directories=[folder], math="safe", std=std
        )
        return lib.kernel("k", constants)

    return build


def random(mx, shape, dtype):
    return (mx.random.normal(shape) * (100 if dtype == "int32" else 1)).astype(getattr(mx, dtype))


def wide(mx, *arrays):
    """The references are computed in float32, so that only the kernel's rounding is in doubt."""
    return [a.astype(mx.float32) if a.dtype in (mx.float16, mx.bfloat16) else a for a in arrays]


def check(out, expected, dtype):
    expected = np.array(expected)
    actual = galvan.asarray(out, expected.dtype).numpy()
    tolerance = TOLERANCES[dtype]
    np.testing.assert_allclose(actual, expected, tolerance, tolerance * np.abs(expected).mean())


@pytest.mark.parametrize(
    ("name", "length", "dtype"),
    [("single_row", 1000, "float32"), ("single_row", 333, "float16"), ("looped", 5000, "bfloat16")],
)
def test_softmax(mx, build, name, length, dtype):
    kernel = build(["softmax.h"], f"softmax_{name}<{TYPES[dtype]}, float>")
    x = random(mx, (3, length), dtype)
    out = galvan.zeros(x.shape, dtype, device=kernel.device)
    kernel(x, out, length, groups=3, group_size=min(32 * ceil(length / 128), 1024))
    check(out, mx.softmax(*wide(mx, x), axis=-1), dtype)


@pytest.mark.parametrize(
    ("op", "dtype"), [("Sum", "float32"), ("Max", "bfloat16"), ("Min", "int32")]
)
def test_reductions(mx, build, op, dtype):
    type_ = TYPES[dtype]
    x = random(mx, (8, 3001), dtype)
    expected = getattr(mx, op.lower())(*wide(mx, x), axis=1)
    for name, rest, groups in [
        ("all_reduce", [x.size, 3001], 8),
        ("row_reduce_simple", [3001, 8], 2),
    ]:
        kernel = build(REDUCE, f"{name}<{type_}, {type_}, {op}<{type_}>>")
        out = galvan.zeros(8, dtype, device=kernel.device)
        kernel(x, out, *rest, groups=(1, groups), group_size=256)
        check(out, expected, dtype)


@pytest.mark.parametrize(
    ("op", "dtype", "inclusive", "reverse"),
    [
        ("Sum", "float32", True, False),
        ("Sum", "int32", False, True),
        ("Max", "float16", True, True),
    ],
)
def test_scans(mx, build, op, dtype, inclusive, reverse):
    type_ = TYPES[dtype]
    flags = f"{inclusive:d}, {reverse:d}"
    kernel = build(["scan.h"], f"contiguous_scan<{type_}, {type_}, Cum{op}<{type_}>, 4, {flags}>")
    x = random(mx, (3, 1234), dtype)
    out = galvan.zeros(x.shape, dtype, device=kernel.device)
    kernel(x, out, 1234, groups=(1, 3), group_size=128)
    scan = getattr(mx, f"cum{op.lower()}")
    check(out, scan(*wide(mx, x), axis=1, inclusive=inclusive, reverse=reverse), dtype)


@pytest.mark.parametrize(("dtype", "is_argsort"), [("float32", False), ("float16", True)])
def test_sorts(mx, build, dtype, is_argsort):
    result = "uint32_t" if is_argsort else TYPES[dtype]
    kernel = build(["sort.h"], f"block_sort<{TYPES[dtype]}, {result}, {is_argsort:d}, 128, 4>")
    x = random(mx, (3, 500), dtype)
    out = galvan.zeros(x.shape, "uint32" if is_argsort else dtype, device=kernel.device)
    kernel(x, out, 500, 1, 1, 500, 500, groups=(1, 3), group_size=128)
    np.testing.assert_array_equal(out, np.array((mx.argsort if is_argsort else mx.sort)(x, axis=1)))


@pytest.mark.parametrize(
    ("rows", "bits", "dtype"),
    [
        (1, 4, "float32"),
        (1, 3, "float16"),
        (1, 8, "bfloat16"),
        (40, 4, "float16"),
        (40, 6, "float32"),
    ],
)
def test_quantized_products(mx, build, rows, bits, dtype):
    depth, columns = 1024, 64
    x = random(mx, (rows, depth), dtype)
    w, scales, biases = mx.quantize(random(mx, (columns, depth), dtype), group_size=64, bits=bits)
    if rows == 1:
        kernel = build(QUANTIZED, f"affine_qmv_fast<{TYPES[dtype]}, 64, {bits}, false, false>")
        sizes, grid = [depth, columns], {"groups": (1, columns // 8), "group_size": (32, 2)}
    else:
        kernel = build(QUANTIZED, f"affine_qmm_t<{TYPES[dtype]}, 64, {bits}, false, true, false>")
        sizes, grid = [depth, columns, rows], {"groups": (2, 2), "group_size": (32, 2, 2)}
    out = galvan.zeros((rows, columns), dtype, device=kernel.device)
    no_batches = [0] * 8
    kernel(w, scales, biases, x, out, *sizes, *no_batches, **grid)
    x, scales, biases = wide(mx, x, scales, biases)
    check(out, mx.quantized_matmul(x, w, scales, biases, group_size=64, bits=bits), dtype)


@pytest.mark.parametrize(
    ("dtype", "m", "n", "k", "transpose_b"),
    [("float32", 70, 45, 37, False), ("float16", 64, 96, 64, True), ("bfloat16", 33, 64, 48, True)],
)
def test_steel_gemm(mx, build, dtype, m, n, k, transpose_b):
    kernel = build(
        ["steel/gemm/gemm.h", "steel/gemm/kernels/steel_gemm_fused.h"],
        f"gemm<{TYPES[dtype]}, 32, 32, 16, 2, 2, false, {transpose_b:d}, float>",
        dict.fromkeys(["has_batch", "use_out_source", "do_axpby"], False)
        | {"align_M": m % 32 == 0, "align_N": n % 32 == 0, "align_K": k % 16 == 0},
    )
    a, b = random(mx, (m, k), dtype), random(mx, (n, k) if transpose_b else (k, n), dtype)
    out = galvan.zeros((m, n), dtype, device=kernel.device)
    tiles = ceil(n / 32), ceil(m / 32)
    params = dict.fromkeys(kernel.dtype("params").names, 0)
    params.update(M=m, N=n, K=k, lda=k, ldb=b.shape[1], ldd=n, tiles_n=tiles[0], tiles_m=tiles[1])
    params.update(gemm_k_iterations_aligned=k // 16)
    kernel(a, b, D=out, params=params, groups=tiles, group_size=(32, 2, 2))
    a, b = wide(mx, a, b)
    check(out, a @ (b.T if transpose_b else b), dtype)


@pytest.mark.parametrize(("dtype", "is_causal"), [("float32", False), ("float16", True)])
def test_steel_attention(mx, build, dtype, is_causal):
    heads, queries, keys, width = 4, 40, 70, 64
    kernel = build(
        ["steel/attn/kernels/steel_attention.h"],
        f"attention<{TYPES[dtype]}, 32, 32, {width}, {width}, 4, 1, {TYPES[dtype]}, float>",
        dict.fromkeys(["align_Q", "align_K", "has_mask", "has_sinks", "save_lse"], False)
        | {"do_causal": is_causal, "window_size": 0},
    )
    q = random(mx, (1, heads, queries, width), dtype)
    k, v = (random(mx, (1, heads // 2, keys, width), dtype) for _ in range(2))
    out = galvan.zeros(q.shape, dtype, device=kernel.device)
    params = {"B": 1, "H": heads, "D": width, "gqa_factor": 2, "scale": 0.125}
    params["qL_off"] = keys - queries
    for side, length in ("Q", queries), ("K", keys):
        params |= {f"N{side}": ceil(length / 32), f"N{side}_aligned": length // 32}
        params |= {f"{side.lower()}L": length, f"{side.lower()}L_rem": length % 32}
    for name, array in zip("QKVO", (q, k, v, q), strict=True):
        params[f"{name}_strides"] = [array.size, array.shape[2] * width, width]
    kernel(q, k, v, out, params, groups=(params["NQ"], heads), group_size=(32, 4))
    mask = "causal" if is_causal else None
    check(
        out, mx.fast.scaled_dot_product_attention(*wide(mx, q, k, v), scale=0.125, mask=mask), dtype
    )


@pytest.mark.parametrize(("dtype", "transpose_b"), [("float16", True), ("bfloat16", False)])
def test_nax_gemm(mx, build, dtype, transpose_b):
    m, n, k = 70, 128, 96
    kernel = build(
        ["steel/gemm/gemm_nax.h", "steel/gemm/kernels/steel_gemm_fused_nax.h"],
        f"gemm<{TYPES[dtype]}, 64, 64, 64, 2, 2, false, {transpose_b:d}, float>",
        dict.fromkeys(["has_batch", "use_out_source", "do_axpby", "align_M", "align_K"], False)
        | {"align_N": True},
        "metal4.1",
    )
    a, b = random(mx, (m, k), dtype), random(mx, (n, k) if transpose_b else (k, n), dtype)
    out = galvan.zeros((m, n), dtype, device=kernel.device)
    params = dict.fromkeys(kernel.dtype("params").names, 0)
    params.update(M=m, N=n, K=k, lda=k, ldb=b.shape[1], ldd=n, tiles_n=2, tiles_m=2)
    params.update(gemm_k_iterations_aligned=1)
    kernel(a, b, D=out, params=params, groups=(2, 2), group_size=(32, 2, 2))
    a, b = wide(mx, a, b)
    check(out, a @ (b.T if transpose_b else b), dtype)
