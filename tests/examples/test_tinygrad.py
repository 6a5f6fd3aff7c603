"""tinygrad's Metal kernels on Galvan, against tinygrad's own CPU backend."""

import importlib
import shutil

import numpy as np
import pytest

tinygrad = pytest.importorskip("tinygrad")
galvan_package = pytest.importorskip("galvan")
Tensor, dtypes = tinygrad.Tensor, tinygrad.dtypes

pytestmark = pytest.mark.skipif(not shutil.which("clang"), reason="tinygrad's CPU needs clang")

UNARY = [
    "exp",
    "exp2",
    "sin",
    "cos",
    "tanh",
    "sigmoid",
    "gelu",
    "silu",
    "softplus",
    "erf",
    "asinh",
    "floor",
    "round",
    "sign",
    "mish",
]
TYPES = [
    "bool",
    "int8",
    "uint8",
    "int16",
    "uint16",
    "int32",
    "uint32",
    "int64",
    "uint64",
    "half",
    "bfloat16",
]


def cast(x, name):
    if name != "bfloat16" or x.device != "CPU":
        return x.cast(getattr(dtypes, name))
    # Older clangs have no bfloat, so the reference rounds to one by hand.
    bits = x.float().bitcast(dtypes.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16 << 16).bitcast(dtypes.float)


def integers(x, name):
    return cast((x.abs() * 11).cast(dtypes.int32), name)


def integer_mix(x, y, name):
    a, b = integers(x, name), integers(y, name) + 1
    return (a // b + a % b) ^ (a >> 1) | (b & 5) << 2


def product(x, y, name):
    x, y = cast(x, name).contiguous(), cast(y, name).contiguous()
    if x.device == "CPU":  # Tensor cores do not round each product to 16 bits.
        x, y = x.float(), y.float()
    return x.matmul(y, dtype=dtypes.float)


# The name, the shapes of the inputs, and the function.
CASES = [
    *[(name, [(13, 21)], getattr(Tensor, name)) for name in UNARY],
    *[
        (name, [(1000,)], lambda x, n=name: getattr(x.abs() + 0.1, n)())
        for name in ("log", "rsqrt")
    ],
    ("pow", [(8, 40), (40,)], lambda x, y: x.abs() ** y),
    ("where", [(8, 1, 12), (5, 12)], lambda x, y: (x < y).where(x / 3, y.maximum(0))),
    ("half", [(64, 8), (8,)], lambda x, y: (x.half() + y.half()).relu()),
    ("bitcast", [(33,)], lambda x: x.bitcast(dtypes.uint32) >> 20),
    *[(f"cast_{t}", [(40,)], lambda x, t=t: integers(x, t).contiguous()) for t in TYPES],
    *[
        (f"integer_{t}", [(6, 20), (20,)], lambda x, y, t=t: integer_mix(x, y, t))
        for t in ("int8", "uint16", "int32", "uint64")
    ],
    *[
        (f"{name}_{axis}", [(48, 33)], lambda x, n=name, a=axis: getattr(x, n)(axis=a))
        for name in ("sum", "max", "std", "argmax", "logsumexp")
        for axis in (0, 1)
    ],
    *[
        (f"{name}_vector", [(4, 64)], getattr(Tensor, name))
        for name in (
            "elu",
            "atan",
            "ceil",
            "cosh",
            "trunc",
            "hardswish",
            "tan",
            "selu",
            "softsign",
            "square",
        )
    ],
    *[
        (f"{name}_3d", [(5, 32, 6)], lambda x, n=name: getattr(x, n)(axis=1))
        for name in ("min", "mean", "argmin", "var", "log_softmax")
    ],
    *[
        (f"sum_{t}", [(3, 256)], lambda x, t=t: integers(x, t).contiguous().sum(1))
        for t in ("uint8", "int16", "int64")
    ],
    *[
        (f"matmul_{m}x{k}x{n}", [(m, k), (k, n)], Tensor.matmul)
        for m, k, n in [(8, 8, 8), (128, 64, 128), (24, 256, 16), (1, 512, 10)]
    ],
    ("batched", [(3, 16, 24), (3, 40, 24)], lambda x, y: x @ y.transpose(1, 2)),
    ("conv_wide", [(2, 16, 10, 10), (16, 16, 3, 3)], Tensor.conv2d),
    ("conv_transpose", [(1, 4, 6, 6), (4, 3, 3, 3)], lambda x, w: x.conv_transpose2d(w, stride=2)),
    ("interpolate", [(1, 2, 5, 7)], lambda x: x.interpolate((9, 12))),
    ("one_hot", [(20,)], lambda x: integers(x, "int32").one_hot(16)),
    ("prod", [(12, 9)], lambda x: x.prod(1)),
    ("any", [(16, 300)], lambda x: (x > 2.7).any(1)),
    ("not_finite", [(50,)], lambda x: x.log().isnan() * 2 + (x * 1e38 * x * 9).isinf()),
    ("cummax", [(4, 50)], lambda x: x.cummax(1)[0]),
    ("sum_all", [(70_000,)], lambda x: x.abs().sum()),
    ("cumsum", [(3, 700)], lambda x: x.abs().cumsum(1)),
    ("softmax", [(16, 256)], Tensor.softmax),
    ("layernorm", [(4, 7, 96)], Tensor.layernorm),
    ("pad_flip", [(5, 9)], lambda x: x.pad((1, 2, 3, 0), value=-1).flip(0).T.contiguous()),
    ("cat_tril", [(6, 4), (6, 3)], lambda x, y: x.cat(y, dim=1).tril(1)),
    ("gather", [(40, 8), (9,)], lambda x, y: x[integers(y, "int32") % 40]),
    ("sort", [(2, 8)], lambda x: x.sort()[0]),
    ("max_pool", [(2, 3, 12, 12)], Tensor.max_pool2d),
    ("conv", [(2, 3, 11, 11), (4, 3, 3, 3)], lambda x, w: x.conv2d(w, stride=2, padding=1)),
    ("depthwise", [(1, 8, 9, 9), (8, 1, 3, 3)], lambda x, w: x.conv2d(w, groups=8)),
    ("matvec", [(128,), (128, 64)], Tensor.matmul),
    ("matmul_odd", [(17, 23), (23, 9)], Tensor.matmul),
    *[
        (f"matmul_{t}", [(32, 48), (48, 64)], lambda x, y, t=t: product(x, y, t))
        for t in ("float", "half", "bfloat16")
    ],
    ("attention", [(2, 16, 32)] * 3, Tensor.scaled_dot_product_attention),
]
SAMPLE = {"gelu", "integer_int8", "std_1", "matmul_half"}


@pytest.fixture
def backend(galvan, device, monkeypatch):
    """tinygrad's name for a Galvan device of its own."""
    monkeypatch.setenv("CC", "clang")  # Its CPU backend gives clang's options to any $CC.
    monkeypatch.syspath_prepend(galvan.root / "examples")
    importlib.import_module("tinygrad_backend")
    name = f"GALVAN:{device}"
    tinygrad.Device[name].galvan = galvan_package.Device(device)
    with tinygrad.Context(PARALLEL=0, CACHELEVEL=0):
        yield name


def check(backend, name, shapes, function):
    rng = np.random.default_rng(1)
    inputs = [rng.standard_normal(shape, np.float32) for shape in shapes]
    got, expected = (
        function(*(Tensor(x, device=where) for x in inputs)).float().numpy()
        for where in (backend, "CPU")
    )
    tolerance = 2e-3 if name == "half" else 2e-5
    np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance, err_msg=name)


def train(where):
    """Three steps of a small convolutional net. Gives the losses, then the weights."""
    rng = np.random.default_rng(2)

    def normal(*shape):
        return Tensor(0.3 * rng.standard_normal(shape, np.float32), device=where)

    images = normal(8, 1, 12, 12)
    labels = Tensor(rng.integers(10, size=8, dtype=np.int32), device=where)
    weights = [normal(8, 1, 3, 3), normal(8), normal(8, 8, 2, 2), normal(32, 10)]
    losses = []
    for _ in range(3):
        x = images.conv2d(weights[0], weights[1]).relu().max_pool2d()
        logits = x.conv2d(weights[2]).tanh().avg_pool2d().flatten(1) @ weights[3]
        loss = logits.sparse_categorical_crossentropy(labels)
        steps = [w - 0.3 * g for w, g in zip(weights, loss.gradient(*weights), strict=True)]
        Tensor.realize(loss, *steps)
        losses.append(loss.item())
        weights = [Tensor(step.numpy(), device=where) for step in steps]
    return [np.array(losses), *(w.numpy() for w in weights)]


@pytest.mark.parametrize("case", [c for c in CASES if c[0] in SAMPLE], ids=lambda c: c[0])
def test_sample(backend, case):
    check(backend, *case)


@pytest.mark.full
def test_150_kernels_and_training(backend):
    for case in CASES:
        check(backend, *case)
    got, expected = train(backend), train("CPU")
    assert got[0][-1] < got[0][0]
    for ours, theirs in zip(got, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)
    sources = tinygrad.Device[backend].sources
    assert len(sources) >= 150
    for kind in ("float", "half", "bfloat"):
        assert any(f"simdgroup_{kind}8x8 mat_a" in source for source in sources)
