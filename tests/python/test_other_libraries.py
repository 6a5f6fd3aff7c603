"""Exchange with PyTorch, CuPy, JAX and MLX themselves."""

import functools
import time
import types

import numpy as np
import pytest

import galvan

pytestmark = pytest.mark.full

SHADER = """
#include <c10/metal/atomic.h>
#include <c10/metal/error.h>
#include <c10/metal/reduction_utils.h>

kernel void axpy(device float* y, constant float* x, constant float& a,
                 uint i [[thread_position_in_grid]]) {
  y[i] += a * x[i];
}

template <typename T>
kernel void add_up(device c10::metal::AtomicType_t<T>* sums, constant T* x,
                   uint i [[thread_position_in_grid]]) {
  c10::metal::AtomicType<T>::atomic_add(sums, i % 3, x[i]);
}
template [[host_name("add_up_float16")]] kernel decltype(add_up<half>) add_up<half>;
template [[host_name("add_up_bfloat16")]] kernel decltype(add_up<bfloat>) add_up<bfloat>;

kernel void total(device long* out, constant long* x, uint i [[thread_position_in_grid]]) {
  out[i] = c10::metal::simd_sum(x[i]);
}

kernel void check(constant int* x, device c10::metal::ErrorMessages* errors,
                  uint i [[thread_position_in_grid]]) {
  if (x[i] > 9) TORCH_REPORT_ERROR(errors, "Index ", long(x[i]), " is too large");
}
"""

DOUBLE = galvan.metal_kernel(
    "twice", ["x"], ["out"], "uint i = thread_position_in_grid.x; out[i] = x[i] + x[i];"
)


def double(x, **options):
    size = int(np.prod(x.shape))
    grid = {"grid": (size, 1, 1), "threadgroup": (256, 1, 1)}
    return DOUBLE(inputs=[x], output_shapes=[x.shape], output_dtypes=[x.dtype], **grid, **options)[
        0
    ]


@functools.cache
def shader():
    return galvan.compile_shader(SHADER)


@pytest.fixture
def torch(lib):
    """PyTorch, making its tensors on the device under test."""
    torch = pytest.importorskip("torch")
    name = {"metal": "mps"}.get(lib.device.driver, lib.device.driver)
    if name != "cpu" and not getattr(torch, name).is_available():
        pytest.skip(f"PyTorch has no {name} device")
    with torch.device(name):
        yield torch


@pytest.fixture
def on_cuda(lib):
    if lib.device.driver != "cuda":
        pytest.skip("only CUDA has streams")


@pytest.fixture
def cupy(on_cuda):
    return pytest.importorskip("cupy")


def test_torch_tensors_in_native_calls(lib, torch):
    x, y = torch.nn.Parameter(torch.arange(6.0)), torch.ones(6)
    lib.saxpy(x, y, 1.0, threads=6)
    lib.saxpy(x[::2], y[3:], 1.0, threads=3)
    lib.saxpy(torch.ones(6, device="cpu"), y, torch.tensor(10.0, device="cpu"), threads=6)
    lib.saxpy(torch.complex(x, x).conj().imag, y, 1.0, threads=2)
    lib.saxpy(torch.complex(x, x)[5:].conj().imag, y, 1.0, threads=1)
    assert y.tolist() == [6, 11, 13, 14, 17, 20]
    halves = torch.ones(3, dtype=torch.bfloat16)
    lib.widen(halves, halves, threads=3)
    assert halves.tolist() == [2, 2, 2]
    with pytest.raises(TypeError, match=r"'x'.*holds float16"):
        lib.saxpy(x.half(), y, 1.0, threads=6)
    with pytest.raises(ValueError, match=r"'y'.*not contiguous"):
        lib.saxpy(x, y[::2], 1.0, threads=3)
    for odd in torch.ones(6, device="meta"), torch.ones(6, device="cpu").to_sparse():
        with pytest.raises(TypeError, match="'x' cannot be shared"):
            lib.saxpy(odd, y, 1.0, threads=6)


# Each doubles a tensor of four in place. An array of no dimensions keeps a call off the fast path.
DOUBLINGS = {
    "fast": lambda lib, y: lib.saxpy(y, y, 1.0, threads=4),
    "general": lambda lib, y: lib.saxpy(y, y, np.array(1, np.float32), threads=4),
    "view": lambda lib, y: lib.saxpy(y, y.view(2, 2), 1.0, threads=4),
    "copy": lambda lib, y: galvan.ops.copy(y.detach() * 2, y),
    "index_put": lambda lib, y: galvan.ops.index_put(y, [0, 1, 2, 3], y.detach() * 2),
}


@pytest.mark.parametrize("doubling", DOUBLINGS.values(), ids=DOUBLINGS)
def test_autograd_learns_of_writes(lib, torch, doubling):
    """As it does of `y.mul_(2)`. Otherwise each of these gradients would be wrong."""
    w = torch.zeros(4, requires_grad=True)
    with torch.inference_mode():  # Such a tensor has no version. It also readies the fast path.
        doubling(lib, torch.ones(4))
    y = w.exp()  # Its backward step reads y.
    with pytest.raises(ValueError, match="may be written, but autograd is recording it"):
        doubling(lib, y)
    assert y.tolist() == [1] * 4
    with torch.no_grad():
        doubling(lib, y)
    assert y.tolist() == [2] * 4
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.sum().backward()


def test_autograd_goes_through_reads_and_declared_writes(lib, torch):
    class Double(torch.autograd.Function):
        @staticmethod
        def forward(ctx, y):
            ctx.mark_dirty(y)
            lib.saxpy(y, y, 1.0, threads=4)
            return y

        @staticmethod
        def backward(ctx, dy):
            return 2 * dy

    w = torch.zeros(4, requires_grad=True)
    y = w.exp()
    for _ in range(2):  # The second time takes the fast path.
        lib.saxpy(y, torch.zeros(4), 1.0, threads=4)
        lib.saxpy(y, y.data, 0.0, threads=4)
        shader().axpy(y, y, 0.0)
    Double.apply(y + 1).sum().backward()
    assert w.grad.tolist() == [2] * 4


def test_torch_calls_stay_in_c(lib, torch, monkeypatch):
    if lib.device.driver == "metal" or not hasattr(torch.Tensor, "__dlpack_c_exchange_api__"):
        pytest.skip("it needs DLPack's C exchange, on cpu or cuda")
    x = torch.ones(4)
    lib.saxpy(x, x, 1.0, threads=4)
    monkeypatch.delattr(galvan.Kernel, "_call")
    lib.saxpy(x, x, 1.0, threads=4)
    assert x.tolist() == [4] * 4


@pytest.mark.parametrize("dtype", ["bool", "int64", "float16", "bfloat16"])
def test_torch_shares_memory_both_ways(lib, torch, dtype):
    tensor = torch.zeros(2, 3, dtype=getattr(torch, dtype))
    array = galvan.asarray(tensor, device=lib.device)
    array[1] = 1
    back = torch.from_dlpack(array)
    assert (back.data_ptr(), back.dtype) == (tensor.data_ptr(), tensor.dtype)
    assert tensor.tolist() == [[0] * 3, [1] * 3]


def test_torch_in_metal_kernel(torch):
    x = torch.arange(12, dtype=torch.bfloat16).reshape(3, 4).T
    out = double(x, init_value=1)
    assert (type(out), out.device) == (torch.Tensor, x.device)
    assert torch.equal(out, 2 * x)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_atomic_adds_through_torchs_header(torch, dtype):
    x = torch.ones(90, dtype=getattr(torch, dtype))
    sums = torch.zeros(4, dtype=x.dtype)
    getattr(shader(), f"add_up_{dtype}")(sums, x, threads=90)
    assert sums.tolist() == [30, 30, 30, 0]


def test_reductions_and_reports_through_torchs_headers(torch):
    x = torch.arange(32) << 33
    out = torch.zeros_like(x)
    shader().total(out, x)
    assert out[0] == x.sum()
    with pytest.raises(RuntimeError, match="Index 10 is too large"):
        shader().check(torch.arange(11, dtype=torch.int32), error_buf_idx=1)


def test_torch_on_two_devices(on_cuda, torch):
    with pytest.raises(RuntimeError, match="argument 1 of 'axpy' is on the host"):
        shader().axpy(torch.ones(4), torch.ones(4, device="cpu"), 1.0)
    with pytest.raises(ValueError, match="'x' is on cuda://0"):
        galvan.compile("kernel void k(device float* x) {}", device="cpu").k(
            torch.ones(1), threads=1
        )


@pytest.mark.parametrize("is_default_stream", [True, False])
def test_work_is_ordered_on_torchs_stream(on_cuda, lib, torch, is_default_stream):
    """The stream is kept busy, so work that ran anywhere else would see or leave stale values."""
    own = galvan.zeros(1 << 20, device=lib.device)
    steps = [
        lambda x, y: lib.saxpy(x, y, 1.0, threads=own.size),
        lambda x, y: shader().axpy(y, x, 1.0),
        lambda x, y: y.copy_(double(x) / 2),
        lambda x, y: lib.saxpy(galvan.asarray(x), y, 1.0, threads=own.size),
        lambda x, y: (
            lib.saxpy(own, own, -1.0, threads=own.size),
            lib.saxpy(x, own, 1.0, threads=own.size),
            y.copy_(torch.from_dlpack(own)),
        ),
    ]
    stream = torch.cuda.default_stream() if is_default_stream else torch.cuda.Stream()
    with torch.cuda.stream(stream):
        for value, step in enumerate(steps * 2, 1):  # The second time, nothing is left to compile.
            x, y = torch.zeros(own.size), torch.zeros(own.size)
            torch.cuda._sleep(20_000_000)
            x.fill_(value)
            step(x, y)
            x.zero_()
            assert (y == value).all(), value


def test_a_cuda_graph_captures_kernels(on_cuda, lib, torch):
    x, y = torch.ones(64), torch.zeros(64)
    lib.saxpy(x, y, 1.0, threads=64)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(3):
            lib.saxpy(x, y, 2.0, threads=64)
            time.sleep(0.01)  # The queue's thread looks for ended work meanwhile.
    assert (y == 1).all()
    graph.replay()
    graph.replay()
    assert (y == 13).all()


def test_work_is_ordered_on_cupys_stream(lib, cupy):
    source = (
        'extern "C" __global__ void k() { for (auto t = clock64(); clock64() - t < 20000000;); }'
    )
    sleep = cupy.RawKernel(source, "k")
    for value, stream in enumerate(
        [cupy.cuda.Stream.null, cupy.cuda.Stream(non_blocking=True)] * 2
    ):
        with stream:
            x, y = cupy.zeros(1 << 20, "f4"), cupy.zeros(1 << 20, "f4")
            sleep((1,), (1,), ())
            x.fill(value + 1)
            lib.saxpy(x, y, 1.0, threads=x.size)
            out = double(y[::2])
            x.fill(0)
            assert type(out) is cupy.ndarray and (out == 2 * value + 2).all()
    assert cupy.from_dlpack(galvan.asarray(y)).data.ptr == y.data.ptr


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_jax(lib, dtype, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    try:
        place = jax.devices(lib.device.driver)[0]
    except RuntimeError as error:
        pytest.skip(str(error))
    x = jax.numpy.arange(16, dtype=dtype, device=place)
    assert galvan.Device(x.device).driver == lib.device.driver
    out = double(x)
    assert isinstance(out, jax.Array) and (out.dtype, out.device) == (x.dtype, place)
    assert (out == 2 * x).all()
    shared = jax.dlpack.from_dlpack(galvan.zeros(16, dtype, device=lib.device))
    assert shared.device == place and not shared.any()
    kernel, rest = (lib.saxpy, [1.0]) if dtype == "float32" else (lib.widen, [])
    with pytest.raises(ValueError, match=r"'y'.*read-only"):
        kernel(x, x, *rest, threads=16)


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_mlx(dtype):
    mx = pytest.importorskip("mlx.core")
    x = (mx.arange(12) + 1).astype(getattr(mx, dtype)).reshape(3, 4).T
    out = double(x, stream=mx.gpu)
    assert type(out) is mx.array and out.dtype == x.dtype and mx.array_equal(out, 2 * x)
    assert mx.array_equal(mx.from_dlpack(galvan.asarray(x, device="cpu")), x)
    with pytest.raises(ValueError, match="GPU stream"):
        double(x, stream=mx.cpu)


def test_the_prelude_is_the_installed_mlxs():
    mx = pytest.importorskip("mlx.core")
    kernel = galvan.metal_kernel("only_mlx", [], ["out"], "out[0] = WorkPerThread<T>::n;")
    (out,) = kernel(
        inputs=[],
        output_shapes=[(1,)],
        output_dtypes=[mx.int32],
        grid=(1, 1, 1),
        threadgroup=(1, 1, 1),
        template=[("T", mx.float16)],
    )
    assert type(out) is mx.array and out.item() == 4


def test_mlx_outputs_have_no_gradient_until_they_are_given_one():
    mx = pytest.importorskip("mlx.core")
    x = mx.arange(8.0)
    with pytest.raises(ValueError, match="no gradient"):
        mx.grad(lambda x: (double(x) + x).sum())(x)
    assert (
        mx.grad(lambda x: (mx.stop_gradient(double(x)) * x).sum())(x).tolist() == (2 * x).tolist()
    )
    twice = mx.custom_function(double)
    twice.vjp(lambda primal, cotangent, output: double(cotangent))
    assert mx.grad(lambda x: (twice(x) * x).sum())(x).tolist() == (4 * x).tolist()


def test_mlx_arrays_beside_numpys_give_mlx_arrays():
    mx = pytest.importorskip("mlx.core")
    add = galvan.metal_kernel("add", ["a", "b"], ["out"], "out[0] = a[0] + b[0];")
    shapes = {"output_shapes": [(1,)], "grid": (1, 1, 1), "threadgroup": (1, 1, 1)}
    (out,) = add(inputs=[np.ones(1, "f4"), mx.ones(1)], output_dtypes=[mx.float32], **shapes)
    assert type(out) is mx.array and out.item() == 2


def test_a_tensors_device_names_ours(lib, torch):
    assert galvan.Device(torch.ones(1).device).driver == lib.device.driver
    assert galvan.compile("", device=torch.device("cpu"), sanitize=True).device.driver == "cpu"


def test_the_cuda_array_interface_with_cupy(lib, cupy):
    own = galvan.zeros(4, device=cupy.ones(1).device)
    cupy.asarray(own)[:] = 1
    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.arange(4, dtype="f4")
        bare = types.SimpleNamespace(__cuda_array_interface__=x.__cuda_array_interface__)
        cupy.cuda.Stream.null.synchronize()
        lib.saxpy(bare, own, 2.0, threads=4)
    assert own.numpy().tolist() == [1, 3, 5, 7]


def test_ctrl_c_inside_cupy_is_not_lost(cupy, python):
    script = """
        import cupy, galvan
        calls, real = [], cupy.cuda.get_current_stream

        def current_stream(*ordinal):
            if calls:
                calls.append(1)
                raise KeyboardInterrupt
            return real(*ordinal)

        cupy.cuda.get_current_stream = current_stream
        k = galvan.compile("kernel void k(device float* x) { *x = 1; }", device="cuda").k
        x = cupy.ones(4, "f4")
        k(x, threads=1)
        calls.append(0)
        try:
            k(x, threads=1)
        except KeyboardInterrupt:
            print(calls)
    """
    assert python(script=script).stdout == "[0, 1]\n"
