"""Calling kernels: how arguments are matched, converted and refused."""

import array
import collections
import concurrent.futures
import weakref

import numpy as np
import pytest

import galvan

f32 = np.float32
INNER = {"id": 5, "position": [1, 2, 3]}
OUTER = {"flag": -3, "inner": [INNER, {"id": 9, "position": (4, 5, 6)}], "turn": [[1, 2], [7, 8]]}


@pytest.fixture(params=["fast", "general"])
def call(request):
    """Calls through C's fast path, or through the Python path that it must agree with."""
    if request.param == "fast":
        return lambda kernel, *args, **keywords: kernel(*args, **keywords)
    return lambda kernel, *args, **keywords: kernel._call(*args, **keywords)


@pytest.mark.parametrize("is_own", [False, True])
def test_arguments_by_position_and_name(lib, call, is_own):
    x, y = np.arange(1000, dtype=f32), np.ones(1000, f32)
    if is_own:
        x, y = (galvan.asarray(a, device=lib.device) for a in (x, y))
    call(lib.saxpy, x, y, 2.0, threads=1000)
    call(lib.saxpy, x, a=3, y=y, groups=10, group_size=100)
    call(lib.saxpy, a=np.float64(1), y=y, x=x, threads=(np.int64(1000), 1), group_size=[64])
    call(lib.saxpy, x, y, 100.0, threads=0)
    np.testing.assert_array_equal(y, 1 + 6 * np.arange(1000))


def test_common_calls_stay_in_c(lib, monkeypatch):
    monkeypatch.delattr(galvan.Kernel, "_call")
    x = galvan.asarray([1.0, 2.0], device=lib.device)
    lib.saxpy(x, x, 1.0, threads=2)
    lib.saxpy(x, y=x, a=1, groups=(1, 1), group_size=2)
    assert x.numpy().tolist() == [4, 8]


def test_other_forms_stay_in_c_too(monkeypatch):
    lib = galvan.compile(
        """
        struct Pair { short n; float3 v; device const float* p; };
        struct Row { float a; int b; };
        kernel void k(device float* o, constant Pair& pair, constant float* list,
                      device const Row* rows, device const float* maybe, constant half& h) {
          o[0] = pair.n + pair.v.z + pair.p[1] + list[1] + rows[1].b + (maybe ? maybe[1] : 0) + h;
        }""",
        device="cpu",
    )
    out, pair = np.zeros(1, f32), {"v": (0, 0, 2), "n": np.int8(1), "p": np.array([0, 4], f32)}
    rows = np.array([(0, 0), (0, 16)], lib.k.dtype("rows"))
    monkeypatch.delattr(galvan.Kernel, "_call")
    lib.k(out, pair, [0, 8], rows, None, f32(32), threads=[np.int64(1)], group_size=None)
    assert out[0] == 63
    strided = np.array([0, 0, 64], f32)[::2]
    lib.k(
        out,
        tuple(pair[name] for name in "nvp"),
        range(0, 9000, 8),
        rows,
        strided,
        np.array(32.0),
        threads=1,
    )
    assert out[0] == 127


def test_numbers_take_the_declared_types(lib, call):
    integers, floats = np.zeros(4, np.int64), np.zeros(2, f32)
    call(lib.numbers, integers, floats, -128, 2**32 - 1, 2**63 - 1, True, 0.1, 257, threads=1)
    assert integers.tolist() == [-128, 2**32 - 1, 2**63 - 1, 1]
    assert floats.tolist() == [np.float16(0.1), 256]
    call(lib.numbers, integers, floats, np.array(5), np.uint8(6), 2**64 - 1, 0, 1, 2, threads=1)
    assert integers.tolist() == [5, 6, -1, 0]


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("c", 128, OverflowError),
        ("u", -1, OverflowError),
        ("u", 2**32, OverflowError),
        ("ul", 2**64, OverflowError),
        ("b", 2, OverflowError),
        ("h", 10**400, OverflowError),
        ("u", 1.0, TypeError),
        ("h", "1", TypeError),
        ("h", None, TypeError),
        ("h", [1, 2], TypeError),
        ("floats", 1.0, TypeError),
    ],
)
def test_numbers_that_do_not_fit(lib, name, value, error):
    arguments = {"integers": np.zeros(4, np.int64), "floats": np.zeros(2, f32)}
    arguments |= dict.fromkeys(["c", "u", "ul", "b", "h", "bf"], 0) | {name: value}
    with pytest.raises(error, match=f"kernel 'numbers': argument '{name}'"):
        lib.numbers(**arguments, threads=1)


def test_dicts_tuples_and_lists(lib):
    out = np.zeros(6, f32)
    lib.layouts(out, OUTER, [[1, 2, 3], [4, 5, 6]], [2, 0, 42], threads=1)
    assert out.tolist() == [-3, 9, 6, 7, 5, 42]

    Inner = collections.namedtuple("Inner", "position id")
    record = np.zeros((), lib.layouts.dtype("outer"))
    record["inner"]["id"] = 11
    too_long_to_inline = [1999, *range(1, 2000)]
    for outer, expected in [((1, [INNER, Inner([0, 0, 0], 8)], np.eye(2)), 8), (record, 11)]:
        lib.layouts(out, outer, np.ones((2, 4), f32), too_long_to_inline, threads=1)
        assert (out[1], out[5]) == (expected, 1999)


@pytest.mark.parametrize(
    ("outer", "message"),
    [
        (OUTER | {"flog": 1}, "no member 'flog'"),
        ({"flag": 1, "inner": OUTER["inner"]}, "lacks the member 'turn'"),
        (OUTER | {"inner": [INNER]}, r"'outer'\.inner .* 2 values"),
        (OUTER | {"inner": [INNER, INNER | {"id": 1 << 15}]}, r"inner\[1\]\.id: 32768"),
        (5, "takes a dict of flag, inner, turn"),
    ],
)
def test_bad_structs(lib, outer, message):
    with pytest.raises((TypeError, OverflowError), match=message):
        lib.layouts(np.zeros(6, f32), outer, [[0, 0, 0]] * 2, [0], threads=1)


def test_structured_arrays(lib):
    declared = lib.advance.dtype("items")
    assert (declared.itemsize, declared.fields["position"][1]) == (32, 16)
    for dtype in declared, np.dtype([("position", "f8", 3), ("id", "i8")]):
        items = np.zeros(3, dtype)
        items["id"] = [1, 2, 3]
        lib.advance(items, threads=3)
        assert items["id"].tolist() == [2, 3, 4]
        assert items["position"][:, :3].tolist() == [[1] * 3, [2] * 3, [3] * 3]

    items["id"] = 1 << 20
    with pytest.raises(OverflowError, match=r"'items'\.id"):
        lib.advance(items, threads=3)
    with pytest.raises(TypeError, match="lacks the member 'position'"):
        lib.advance(np.zeros(3, [("id", "i2")]), threads=3)
    with pytest.raises(TypeError, match="holds float32"):
        lib.advance(np.zeros(24, f32), threads=3)


def test_a_converted_array_keeps_what_the_kernel_leaves_alone(lib):
    items = np.array([([0.1, 0.2, 0.3], 1)] * 2, [("position", "f8", 3), ("id", "i8")])
    lib.advance(items, threads=1)
    assert items["position"][0].tolist() == (f32([0.1, 0.2, 0.3]) + 1).tolist()
    assert items["position"][1].tolist() == [0.1, 0.2, 0.3]


def test_a_scalar_takes_an_array_of_only_one(lib):
    x, y, scales = (galvan.asarray([2.0, 3.0], device=lib.device) for _ in range(3))
    lib.saxpy(x, y, scales[1:], threads=2)
    assert y.numpy().tolist() == [8, 12]
    for several in scales, scales.numpy():
        with pytest.raises(TypeError, match=r"'a'.*one number.*\(2,\)"):
            lib.saxpy(x, y, several, threads=2)


PADDED = """
#include <metal_stdlib>
using namespace metal;
struct Body { float3 position; float mass; };
kernel void last(device float* out, device const float3* points, device const Body* bodies,
                 device const float3x3* turns, device const packed_float3* packed) {
  out[0] = points[3].z, out[1] = bodies[3].mass, out[2] = turns[3][2][2], out[3] = packed[3].z;
}"""


def test_arrays_must_have_their_types_padding(device):
    kernel, out = galvan.compile(PADDED, device=device).last, galvan.zeros(4, device=device)
    shapes = {"points": (4, 4), "bodies": (4, 8), "turns": (4, 3, 4), "packed": (4, 3)}
    right = {
        name: galvan.asarray(np.arange(np.prod(shape), dtype=f32).reshape(shape), device=device)
        for name, shape in shapes.items()
    }
    kernel(out, **right, threads=1)
    assert out.numpy().tolist() == [3 * 4 + 2, 3 * 8 + 4, 3 * 12 + 10, 3 * 3 + 2]

    for name, shape in (
        ("points", (8, 3)),
        ("bodies", (8, 4)),
        ("turns", (8, 3, 3)),
        ("turns", (8, 9)),
    ):
        host = np.zeros(shape, f32)
        wrong = galvan.asarray(host, device=device)
        for value in host, wrong:
            with pytest.raises(TypeError, match=f"'{name}'.*has padding"):
                kernel(out, **right | {name: value}, threads=1)
        commands = galvan.CommandBuffer(device)
        commands.dispatch(kernel, out, **right | {name: galvan.Slot(0)}, threads=1)
        with pytest.raises(TypeError, match=f"'{name}'.*has padding"):
            kernel.device.queue.submit(commands, bindings=[wrong])


def test_pointers_in_a_struct(lib):
    source, target = galvan.asarray([1.0, 2.0, 3.0], device=lib.device), np.zeros(2, f32)
    lib.follow({"source": source[1:], "target": target}, threads=2)
    assert target.tolist() == [-2, -3]


def test_threadgroup_memory_and_indirect_grids(lib, call):
    x, sums = np.arange(100, dtype=np.int32), np.zeros(4, np.int32)
    call(lib.group_sums, x, sums, scratch=32 * 4, threads=100, group_size=32)
    assert sums.tolist() == [x[i : i + 32].sum() for i in range(0, 100, 32)]
    counts = galvan.asarray([2, 1, 1], np.uint32, device=lib.device)
    call(lib.group_sums, x, sums, 8, groups=counts, group_size=2)
    assert sums[:3].tolist() == [1, 5, x[64:96].sum()]
    with pytest.raises(ValueError, match="threadgroup memory"):
        call(lib.group_sums, x, sums, 1 << 24, threads=1)


def test_function_constants(lib):
    out = np.zeros(1, f32)
    biased = lib.kernel("scaled", {"scale": (1.5, 4), "has_bias": True})
    biased(out, 0.25, threads=1)
    assert out[0] == 6.25
    lib.kernel("scaled", {0: np.array([2, 4]), 1: False})(out, threads=1)
    assert out[0] == 8
    assert lib.kernel("scaled", {"scale": (1.5, 4), "has_bias": True}) is biased
    with pytest.raises((ValueError, galvan.Error), match="has_bias"):
        lib.kernel("scaled", {"scale": (1, 1), "has_bias": 0.5})


def test_host_arrays_keep_their_overlap_and_hidden_writes(lib):
    memory, seen = np.zeros(4, np.int32), np.zeros(1, np.int32)
    lib.raw(memory[1:], memory[1:3], seen, threads=1)
    assert (memory.tolist(), seen[0]) == ([0, 7, 0, 0], 7)


def test_inputs_need_not_be_contiguous_or_writable(lib):
    y = array.array("f", [0, 0, 0])
    x = np.arange(6, dtype=f32)[::-2]
    x.flags.writeable = False
    lib.saxpy(x, y, 1.0, threads=3)
    lib.saxpy(np.frombuffer(np.ones(3, f32).tobytes(), f32), y, 1.0, threads=3)
    assert y.tolist() == [6, 4, 2]


@pytest.mark.parametrize(
    ("y", "error", "cause"),
    [
        (np.zeros(4), TypeError, "holds float64; pass an array of float32"),
        (np.zeros(4, np.int32), TypeError, "holds int32"),
        (np.zeros(4, ">f4"), TypeError, ">f4"),
        (np.zeros(4, object), TypeError, "object"),
        (np.zeros(8, f32)[::2], ValueError, "not contiguous"),
        (np.zeros((2, 2), f32).T, ValueError, "not contiguous"),
        (np.frombuffer(bytes(16), f32), ValueError, "read-only"),
        ([0.0] * 4, TypeError, "takes an array, not list"),
        (galvan.Slot(0), TypeError, "CommandBuffer"),
    ],
)
def test_bad_arrays(lib, y, error, cause):
    with pytest.raises(error, match=f"argument 'y'.*{cause}"):
        lib.saxpy(np.zeros(4, f32), y, 1.0, threads=4)


def test_an_array_on_another_device(lib):
    elsewhere = galvan.zeros(4, device="cpu://?memory_budget=1000000")
    with pytest.raises(ValueError, match=r"argument 'x' is on cpu://0\?memory_budget"):
        lib.saxpy(elsewhere, galvan.zeros(4, device=lib.device), 1.0, threads=4)


@pytest.mark.parametrize(
    ("rest", "keywords", "error", "message"),
    [
        ((), {"threads": 1}, TypeError, "too few arguments.* lacks 'a'"),
        ((1, 2), {"threads": 1}, TypeError, "too many arguments"),
        ((1,), {"threads": 1, "a": 1}, TypeError, "two values for 'a'"),
        ((1,), {"threads": 1, "b": 1}, TypeError, "no parameter 'b'"),
        ((1,), {}, TypeError, "threads= or groups="),
        ((1,), {"threads": 1, "groups": 1}, TypeError, "threads= or groups="),
        ((1,), {"threads": 1.0}, TypeError, "threads takes an integer"),
        ((1,), {"threads": -1}, ValueError, "threads must be at least 0"),
        ((1,), {"threads": 2**32}, OverflowError, "threads"),
        ((1,), {"threads": (1, 1, 1, 1)}, ValueError, "4 dimensions"),
        ((1,), {"threads": 1, "group_size": 0}, ValueError, "group_size"),
        ((1,), {"groups": 1, "group_size": 4096}, ValueError, "4096"),
    ],
)
def test_bad_calls(lib, rest, keywords, error, message):
    with pytest.raises(error, match=message):
        lib.saxpy(np.zeros(4, f32), np.zeros(4, f32), *rest, **keywords)


def test_calls_let_go_of_their_arrays(lib, call):
    x = np.zeros(4, f32)
    call(lib.saxpy, x, x, 1.0, threads=4)
    with pytest.raises(TypeError):
        call(lib.saxpy, x, x, "a", threads=4)
    lib.device.synchronize()
    watcher = weakref.ref(x)
    del x
    assert watcher() is None


def test_calls_from_many_threads(lib):
    def count(n):
        x, y = np.full(64, n, f32), galvan.zeros(64, device=lib.device)
        for _ in range(50):
            lib.saxpy(x, y, 1.0, threads=64)
        return y.numpy()[-1]

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, range(8))) == [50 * n for n in range(8)]


def test_none_is_a_null_pointer(device):
    source = """kernel void k(device int& out, device float* a, constant int* b) {
      out = (a == nullptr) + 2 * (b == nullptr);
    }"""
    k, out = galvan.compile(source, device=device).k, np.zeros(1, np.int32)
    for a, b, expected in (None, [1], 1), (np.zeros(1, f32), None, 2):
        k(out, a, b, threads=1)
        assert out[0] == expected
    with pytest.raises(TypeError, match=r"'out'.*NoneType"):
        k(None, None, None, threads=1)


def test_more_arguments_than_any_kernel_has(lib):
    with pytest.raises(TypeError, match="too many arguments"):
        lib.saxpy(*range(40), threads=1)
    with pytest.raises(TypeError, match="no parameter 'p0'"):
        lib.saxpy(**{f"p{i}": i for i in range(40)})


def test_pointers_inside_a_struct_are_checked_as_parameters_are(lib):
    if lib.device.driver == "metal":
        pytest.skip("Metal's reflection is not read for what a member points to")
    x, y = np.arange(8, dtype=np.float32), np.zeros(8, np.float32)
    lib.follow({"source": x[::2], "target": y}, threads=4)
    assert y[:4].tolist() == [0, -2, -4, -6]
    for pointers, error, message in [
        ({"source": np.ones(4), "target": y}, TypeError, r"\.source .*holds float64"),
        ({"source": x, "target": y[::2]}, ValueError, r"\.target .*not contiguous"),
        ({"source": x, "target": np.frombuffer(bytes(16), "f4")}, ValueError, "read-only"),
    ]:
        with pytest.raises(error, match=message):
            lib.follow(pointers, threads=4)
