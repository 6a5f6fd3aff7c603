"""galvan.ops against NumPy, on seeded random shapes, strides and indices."""

import ml_dtypes
import numpy as np
import pytest

import galvan
from galvan import ops

pytestmark = pytest.mark.usefixtures("default_device")

f32 = np.float32
ALL = slice(None)


def dtypes(quick, *others):
    """Each type costs its own compiles, so `make test` takes one."""
    return [quick, *(pytest.param(dtype, marks=pytest.mark.full) for dtype in others)]


def scattered(rng, shape, dtype):
    """Small whole numbers, so that sums are exact, with permuted, spread and reversed axes."""
    order = rng.permutation(len(shape))
    steps = rng.choice([1, 1, 1, 2, -1], len(shape))
    memory = rng.integers(0, 4, [shape[axis] * abs(steps[axis]) for axis in order]).astype(dtype)
    return memory.transpose(np.argsort(order))[(*(slice(None, None, step) for step in steps), ...)]


def shrunk(rng, shape):
    """A shape that broadcasts to `shape`."""
    return tuple(n if rng.random() < 0.7 else 1 for n in shape[rng.integers(len(shape) + 1) // 2 :])


def indexing_cases(dtype, count=40):
    for seed in range(count):
        rng = np.random.default_rng(seed)
        x = scattered(rng, rng.integers(1, 5, rng.integers(1, 6)), dtype)
        common = tuple(rng.integers(0 if seed % 10 == 0 else 1, 4, rng.integers(3)))
        indices = [
            rng.integers(-n, n, shrunk(rng, common), rng.choice([np.int32, np.int64]))
            for n in x.shape[: rng.integers(1, x.ndim + 1)]
        ]
        yield rng, x, (*(ALL if rng.random() < 0.3 else i for i in indices[:-1]), indices[-1])


@pytest.mark.parametrize("dtype", dtypes("float32", "bool", ml_dtypes.bfloat16, "float64"))
def test_gather(dtype):
    for _, x, indices in indexing_cases(dtype):
        np.testing.assert_array_equal(ops.gather(x, indices), x[indices], strict=True)


@pytest.mark.parametrize("dtype", dtypes("float32", "int8", "float16", "int64"))
def test_index_put(dtype):
    for rng, x, indices in indexing_cases(dtype):
        # An element's values are all equal, so it does not matter which stays.
        values = scattered(rng, x.shape, dtype)[indices]
        expected = x.copy()
        expected[indices] = values
        ops.index_put(x, indices, values)
        np.testing.assert_array_equal(x, expected)


@pytest.mark.parametrize(
    "dtype", dtypes("float32", "bool", "uint8", "int16", "int64", "float16", ml_dtypes.bfloat16)
)
def test_accumulation(dtype):
    for rng, x, indices in indexing_cases(dtype):
        values = scattered(rng, shrunk(rng, np.shape(x[indices])), dtype)
        expected = x.copy()
        np.add.at(expected, indices, values)
        ops.index_put(x, indices, values, accumulate=True)
        np.testing.assert_array_equal(x, expected)


@pytest.mark.parametrize("dtype", dtypes("int16", "bool", "uint64", ml_dtypes.bfloat16))
def test_copy(dtype):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        target = scattered(rng, rng.integers(1, 4, rng.integers(9)), dtype)
        source = np.asarray(scattered(rng, shrunk(rng, target.shape), f32) * f32(1.25))
        ops.copy(source, target)
        np.testing.assert_array_equal(target, np.broadcast_to(source, target.shape).astype(dtype))


@pytest.mark.parametrize("dtype", dtypes("float32", "float16", ml_dtypes.bfloat16))
def test_matmul(dtype):
    for seed in range(30):
        rng = np.random.default_rng(seed)
        m, k, n = rng.integers(0 if seed % 5 == 0 else 1, 40, 3)
        batch = tuple(rng.integers(1, 4, rng.integers(3)))
        a = scattered(rng, (*shrunk(rng, batch), m, k) if seed % 7 else (k,), dtype)
        b = scattered(rng, (*shrunk(rng, batch), k, n) if seed % 4 else (k,), dtype)
        product = a.astype(f32) @ b.astype(f32)
        np.testing.assert_array_equal(ops.matmul(a, b), product.astype(dtype), strict=True)

        out = scattered(rng, product.shape, dtype)
        expected = (0.5 * product - 2 * out.astype(f32)).astype(dtype)
        assert ops.matmul(a, b, out=out, alpha=0.5, beta=-2) is out
        np.testing.assert_array_equal(out, expected)


def test_recorded_operations_replay(default_device):
    data = np.arange(6, dtype=f32).reshape(3, 2)
    table, rows, totals = galvan.asarray(data), galvan.asarray([0, 0]), galvan.zeros((3, 2))
    commands = galvan.CommandBuffer()
    picked = ops.gather(table, rows, commands=commands)
    square = ops.matmul(picked, picked, transpose_b=True, commands=commands)
    ops.index_put(totals, [2, 0], square, accumulate=True, commands=commands)
    expected = np.zeros((3, 2), f32)
    for choice in [1, 2], [-1, 0]:
        rows[:] = choice
        default_device.queue.submit(commands)
        expected[[2, 0]] += data[choice] @ data[choice].T
    np.testing.assert_array_equal(totals, expected)


def test_a_source_within_the_target():
    x = np.arange(1000, dtype=f32)
    ops.index_put(x, np.arange(1000), x[::-1])
    assert x.tolist() == list(range(999, -1, -1))


@pytest.mark.parametrize("is_recorded", [False, True])
def test_our_arrays_can_be_read_and_written_at_once(default_device, is_recorded):
    square, order = (
        np.arange(4096, dtype=f32).reshape(64, 64) % 5,
        np.arange(5000, dtype="i4")[::-1],
    )
    a, x, i = (galvan.asarray(data, copy=True) for data in (square, order, order))
    commands = galvan.CommandBuffer() if is_recorded else None
    ops.matmul(a, a, out=a, commands=commands)
    ops.copy(x[:-1], x[1:], commands=commands)
    ops.gather(i, i, out=i, commands=commands)
    default_device.queue.submit(commands)
    np.testing.assert_array_equal(a, square @ square)
    np.testing.assert_array_equal(x[1:], order[:-1])
    np.testing.assert_array_equal(i, order[order])


def test_a_target_that_overlaps_itself():
    windows = np.lib.stride_tricks.sliding_window_view(np.zeros(5, f32), 3, writeable=True)
    with pytest.raises(ValueError, match="overlaps itself"):
        ops.copy(np.ones((3, 3), f32), windows)


def test_an_index_out_of_range():
    memory = np.zeros((4, 3), f32)
    with pytest.raises(IndexError, match=r"-4\b.*dimension 1"):
        ops.index_put(memory[1:3], ([0], [-4]), 1)
    assert not memory.any()
    with pytest.raises(IndexError, match=r"\b4\b.*dimension 0"):
        ops.gather(galvan.asarray(memory), [0, 4]).numpy()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: ops.gather(x, ([0, 1], [0, 1, 2])), ValueError, "broadcast"),
        (lambda x: ops.gather(x, (0, 0, 0)), ValueError, "ind"),
        (lambda x: ops.gather(x, x), TypeError, "index 0 holds float32"),
        (lambda x: ops.gather(x, [True, False]), TypeError, "index 0 must be integers"),
        (lambda x: ops.gather(x, slice(1)), TypeError, "index 0 must be integers"),
        (lambda x: ops.gather(x, [0], out=x.copy()), ValueError, "shape"),
        (lambda x: ops.gather(x.reshape((1,) * 8 + (6,)), 0), ValueError, "8"),
        (lambda x: ops.index_put(x, 0, np.zeros(3)), TypeError, "values holds float64"),
        (lambda x: ops.index_put(np.broadcast_to(x, x.shape), 0, 1), ValueError, "read-only"),
        (lambda x: ops.matmul(x, x), ValueError, "3"),
        (lambda x: ops.matmul(x, x.T, beta=1), ValueError, "beta"),
        (lambda x: ops.matmul(x.astype("f8"), x.T), TypeError, "a holds float64"),
        (lambda x: ops.copy([1], x), TypeError, "source must be an array"),
        (lambda x: ops.copy(x, x.copy(), commands=galvan.CommandBuffer()), TypeError, "recorded"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call(np.zeros((2, 3), f32))


@pytest.mark.full
def test_more_than_four_billion_elements(default_device):
    if default_device.driver == "cpu" or default_device.memory_size < 16 << 30:
        pytest.skip("it needs a GPU with 16 GiB")
    rows = galvan.asarray(np.arange(3 << 16, dtype=np.int32).astype(np.uint8).reshape(3, -1))
    choice = np.arange((1 << 16) + 2) % 3
    big = ops.gather(rows, choice)
    ops.index_put(big.reshape(-1), [2**32 + 5], 200, accumulate=True)
    assert ops.gather(big.reshape(-1), [5, 2**32 + 5, -1]).numpy().tolist() == [5, 205, 255]


@pytest.mark.parametrize("is_own", [False, True])
def test_repeated_calls_come_from_a_recording(default_device, is_own, monkeypatch):
    rng = np.random.default_rng(0)
    place = galvan.asarray if is_own else np.array
    for turn in range(4):
        if turn == 2 and (is_own or default_device.driver == "cpu"):
            monkeypatch.delattr(ops, "_run")
        x, y = rng.integers(0, 9, (2, 6, 40)).astype(np.float32)
        index = rng.permutation(40)[:5]
        np.testing.assert_array_equal(
            ops.gather(place(x), (slice(None), place(index))), x[:, index]
        )
        np.testing.assert_array_equal(
            ops.matmul(place(x), place(y), alpha=2, transpose_b=True), 2 * x @ y.T
        )
        target = place(np.zeros((6, 40), np.int16))
        ops.copy(place(y[0]), target)
        ops.index_put(
            target, (slice(None), place(index)), place(np.int16(x[:, :5])), accumulate=True
        )
        expected = np.tile(y[0], (6, 1))
        expected[:, index] += x[:, :5]
        np.testing.assert_array_equal(target, expected)
    with pytest.raises(IndexError, match="index 40 is out of range"):
        np.asarray(ops.gather(place(x), (slice(None), place(np.full(5, 40)))))
    monkeypatch.undo()
    line = np.arange(9)
    for _ in range(3):
        ops.copy(np.arange(8), line[1:])
    ops.copy(line[:8], line[1:])
    assert line.tolist() == [0, 0, 0, 1, 2, 3, 4, 5, 6]


def test_repeated_calls_heed_each_arrays_strides(default_device):
    for start in range(4):
        x = np.arange(start, start + 64, dtype=np.float32).reshape(8, 8)
        for source in x[:4, :4], x[::2, ::2].T, x[4:, 1::2], x[:3:-1, :4], x[:2].reshape(4, 4):
            for pick in (lambda y: y[:4, 4:]), (lambda y: y[1::2, :4].T):
                ours, theirs = np.zeros((2, 8, 8), np.float32)
                galvan.ops.copy(source, pick(ours))
                pick(theirs)[...] = source
                np.testing.assert_array_equal(ours, theirs)
        expected = x.T.copy()
        galvan.ops.copy(x.T, x if start == 3 else np.empty_like(x))
    np.testing.assert_array_equal(x, expected)
