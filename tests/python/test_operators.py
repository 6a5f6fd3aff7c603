"""Kernels as PyTorch's custom operators, and modules that hold kernels."""

import copy
import pickle

import numpy as np
import pytest

import galvan

torch = pytest.importorskip("torch")
from galvan.torch import custom_op  # noqa: E402

pytestmark = pytest.mark.full

SOURCE = """
kernel void cube(device const float* x, device float* y, uint i [[thread_position_in_grid]]) {
  y[i] = x[i] * x[i] * x[i];
}
kernel void slope(device const float* x, device const float* dy, device float* dx,
                  uint i [[thread_position_in_grid]]) {
  dx[i] = 3 * x[i] * x[i] * dy[i];
}"""
Tensor = torch.Tensor


def shader():
    return galvan.compile_shader(SOURCE)


@custom_op("galvan_tests::cube")
def cube(x: Tensor) -> Tensor:
    y = x.new_empty(x.shape)
    galvan.compile(SOURCE, device=x.device).cube(x, y, threads=x.numel())
    return y


@custom_op("galvan_tests::slope")
def slope(x: Tensor, dy: Tensor) -> Tensor:
    dx = x.new_empty(x.shape)
    shader().slope(x.contiguous(), dy.contiguous(), dx)
    return dx


cube.register_autograd(
    lambda ctx, dy: slope(*ctx.saved_tensors, dy),
    setup_context=lambda ctx, inputs, output: ctx.save_for_backward(*inputs),
)
doubling = galvan.metal_kernel(
    "twice", ["x"], ["y"], "uint i = thread_position_in_grid.x; y[i] = 2 * x[i];"
)


@custom_op("galvan_tests::twice_gram")
def twice_gram(x: Tensor) -> Tensor:
    (y,) = doubling(
        inputs=[x],
        output_shapes=[x.shape],
        output_dtypes=[x.dtype],
        grid=(x.numel(), 1, 1),
        threadgroup=(32, 1, 1),
    )
    return galvan.ops.matmul(y, x, transpose_b=True)


@custom_op("galvan_tests::cube_in_place", mutates_args=["x"])
def cube_in_place(x: Tensor) -> None:
    galvan.compile(SOURCE, device=x.device).cube(x, x, threads=x.numel())


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.operator, self.held = cube, (shader(), doubling, galvan.compile(SOURCE).cube)

    def forward(self, x):
        return twice_gram(self.operator(x).detach()) + self.operator(x).sum()


def expected(x):
    return 2 * (x**3).detach() @ (x**3).detach().T + (x**3).sum()


@pytest.fixture
def sample(device):
    if device.startswith("cuda") and not torch.cuda.is_available():
        pytest.skip("PyTorch has no CUDA")
    place = "cuda" if device.startswith("cuda") else "cpu"
    return lambda rows: torch.arange(rows * 3.0, device=place).reshape(rows, 3) / 4


def test_pytorch_accepts_the_operators(sample):
    torch.library.opcheck(torch.ops.galvan_tests.cube.default, (sample(2).requires_grad_(),))
    torch.library.opcheck(torch.ops.galvan_tests.cube_in_place.default, (sample(2),))


def test_one_graph_with_gradients(sample):
    compiled = torch.compile(Model(), fullgraph=True, backend="aot_eager", dynamic=True)
    for rows in 2, 5:
        x = sample(rows).requires_grad_()
        torch.testing.assert_close(compiled(x), expected(x))
        torch.testing.assert_close(
            *(torch.autograd.grad(f(x).sum(), x) for f in (compiled, expected))
        )


def test_export(sample):
    rows = {"x": {0: torch.export.Dim("rows")}}
    exported = torch.export.export(Model(), (sample(2),), dynamic_shapes=rows).module()
    torch.testing.assert_close(exported(sample(4)), expected(sample(4)))


def test_vmap(sample):
    torch.testing.assert_close(torch.vmap(cube, in_dims=1)(sample(4)), sample(4).T ** 3)


def test_cuda_graph(sample):
    x = sample(4)
    if not x.is_cuda:
        pytest.skip("it needs CUDA")
    model, graph = Model(), torch.cuda.CUDAGraph()
    model(x)
    with torch.cuda.graph(graph):
        y = model(x)
    x += 1
    graph.replay()
    torch.testing.assert_close(y, expected(x))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_module_is_copied(sample, clone):
    torch.testing.assert_close(clone(Model())(sample(2)), expected(sample(2)))


TABLE = torch.arange(60.0).reshape(3, 5, 4)
WEIGHTS = TABLE[0]
COUNTER = galvan.compile("kernel void count(device int* n) { *n += 1; }", device="cpu")
calls = np.zeros(1, np.int32)


@custom_op("galvan_tests::look_up")
def look_up(index: Tensor) -> Tensor:
    COUNTER.count(calls, threads=1)
    rows = galvan.ops.gather(TABLE, (1, slice(None), index))
    return galvan.ops.matmul(rows, WEIGHTS)


def test_tracing_runs_no_kernel_and_knows_the_shapes():
    index = torch.tensor([0, 2], dtype=torch.int16)
    look_up(index)
    before = calls[0]
    padded = torch.compile(
        lambda index: look_up(index) + torch.zeros(2, 4), fullgraph=True, backend="aot_eager"
    )
    assert padded(index).tolist() == (TABLE.numpy()[1, :, [0, 2]] @ TABLE[0].numpy()).tolist()
    assert calls[0] == before + 1


def test_a_repeated_call_sees_all_that_differs():
    ones = torch.ones(2, 2)
    for alpha in torch.tensor([0.00121, 0.00122, 0.00123, 0.00124]):
        assert galvan.ops.matmul(ones, ones, alpha=alpha)[0, 0] == 2 * alpha
    cube, y = galvan.compile(SOURCE, device="cpu").cube, torch.zeros(1)
    for _ in range(3):
        cube(torch.tensor(1 + 2j).conj().imag.reshape(1), y, threads=1)
        assert y.item() == -8


def test_a_negated_view_leaves_no_recording_for_others():
    z = torch.complex(torch.zeros(3, 4), torch.arange(12.0).reshape(3, 4))
    for source in [z.conj().imag.T] * 3 + [z.imag.T] * 3:
        target = torch.zeros(4, 3)
        galvan.ops.copy(source, target)
        assert target.tolist() == source.tolist()
