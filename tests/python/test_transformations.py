"""Under PyTorch's, MLX's and JAX's transformations, work is right or raises and says what to do."""

import numpy as np
import pytest

import galvan
from galvan import ops

pytestmark = pytest.mark.full

SOURCE = """
kernel void twice(device const float* x, device float* y, uint i [[thread_position_in_grid]]) {
  y[i] = 2 * x[i];
}

kernel void loosely(device float* x, device float* y, uint i [[thread_position_in_grid]]) {
  y[i] = 2 * x[i];
}

kernel void scale(constant float& a, device float* y, uint i [[thread_position_in_grid]]) {
  y[i] = 2 * a;
}

struct Pair {
  device const float* x;
  device float* y;
};

kernel void follow(constant Pair& p, uint i [[thread_position_in_grid]]) { p.y[i] = 2 * p.x[i]; }
"""
TWICE = galvan.metal_kernel(
    "twice", ["x"], ["out"], "uint i = thread_position_in_grid.x; out[i] = 2 * x[i];"
)
DOUBLING = 2 * np.eye(4, dtype=np.float32)


@pytest.fixture(scope="module")
def kernels():
    return galvan.compile(SOURCE, device="cpu")


@pytest.fixture(autouse=True)
def on_cpu(monkeypatch):
    monkeypatch.setenv("GALVAN_DEVICE", "cpu")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def mx():
    return pytest.importorskip("mlx.core")


def ours(*arrays):
    return [galvan.asarray(array) for array in arrays]


def replay(record, *bindings):
    commands = galvan.CommandBuffer()
    record(commands)
    commands.device.queue.submit(commands, bindings=bindings)
    commands.device.synchronize()


def assign(target, value):
    target[:] = value


# Each writes to y what it computes from x. Both have four elements.
WRITERS = {
    "call": lambda lib, x, y: lib.twice(x, y, threads=4),
    "general call": lambda lib, x, y: lib.twice(x, y, threads=np.int32(4)),
    "scalar": lambda lib, x, y: lib.scale(x[0], y, threads=4),
    "struct": lambda lib, x, y: lib.follow({"x": x, "y": y}, threads=4),
    "Array": lambda lib, x, y: lib.twice(*ours(x, y), threads=4),
    "part of an Array": lambda lib, x, y: lib.twice(x, ours(y)[0][:].reshape(2, 2), threads=4),
    "assignment": lambda lib, x, y: assign(ours(y)[0], x),
    "recorded": lambda lib, x, y: replay(lambda c: c.dispatch(lib.twice, *ours(x, y), threads=4)),
    "slots": lambda lib, x, y: replay(
        lambda c: c.dispatch(lib.twice, galvan.Slot(0), galvan.Slot(1), threads=4), *ours(x, y)
    ),
    "recorded copy": lambda lib, x, y: replay(lambda c: c.copy(*ours(x, y))),
    "copy of slots": lambda lib, x, y: replay(
        lambda c: c.copy(galvan.Slot(0), galvan.Slot(1)), *ours(x, y)
    ),
    "recorded operation": lambda lib, x, y: replay(lambda c: ops.copy(*ours(x, y), commands=c)),
    "copy": lambda lib, x, y: ops.copy(x, y),
    "gather": lambda lib, x, y: ops.gather(x, [0, 1, 2, 3], out=y),
    "index_put": lambda lib, x, y: ops.index_put(y, [0, 1, 2, 3], x),
    "matmul": lambda lib, x, y: ops.matmul(x, DOUBLING, out=y),
}
MAKERS = {
    "matmul": lambda x: ops.matmul(x, DOUBLING),
    "gather": lambda x: ops.gather(x, [0, 1, 2, 3]),
    "metal_kernel": lambda x: TWICE(
        inputs=[x],
        output_shapes=[(4,)],
        output_dtypes=[x.dtype],
        grid=(4, 1, 1),
        threadgroup=(4, 1, 1),
    )[0],
}


@pytest.fixture(params=[*WRITERS, *(f"new {name}" for name in MAKERS)])
def function(request, kernels):
    """A function of x and of a way to make zeros, by each kind of work."""

    def through_writer(x, zeros):
        y = zeros(4)
        WRITERS[request.param](kernels, x, y)
        return y

    maker = MAKERS.get(request.param.removeprefix("new ")) if "new " in request.param else None
    return (lambda x, zeros: maker(x)) if maker else through_writer


# PyTorch ------------------------------------------------------------------------------------------


def test_torch_refuses_a_gradient_through_the_work(torch, function):
    expected = function(np.ones(4, np.float32), lambda n: np.zeros(n, np.float32)).tolist()
    for _ in range(2):  # The second time can take the fast path.
        x = torch.ones(4, requires_grad=True)
        y = function(x, torch.zeros)
        assert y.tolist() == expected
        with pytest.raises(RuntimeError, match=r"no gradient.*autograd\.Function"):
            torch.autograd.grad((y + x).sum(), x)
        (y.detach() * x).sum().backward()
        assert x.grad.tolist() == expected
    with torch.no_grad():
        assert not function(x, torch.zeros).requires_grad


@pytest.mark.parametrize("writer", WRITERS.values(), ids=WRITERS)
def test_autograd_learns_of_every_write(torch, kernels, writer):
    w, saved = torch.ones(4, requires_grad=True), torch.ones(4)
    for _ in range(2):
        loss = (w * saved).sum()
        writer(kernels, saved, torch.zeros(4))
        loss.backward(retain_graph=True)
        writer(kernels, torch.ones(4), saved)
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            loss.backward()
        with pytest.raises(ValueError, match="autograd is recording"):
            writer(kernels, torch.ones(4), w.exp())


def test_numpy_cannot_write_a_recorded_tensor_through_an_array(torch):
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(galvan.asarray(torch.ones(4, requires_grad=True)))[0] = 2


def test_a_loop_over_the_same_tensors_grows_no_graph(torch, kernels):
    x, y, z = torch.nn.Parameter(torch.ones(4)), torch.zeros(8), torch.zeros(4)
    steps = set()
    for turn in range(6):
        kernels.twice(x, y[:4], threads=4)
        kernels.twice(y[:4], z, threads=4)
        kernels.twice(z, y[4:], threads=4)
        steps |= {y.grad_fn, z.grad_fn} if turn > 2 else set()
    assert len(steps) == 2 and y.tolist() == [2] * 4 + [8] * 4


def test_compile_shader_spoils_no_gradient_by_writing(torch):
    shader, w = galvan.compile_shader(SOURCE), torch.zeros(4, requires_grad=True)
    y = w.exp()
    shader.loosely(y, torch.zeros(4))
    y.sum().backward(retain_graph=True)
    assert w.grad.tolist() == [1] * 4
    shader.loosely(torch.ones(4), y)
    with pytest.raises(RuntimeError, match="changed a tensor that autograd was recording"):
        y.sum().backward()


def tracers(torch):
    from torch.fx.experimental.proxy_tensor import make_fx

    class Module(torch.nn.Module):
        def __init__(self, f):
            super().__init__()
            self.f = f

        def forward(self, x):
            return self.f(x)

    return [
        lambda f, x: make_fx(f)(x),
        lambda f, x: make_fx(f, pre_dispatch=True)(x),
        lambda f, x: make_fx(f, tracing_mode="fake")(x),
        lambda f, x: torch.jit.trace(f, x, check_trace=False),
        lambda f, x: torch.export.export(Module(f), (x,), strict=False).module(),
    ]


@pytest.mark.filterwarnings("ignore")
def test_torch_refuses_to_trace_the_work(torch, function):
    function(torch.ones(4), torch.zeros)
    for trace in tracers(torch):
        with pytest.raises((TypeError, ValueError), match="custom_op"):
            trace(lambda x: function(x, torch.zeros), torch.ones(4))


@pytest.mark.filterwarnings("ignore")
def test_torch_refuses_to_trace_a_shader(torch):
    shader = galvan.compile_shader(SOURCE)
    for trace in tracers(torch):
        with pytest.raises((TypeError, ValueError), match="custom_op"):
            trace(lambda x: shader.twice(x, x) or x, torch.ones(4))


@pytest.mark.filterwarnings("ignore")
def test_torch_refuses_to_transform_the_work(torch, function):
    def f(x):
        return function(x, torch.zeros).sum() + x.sum()

    x = torch.ones(4)
    func, forward_ad = torch.func, torch.autograd.forward_ad
    for transformed in func.grad(f), func.jacfwd(f), func.functionalize(f):
        with pytest.raises(TypeError, match=r"autograd\.Function"):
            transformed(x)
    with pytest.raises(TypeError, match=r"autograd\.Function"):
        func.vmap(f)(x[None])
    with forward_ad.dual_level(), pytest.raises(ValueError, match="jvp"):
        f(forward_ad.make_dual(x, x))


@pytest.mark.filterwarnings("ignore")
def test_torch_compile_runs_the_work(torch, function):
    torch.compiler.reset()
    compiled = torch.compile(lambda x: function(x + 1, torch.zeros) + x, backend="aot_eager")
    for value in 1.0, 5.0:
        x = torch.full((4,), value)
        assert torch.equal(compiled(x), function(x + 1, torch.zeros) + x)
    with pytest.raises(RuntimeError, match="no gradient"):
        compiled(x.requires_grad_()).sum().backward()


@pytest.mark.filterwarnings("ignore")
def test_the_ways_out_that_torch_is_told(torch, kernels):
    def run(x: torch.Tensor) -> torch.Tensor:
        y = torch.empty_like(x)
        kernels.twice(x, y, threads=4)
        return y

    class Twice(torch.autograd.Function):
        forward = staticmethod(run)
        setup_context = staticmethod(lambda ctx, inputs, output: None)
        backward = jvp = staticmethod(lambda ctx, d: Twice.apply(d))

    operator = torch.library.custom_op("galvan_tests::twice", run, mutates_args=())
    operator.register_fake(torch.empty_like)
    x = torch.arange(4.0)
    for trace in tracers(torch):
        assert torch.equal(trace(lambda x: operator(x), torch.ones(4))(x), 2 * x)
    assert torch.equal(torch.jit.trace(lambda x: Twice.apply(x), torch.ones(4))(x), 2 * x)
    assert torch.func.grad(lambda x: (Twice.apply(x) + x).sum())(x).tolist() == [3] * 4
    assert torch.equal(torch.func.jvp(Twice.apply, (x,), (x,))[1], 2 * x)
    with torch.utils.flop_counter.FlopCounterMode(display=False):  # A mode that only watches.
        assert torch.equal(run(x), 2 * x)


# MLX and JAX --------------------------------------------------------------------------------------


def test_mlx_refuses_a_gradient_through_the_work(mx, function):
    def f(x):
        return function(x, mx.zeros)

    x = mx.ones(4)
    expected = function(np.ones(4, np.float32), lambda n: np.zeros(n, np.float32)).tolist()
    assert f(x).tolist() == expected
    with pytest.raises(ValueError, match="custom_function"):
        mx.grad(lambda x: (f(x) + x).sum())(x)
    with pytest.raises(ValueError, match="custom_function"):
        mx.jvp(lambda x: f(x) + x, [x], [x])
    assert mx.grad(lambda x: (mx.stop_gradient(f(x)) * x).sum())(x).tolist() == expected
    custom = mx.custom_function(f)
    custom.vjp(lambda primal, cotangent, output: 7 * cotangent)
    value, gradient = mx.value_and_grad(lambda x: custom(x).sum())(x)
    assert (value.item(), gradient.tolist()) == (sum(expected), [7] * 4)


def test_mlx_refuses_to_trace_the_work(mx, function):
    with pytest.raises(TypeError, match=r"outside mx\.vmap and mx\.compile"):
        mx.compile(lambda x: function(x, mx.zeros))(mx.ones(4))
    with pytest.raises(TypeError, match=r"outside mx\.vmap and mx\.compile"):
        mx.vmap(lambda x: function(x, mx.zeros))(mx.ones((2, 4)))


@pytest.mark.parametrize("name", ["call", "struct", "copy", "gather", "index_put", "matmul"])
def test_a_write_changes_no_other_mlx_array(mx, kernels, name):
    y = mx.arange(4.0)
    copy, pending = mx.array(y), y + 1
    WRITERS[name](kernels, mx.full(4, 9.0), y)
    assert y.min() >= 9
    assert (copy.tolist(), pending.tolist()) == ([0, 1, 2, 3], [1, 2, 3, 4])


def test_an_mlx_array_that_nothing_shares_is_written_in_place(mx, kernels):
    y = mx.arange(4096.0)
    address = np.asarray(y).ctypes.data
    for _ in range(2):
        kernels.twice(y, y, threads=4)
    assert np.asarray(y).ctypes.data == address and y[:4].tolist() == [0, 4, 8, 12]


@pytest.mark.parametrize("maker", MAKERS.values(), ids=MAKERS)
def test_jax_refuses_to_transform_the_work(maker):
    jax = pytest.importorskip("jax")
    x = jax.device_put(np.arange(4, dtype=np.float32), jax.devices("cpu")[0])
    for transformed in jax.jit(maker), jax.jacfwd(maker), jax.jacrev(maker), jax.checkpoint(maker):
        with pytest.raises(TypeError, match="pure_callback"):
            transformed(x)
    with pytest.raises(TypeError, match="pure_callback"):
        jax.vmap(maker)(x[None])
    assert (jax.jit(lambda x: jax.pure_callback(maker, x, x))(x) == maker(x)).all()


def test_a_jax_array_is_not_written_through_a_struct(kernels):
    jax = pytest.importorskip("jax")
    x = jax.device_put(np.ones(4, np.float32), jax.devices("cpu")[0])
    with pytest.raises(ValueError, match=r"\.y .*read-only"):
        kernels.follow({"x": x, "y": x}, threads=4)
