"""The rules of torch.mps.compile_shader, on NumPy's arrays."""

import struct
import sys

import numpy as np
import pytest

import galvan

f32 = np.float32

# No include, no `using` and no [[buffer]], as PyTorch's users write them.
SOURCE = """
kernel void bytes(device uchar* out, constant uchar* first, constant uchar* second,
                  uint i [[thread_position_in_grid]]) {
  out[i] = first[i];
  out[32 + i] = second[i];
}

kernel void count(device half* out, constant int& start, constant float& step,
                  uint i [[thread_position_in_grid]]) {
  auto at = [&](uint k) { return start + step * k; };
  out[i] = at(i);
}

kernel void shapes(device uint* out, uint3 at [[thread_position_in_grid]],
                   uint3 grid [[threads_per_grid]], uint3 group [[threads_per_threadgroup]]) {
  if (at.x + 1 < grid.x || at.y + 1 < grid.y || at.z + 1 < grid.z) return;
  for (int i = 0; i < 3; i++) out[i] = grid[i], out[3 + i] = group[i];
}

kernel void total(device float* out, constant float* x, uint i [[thread_position_in_grid]]) {
  threadgroup float sums[32];
  sums[i] = metal::simd_sum(x[i]);
  metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup);
  out[i] = sums[27 - i];
}

struct Inputs {
  metal::array<constant float*, 64> arrays;
};

kernel void sum_all(device float* out [[buffer(0)]], constant Inputs& inputs [[buffer(2)]],
                    uint i [[thread_position_in_grid]]) {
  for (int k = 0; k < 64; k++) out[i] += inputs.arrays[k][i];
}

struct Report {
  char file[128], function[128], message[250];
  uint line;
};
struct Reports {
  uint count;
  Report reports[30];
};

kernel void check(device int* x, device Reports* errors) {
  if (*x >= 0) return;
  errors->count = 1;
  errors->reports[0].line = 12;
  for (int i = 0; i < 8; i++) errors->reports[0].message[i] = "negative"[i];
}
"""


@pytest.fixture
def shader(default_device, libraries={}):  # noqa: B006
    if default_device not in libraries:
        libraries[default_device] = galvan.compile_shader(SOURCE)
    return libraries[default_device]


def test_attributes(shader):
    assert dir(shader) == ["bytes", "check", "count", "shapes", "sum_all", "total"]
    assert dir(galvan.compile_shader("")) == []
    assert shader.total.max_threads_per_threadgroup >= 256
    assert shader.total.thread_execution_width == 32
    assert shader.total.static_thread_group_memory_length == 128
    with pytest.raises(RuntimeError, match="no kernel named 'absent'"):
        _ = shader.absent


@pytest.mark.parametrize(
    ("value", "cast", "expected"),
    [
        (1.5, None, struct.pack("<f", 1.5)),
        (-2, None, struct.pack("<q", -2)),
        (True, None, struct.pack("<q", 1)),
        ([1, 2], None, struct.pack("<2q", 1, 2)),
        ((0.5, 2), None, struct.pack("<2f", 0.5, 2)),
        (1.5, "fp16", struct.pack("<e", 1.5)),
        (1 + 2**-11 + 2**-40, "fp16", struct.pack("<e", 1)),  # By way of float32, it is a tie.
        ([1, -2], "bf16", struct.pack("<2H", 0x3F80, 0xC000)),
        ([7, -8], "int32", struct.pack("<2i", 7, -8)),
        (-2.9, "int16", struct.pack("<h", -2)),
        ([-1, 2], "int8", b"\xff\x02"),
        (200, "uint8", b"\xc8"),
        (np.array(3, np.int16), "int8", struct.pack("<h", 3)),
        (np.array(0.1), None, struct.pack("<f", 0.1)),
    ],
)
def test_the_bytes_of_each_value(shader, value, cast, expected):
    out = np.zeros(64, np.uint8)
    shader.bytes(out, value, value, threads=len(expected), arg_casts=cast)
    assert out[: len(expected)].tobytes() == out[32 : 32 + len(expected)].tobytes() == expected


def test_casts_by_position(shader):
    out = np.zeros(64, np.uint8)
    shader.bytes(out, [1.0, 1.0], 1.0, threads=4, arg_casts={1: "fp16"})
    assert (out[:4].view(np.float16).tolist(), out[32:36].view(f32)[0]) == ([1, 1], 1)


TYPED = """
struct Mixed { int n; float a; };
struct Wide { long n; int k; };
struct Padded { float3 p; float m; };
#define READ(name, declared, a, b) \\
  kernel void name(device float* out, constant declared v) { out[0] = a, out[1] = b; }
READ(f, float&, v, 0)
READ(h, half&, v, 0)
READ(bf, bfloat&, float(v), 0)
READ(i, int&, v, 0)
READ(l, long&, v, 0)
READ(b, bool&, v, !v)
READ(bits, ushort&, v, 0)
READ(f2, float2&, v.x, v.y)
READ(u2, uint2&, v.x, v.y)
READ(fp, float*, v[0], v[1])
READ(ip, int*, v[0], v[1])
READ(mixed, Mixed&, v.n, v.a)
READ(wide, Wide&, v.n, v.k)
READ(padded, Padded&, v.p.z, v.m)
"""


@pytest.fixture
def read(default_device, libraries={}):  # noqa: B006
    """What a kernel of TYPED sees, on the general path and then on the fast one."""
    if default_device not in libraries:
        libraries[default_device] = galvan.compile_shader(TYPED)

    def call(name, value, cast=None):
        outs = [np.zeros(2, f32), galvan.zeros(2), galvan.zeros(2)]
        for out in outs[: 1 if np.ndim(value) and isinstance(value, np.ndarray) else 3]:
            getattr(libraries[default_device], name)(
                out, value, **{"arg_casts": cast} if cast else {}
            )
            assert np.asarray(out).tolist() == outs[0].tolist()
        return outs[0].tolist()

    return call


@pytest.mark.parametrize(
    ("name", "value", "cast", "expected"),
    [
        # PyTorch's bytes would be misread.
        ("f", 2, None, [2, 0]),
        ("f", True, None, [1, 0]),
        ("f", 2**40, None, [2**40, 0]),
        ("f", np.array(2), None, [2, 0]),
        ("f", 1.5, "fp16", [1.5, 0]),
        ("h", 1.5, None, [1.5, 0]),
        ("h", 1.5, "bf16", [1.5, 0]),
        ("bf", -3, None, [-3, 0]),
        ("i", 2.0, None, [2, 0]),
        ("i", -2, "int8", [-2, 0]),
        ("l", -2, "int32", [-2, 0]),
        ("b", 256, None, [1, 0]),
        ("f2", [3, 4], None, [3, 4]),
        ("u2", [3, 4], None, [3, 4]),
        ("fp", [3, 4], None, [3, 4]),
        ("mixed", [3.0, 4.5], None, [3, 4.5]),
        ("mixed", [3, 4], None, [3, 4]),
        ("padded", [1, 2, 3, 4], None, [3, 4]),
        # These work in PyTorch.
        ("i", -2, None, [-2, 0]),
        ("i", 2**32 - 1, None, [-1, 0]),
        ("i", 2.9, "int32", [2, 0]),
        ("i", np.array([5]), None, [5, 0]),
        ("b", False, None, [0, 1]),
        ("f", [1.5, 2.5], None, [1.5, 0]),
        ("bits", 1.0, "bf16", [0x3F80, 0]),
        ("u2", 5 << 32 | 6, None, [6, 5]),
        ("ip", [3, 4], "int32", [3, 4]),
        ("wide", [3, 4], None, [3, 4]),
        ("padded", [1.0, 2.0, 3.0, 0.0, 4.0], None, [3, 4]),
    ],
)
def test_a_kernel_reads_the_numbers_that_it_was_given(read, name, value, cast, expected):
    assert read(name, value, cast) == expected


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("i", 2.5, "cannot hold 2.5"),
        ("ip", [3, 4], "arg_casts"),
        ("u2", [1, 2, 3], "fewer than 3"),
        ("f", np.array([2]), "holds int64"),
        ("i", np.array([2], f32), "holds float32"),
        ("fp", np.zeros(2), "holds float64"),
    ],
)
def test_numbers_that_would_be_misread_are_refused(read, name, value, message):
    with pytest.raises(RuntimeError, match=message):
        read(name, value)


def test_arrays_are_storage_and_offset(shader):
    memory = np.zeros(8, np.int16)  # Neither the dtype nor the strides matter.
    assert shader.count(memory[2::2], 1, 1.0) is None
    assert memory.view(np.float16).tolist() == [0, 0, 1, 2, 3, 0, 0, 0]


def test_our_arrays_stay_where_they_are_and_in_c(shader, default_device, monkeypatch):
    out = galvan.zeros(4, np.float16)
    monkeypatch.delenv("GALVAN_DEVICE")
    shader.count(out, 0, 1.0)
    monkeypatch.delattr(type(shader.count), "_call")
    shader.count(out[1:], -2, 0.5)
    assert out.numpy().tolist() == [0, -2, -1.5, -1]


@pytest.mark.parametrize("is_own", [False, True])
def test_grids(shader, is_own):
    most = shader.shapes.max_threads_per_threadgroup
    for options, grid, last_group in [
        ({}, [6, 1, 1], [6, 1, 1]),
        ({"threads": most + 3}, [most + 3, 1, 1], [3, 1, 1]),
        ({"threads": [10], "group_size": 4}, [10, 1, 1], [2, 1, 1]),
        ({"threads": (5, 3)}, [5, 3, 1], [5, 1, 1]),
        ({"threads": (5, 3, 4), "group_size": (2, 2, 4)}, [5, 3, 4], [1, 1, 4]),
    ]:
        out = (galvan if is_own else np).zeros(6, np.uint32)
        shader.shapes(out, **options)
        assert np.asarray(out).tolist() == grid + last_group


def test_simd_sum_over_28_lanes(shader):
    out = np.zeros(28, f32)
    shader.total(out, np.arange(28, dtype=f32))
    assert out.tolist() == [378] * 28


def test_a_list_of_arrays_becomes_addresses(shader):
    arrays = [np.full(5, k, f32) for k in range(64)]
    out = np.zeros(5, f32)
    shader.sum_all(out, 0, arrays)
    assert out.tolist() == [2016] * 5


def test_the_error_buffer(shader):
    with pytest.raises(RuntimeError, match=r"negative.*:12"):
        shader.check(np.array([-1], np.int32), error_buf_idx=1)
    shader.check(np.array([1], np.int32), error_buf_idx=1)


@pytest.mark.parametrize(
    ("rest", "options", "error", "message"),
    [
        ((1, 1.0), {"group_size": 4096}, ValueError, "4096"),
        ((1, 1.0), {"threads": (2, 2), "group_size": 2}, RuntimeError, "2 dimensions"),
        ((1, 1.0), {"threads": (1, 1, 1, 1)}, RuntimeError, "4 dimensions"),
        (([], 1.0), {}, RuntimeError, "'start': an empty list"),
        (([1, 2.0], 1.0), {}, RuntimeError, "'start': unsupported argument type float"),
        (("1", 1.0), {}, RuntimeError, "'start': unsupported argument type str"),
        ((1, 1.0), {"arg_casts": "fp8"}, RuntimeError, "fp8"),
        ((1, 1.0), {"arg_casts": 16}, RuntimeError, "arg_casts"),
        ((1,), {}, RuntimeError, "too few.*'step'"),
        ((1, 1.0, 1), {}, RuntimeError, "too many"),
        ((2**32, 1.0), {}, OverflowError, "'start': 4294967296"),
        ((300, 1.0), {"arg_casts": {1: "int8"}}, OverflowError, "'start': 300"),
    ],
)
@pytest.mark.parametrize("module", [np, galvan])
def test_bad_calls(shader, module, rest, options, error, message):
    with pytest.raises(error, match=message):
        shader.count(module.zeros(4, np.float16), *rest, **options)


def test_calls_without_a_usable_tensor(shader):
    with pytest.raises(RuntimeError, match="threads="):
        shader.count(1, 1, 1.0)
    with pytest.raises(ValueError, match=r"'out'.*read-only"):
        shader.count(np.frombuffer(bytes(8), np.float16), 1, 1.0)


def test_a_host_array_beside_one_on_a_gpu(shader, default_device):
    if default_device.driver == "cpu":
        pytest.skip("the cpu device's arrays are host arrays")
    with pytest.raises(RuntimeError, match="argument 1 of 'total' is on the host"):
        shader.total(galvan.zeros(28), np.zeros(28, f32))


@pytest.mark.parametrize("source", ["kernel void k(", "kernel void k(device int* x) {\n*x = y; }"])
def test_mistakes_are_syntax_errors_at_once(default_device, source):
    with pytest.raises(SyntaxError, match=r":\d+:\d+: error"):
        galvan.compile_shader(source)


def test_math_modes_and_the_installed_headers(default_device, monkeypatch, tmp_path):
    header = tmp_path / "torch/include/c10/metal/answer.h"
    header.parent.mkdir(parents=True)
    header.write_text("#ifdef __FAST_MATH__\n#define ANSWER 2\n#else\n#define ANSWER 1\n#endif\n")
    (tmp_path / "torch/__init__.py").write_text("raise ImportError")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "torch", raising=False)
    source = "#include <c10/metal/answer.h>\nkernel void k(device int* x) { *x = ANSWER; }"
    out = np.zeros(1, np.int32)
    for setting, expected in ("0", 1), ("1", 2):
        monkeypatch.setenv("PYTORCH_MPS_FAST_MATH", setting)
        galvan.compile_shader(source).k(out)
        assert out[0] == expected


def test_a_precompiled_library(python, tmp_path, monkeypatch):
    monkeypatch.setenv("GALVAN_DEVICE", "cpu")
    source, bundle = tmp_path / "k.metal", tmp_path / "k.bundle"
    source.write_text("kernel void k(device int* x) { *x += 1; }")
    python("-m", "galvan", "compile", source, "--target", "cpu", "-o", bundle)
    out = np.zeros(1, np.int32)
    for library in bundle, str(bundle), bundle.read_bytes():
        galvan.load_metallib(library).k(out)
    assert out[0] == 3
    with pytest.raises((RuntimeError, ValueError), match="metallib"):
        galvan.load_metallib(b"MTLB" + bytes(100))
