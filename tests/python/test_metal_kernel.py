"""The rules of mlx.core.fast.metal_kernel, on NumPy's arrays and without MLX's prelude."""

import re
import sys
import types

import ml_dtypes
import numpy as np
import pytest

import galvan
from galvan._compat import metal_kernel as _metal_kernel

f32 = np.float32
ONE_THREAD = {"grid": (1, 1, 1), "threadgroup": (1, 1, 1)}
SCALE = "uint i = thread_position_in_grid.x;\nout[i] = T(N) * T(x[i]) + (NEGATE ? -bias : bias);"


@pytest.fixture(autouse=True)
def without_mlx(default_device, monkeypatch):
    monkeypatch.setitem(sys.modules, "mlx", None)
    _metal_kernel._prelude.cache_clear()
    yield
    _metal_kernel._prelude.cache_clear()
    _metal_kernel._make_kernel.cache_clear()


def scale(x, bias=0.5, **options):
    kernel = galvan.metal_kernel("scale", ["x", "bias"], ["out"], SCALE)
    defaults = {
        "inputs": [x, bias],
        "output_shapes": [x.shape],
        "output_dtypes": [f32],
        "grid": (x.size, 1, 1),
        "threadgroup": (256, 1, 1),
        "template": [("T", f32), ("N", -3), ("NEGATE", True)],
    }
    return kernel(**defaults | options)


def test_templates_scalars_and_the_kind_of_output(default_device):
    x = np.arange(300, dtype=f32).reshape(3, 100)
    (out,) = scale(x)
    assert type(out) is np.ndarray
    np.testing.assert_array_equal(out, -3 * x - 0.5, strict=True)
    np.testing.assert_array_equal(scale(x.T)[0], -3 * x.T - 0.5)
    (out,) = scale(galvan.asarray(x), np.array(1, f32))
    assert type(out) is galvan.Array and out.device is default_device
    np.testing.assert_array_equal(out, -3 * x - 1)


def test_calls_of_one_kind_are_repeated_from_c(default_device, monkeypatch):
    body = "uint i = thread_position_in_grid.x; out[i] += x[i * x_strides[0]] + x_shape[1] + n;"
    kernel = galvan.metal_kernel("first", ["x", "n"], ["out"], body)

    def run(x, n):
        grid = {"grid": (len(x), 1, 1), "threadgroup": (32, 1, 1)}
        (out,) = kernel(
            inputs=[x, n],
            output_shapes=[[len(x) + 1]],
            output_dtypes=[np.int64],
            init_value=7,
            **grid,
        )
        assert out.tolist() == [*(int(a) + x.shape[1] + n + 7 for a in x[:, 0]), 7]

    x = np.arange(40, dtype=np.int32).reshape(5, 8)
    run(x, 1)
    run(x, 2**40)
    if default_device.driver == "cpu":
        monkeypatch.delattr(type(kernel), "_bind")
    run(x.T, 2**41)
    run(x[1:, 3:], -2)


def test_the_generated_text(capsys):
    source = """
        // a_ndim, thread_index_in_simdgroup and n_shape count, even in a comment.
        first[0] = a_shape[1] + a_strides[0] + b[7] + n + big + flag + z.imag + helper();
        second[0] = 2;"""
    header = "int helper() { return 1000; }  // b_shape grid_size"
    names = ["a", "b", "n", "big", "flag", "z"]
    first, second = galvan.metal_kernel("text", names, ["first", "second"], source, header)(
        inputs=[np.zeros((1, 7), np.float16), np.arange(8, dtype=np.uint8), 20, 2**40, True, 0j],
        output_shapes=[(), [1]],
        output_dtypes=[f32, ml_dtypes.bfloat16],
        verbose=True,
        **ONE_THREAD,
    )
    assert (first.shape, first, second.dtype, second[0]) == ((), 2**40, ml_dtypes.bfloat16, 2)
    text = capsys.readouterr().out
    assert text.index(header) < text.index("[[kernel]]") < text.index(source)
    name = "custom_kernel_text_float16_tc_uint8_t_int32_ts_int64_ts_bools_complex64_ts"
    assert f"void {name}_float_bfloat16_t(" in text
    assert re.findall(r"^  (\S.*\]\])", text, re.MULTILINE) == [
        "const constant float16_t* a [[buffer(0)]]",
        "const constant int* a_shape [[buffer(1)]]",
        "const constant int64_t* a_strides [[buffer(2)]]",
        "const constant int& a_ndim [[buffer(3)]]",
        "const device uint8_t* b [[buffer(4)]]",
        "const constant int32_t& n [[buffer(5)]]",
        "const constant int64_t& big [[buffer(6)]]",
        "const constant bool& flag [[buffer(7)]]",
        "const constant complex64_t& z [[buffer(8)]]",
        "device float* first [[buffer(9)]]",
        "device bfloat16_t* second [[buffer(10)]]",
        "uint thread_index_in_simdgroup [[thread_index_in_simdgroup]]",
    ]


def test_strided_inputs():
    source = """
        uint i = thread_position_in_grid.x;
        out[i] = x[elem_to_loc(i, x_shape, x_strides, x_ndim)];
        stride[0] = x_strides[0];"""
    kernel = galvan.metal_kernel("s", ["x"], ["out", "stride"], source, ensure_row_contiguous=False)
    base = np.arange(48, dtype=f32).reshape(6, 8)
    for x, stride in (base[1::2, 2:], 16), (np.broadcast_to(base[0], (2, 8)), 0), (base[::-2], 8):
        out, seen = kernel(
            inputs=[x],
            output_shapes=[x.shape, 1],
            output_dtypes=[f32, np.int64],
            grid=(x.size, 1, 1),
            threadgroup=(32, 1, 1),
        )
        assert (out.tolist(), seen[0]) == (x.tolist(), stride)


def test_atomic_outputs_and_init_value():
    source = "atomic_fetch_add_explicit(&sums[1], 0.5f, memory_order_relaxed);"
    sums, untouched = galvan.metal_kernel("a", [], ["sums", "rest"], source, atomic_outputs=True)(
        inputs=[],
        output_shapes=[(3,), (2,)],
        output_dtypes=[f32, np.int32],
        grid=(10, 10, 1),
        threadgroup=(8, 4, 1),
        init_value=-2.0,
    )
    assert (sums.tolist(), untouched.tolist()) == ([-2, 48, -2], [-2, -2])


def test_all_twenty_built_ins():
    # For the last thread of a 70 x 3 grid, whose 64 x 4 x 2 threadgroup is clamped to 64 x 3 x 1.
    expected = {
        "thread_position_in_grid.x": 69,
        "thread_position_in_threadgroup.x": 5,
        "threadgroup_position_in_grid.x": 1,
        "threads_per_grid.y": 3,
        "threads_per_threadgroup.x": 6,
        "threadgroups_per_grid.x": 2,
        "dispatch_threads_per_threadgroup.y": 3,
        "grid_origin.x": 0,
        "grid_size.x": 70,
        "thread_index_in_threadgroup": 17,
        "thread_index_in_simdgroup": 17,
        "thread_index_in_quadgroup": 1,
        "simdgroup_index_in_threadgroup": 0,
        "quadgroup_index_in_threadgroup": 4,
        "simdgroups_per_threadgroup": 1,
        "quadgroups_per_threadgroup": 5,
        "dispatch_simdgroups_per_threadgroup": 6,
        "dispatch_quadgroups_per_threadgroup": 48,
        "threads_per_simdgroup": 32,
        "thread_execution_width": 32,
    }
    source = "if (thread_position_in_grid.x != 69 || thread_position_in_grid.y != 2) return;\n"
    source += "".join(f"out[{i}] = {name};\n" for i, name in enumerate(expected))
    (out,) = galvan.metal_kernel("built_ins", [], ["out"], source)(
        inputs=[],
        output_shapes=[(20,)],
        output_dtypes=[np.uint32],
        grid=(70, 3, 1),
        threadgroup=(64, 4, 2),
    )
    assert dict(zip(expected, out.tolist(), strict=True)) == expected


def test_the_prelude():
    expected = {
        "Limits<float>::min": -np.inf,
        "Limits<float16_t>::finite_max": 65504,
        "Limits<bfloat16_t>::max": np.inf,
        "Limits<int8_t>::min": -128,
        "ceildiv(7, 2)": 4,
        "log1p(1e-10f)": 1e-10,
        "log1p(1.0f)": np.log(2),
        "elem_to_loc(uint3(1, 2, 1), x_shape, x_strides, x_ndim)": 12 + 2 * 4 + 1,
        "elem_to_loc_1(2, x_strides[0])": 24,
        "elem_to_loc_2(uint2(1, 2), x_strides)": 28,
        "elem_to_loc_3<int>(uint3(3, 2, 1), x_strides)": 23,
        "simd_shuffle_down(int64_t(lane) << 40, 1) >> 40": 1,
        "simd_shuffle(lane == 1, 1)": 1,
        "(simd_shuffle(complex64_t(lane, 2), 1) * complex64_t(0, 1)).real": -2,
        "sizeof(metal::exp(bfloat16_t(0)))": 2,
    }
    source = "uint lane = thread_index_in_simdgroup;\n" + "".join(
        f"{{ float value = float({text}); if (lane == 0) out[{i}] = value; }}\n"
        for i, text in enumerate(expected)
    )
    (out,) = galvan.metal_kernel("prelude", ["x"], ["out"], source)(
        inputs=[np.zeros((2, 3, 4), f32)],
        output_shapes=[(len(expected),)],
        output_dtypes=[f32],
        grid=(2, 1, 1),
        threadgroup=(2, 1, 1),
    )
    assert dict(zip(expected, out.tolist(), strict=True)) == pytest.approx(expected, 1e-6, 0)


def test_one_name_with_other_sources_and_math_modes():
    source = "#ifdef __FAST_MATH__\nout[0] = 10;\n#else\nout[0] = 20;\n#endif"
    for text, options, expected in [
        (source, None, 20),
        (source, {"math_mode": "fast"}, 10),
        (source.replace("20", "30"), {"math_mode": "safe"}, 30),
    ]:
        kernel = galvan.metal_kernel("same", [], ["out"], text, compile_options=options)
        (out,) = kernel(inputs=[], output_shapes=[(1,)], output_dtypes=[np.int32], **ONE_THREAD)
        assert out[0] == expected


def test_a_compile_error_has_the_line_within_source():
    kernel = galvan.metal_kernel("broken", [], ["out"], "\nout[0] = missing;", header="\n\n\n")
    with pytest.raises(RuntimeError, match=r"broken\.source:2:\d+: error"):
        kernel(inputs=[], output_shapes=[(1,)], output_dtypes=[f32], **ONE_THREAD)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output_names": []}, "at least one output"),
        ({"input_names": ["a b"]}, "not an identifier"),
        ({"compile_options": {"math_mode": "quick"}}, "quick"),
        ({"compile_options": {"speed": 1}}, "speed"),
        ({"compile_options": "fast"}, "dict"),
    ],
)
def test_bad_definitions(options, message):
    with pytest.raises(ValueError, match=message):
        galvan.metal_kernel(
            **{"name": "k", "input_names": [], "output_names": ["out"], "source": ""} | options
        )


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"inputs": [1.0]}, ValueError, "`inputs` to have size 2"),
        ({"output_shapes": []}, ValueError, "`output_shapes`"),
        ({"output_dtypes": [f32, f32]}, ValueError, "`output_dtypes`"),
        ({"template": [("T", 1.5)]}, ValueError, "'T' must be a dtype"),
        ({"template": [("T", "float")]}, ValueError, "'T' must be a dtype"),
        ({"template": [("N", 2**31)]}, OverflowError, "'N'"),
        ({"stream": types.SimpleNamespace(device="Device(cpu, 0)")}, ValueError, "GPU stream"),
        ({"threadgroup": (64, 64, 1)}, ValueError, "4096"),
        ({"output_dtypes": [np.float64]}, ValueError, "output 'out' is float64"),
        ({"bias": np.zeros(8)}, ValueError, "input 'bias' is float64"),
        ({"bias": 2**63}, OverflowError, "input 'bias'"),
        ({"bias": "1"}, TypeError, "input 'bias'"),
    ],
)
def test_bad_calls(options, error, message):
    with pytest.raises(error, match=message):
        scale(np.zeros(8, f32), **options)


def test_calls_take_keywords_only():
    with pytest.raises(TypeError, match="positional"):
        galvan.metal_kernel("k", [], ["out"], "")([], [(1,)], [f32], (1, 1, 1), (1, 1, 1))


@pytest.mark.full
@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "int8"])
def test_repeated_calls_on_mlx_arrays(dtype, monkeypatch):
    mx = pytest.importorskip("mlx.core")
    monkeypatch.setenv("GALVAN_DEVICE", "cpu")
    source = "uint i = thread_position_in_grid.x; y[i] = x[i] + step;"
    kernel = galvan.metal_kernel("add", ["x", "step"], ["y"], source)

    def add(x):
        (y,) = kernel(
            inputs=[x, mx.array(1, x.dtype)],
            output_shapes=[x.shape],
            output_dtypes=[x.dtype],
            grid=(x.size, 1, 1),
            threadgroup=(32, 1, 1),
        )
        return y

    x = mx.arange(12).reshape(3, 4).astype(getattr(mx, dtype))
    for given in [x, x, x.T, x[::-1], mx.broadcast_to(x[0], (5, 4))]:
        y = add(given)
        assert (y.dtype, y.tolist()) == (x.dtype, (given + 1).tolist())
    if dtype != "int8":
        with pytest.raises(ValueError, match="no gradient"):
            mx.grad(lambda x: add(x).sum())(x)
