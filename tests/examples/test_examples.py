"""The examples against NumPy in float64, at sizes that are no multiple of the threadgroup."""

import json
import os
import re
import shlex
import subprocess

import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def run(galvan, device, tmp_path):
    """Runs a kernel of examples/ on arrays and scalars, and returns the array `output`."""

    def run_example(file, kernel, output, grid, **values):
        words = []
        for name, value in values.items():
            if isinstance(value, np.ndarray):
                np.save(tmp_path / f"{name}.npy", value)
            words.append(
                f"{name}={name}.npy" if isinstance(value, np.ndarray) else f"{name}={value}"
            )
        path = galvan.root / "examples" / file
        words += [*grid.split(), "--device", device, "--save", f"{output}=result.npy"]
        galvan("run", path, kernel, *words, cwd=tmp_path)
        return np.load(tmp_path / "result.npy")

    return run_example


@pytest.mark.parametrize("n", [1, 100_003])
def test_saxpy(run, rng, n):
    x, y = rng.standard_normal((2, n + 5), np.float32)
    result = run("saxpy.metal", "saxpy", "y", f"--threads {n}", x=x, y=y, a=2.5)
    np.testing.assert_allclose(result[:n], 2.5 * x[:n].astype(float) + y[:n], rtol=0, atol=2e-6)
    np.testing.assert_array_equal(result[n:], y[n:])


def test_blur_and_edges(run, rng):
    picture = rng.random((21, 34, 4), np.float32)

    def filtered(down, across):
        padded = np.pad(picture, [(len(down) // 2,) * 2] * 2 + [(0, 0)], "edge")
        windows = np.lib.stride_tricks.sliding_window_view(padded, (len(down),) * 2, (0, 1))
        return windows @ across @ down

    values = {"in": picture, "out": "like:in"}
    binomial = np.array([1, 4, 6, 4, 1]) / 16
    soft = run("edges.metal", "blur", "out", "", **values)
    np.testing.assert_allclose(soft, filtered(binomial, binomial), atol=1 / 256)
    sobel = np.hypot(filtered([1, 2, 1], [-1, 0, 1]), filtered([-1, 0, 1], [1, 2, 1]))
    edges = run("edges.metal", "edges", "out", "", **values)
    np.testing.assert_allclose(edges[..., :3], sobel[..., :3], atol=1e-5)


@pytest.mark.parametrize(("threads", "group"), [(7, 256), (1000, 96), (5000, 1024)])
def test_reduction(run, rng, threads, group):
    # Sums of small integers are exact in any order, so one lost element shows.
    x = rng.integers(1, 100, 70_001).astype(np.float32)
    grid = f"--threads {threads} --group-size {group}"
    total = run("reduction.metal", "sum", "total", grid, x=x, total=5, n=x.size)
    assert total.tolist() == [x.sum(dtype=float) + 5]


@pytest.mark.parametrize(("columns", "group"), [(3, 32), (1001, 200)])
def test_softmax(run, rng, columns, group):
    x = 5 * rng.standard_normal((7, columns), np.float32)
    x[1] += 200
    x[2, 1] = -np.inf
    grid = f"--groups {len(x)} --group-size {group}"
    y = run("softmax.metal", "softmax", "y", grid, x=x, y=np.zeros_like(x), columns=columns)
    powers = np.exp(x.astype(float) - x.max(axis=1, keepdims=True))
    np.testing.assert_allclose(y, powers / powers.sum(axis=1, keepdims=True), rtol=3e-5, atol=0)


@pytest.mark.parametrize(("m", "n", "k"), [(1, 1, 1), (67, 45, 131)])
@pytest.mark.parametrize(("name", "dtype"), [("float", np.float32), ("half", np.float16)])
def test_matmul_keeps_float_accuracy(run, rng, name, dtype, m, n, k):
    a, b = rng.standard_normal((m, k)).astype(dtype), rng.standard_normal((k, n)).astype(dtype)
    c = np.full((m + 1, n), 7, np.float32)
    grid = f"--groups {-(-n // 32)},{-(-m // 32)} --group-size 128"
    shape = json.dumps({"m": m, "n": n, "k": k})
    c = run("matmul.metal", f"matmul_{name}", "c", grid, a=a, b=b, c=c, shape=shape)
    a, b = a.astype(float), b.astype(float)
    # Inputs rounded to TF32's 10 bits would be off by about 1e-4 on this scale.
    assert np.max(np.abs(c[:m] - a @ b) / (np.abs(a) @ np.abs(b))) < 1e-6
    assert (c[m] == 7).all()


@pytest.mark.parametrize(("threads", "group"), [(1000, 96), (3001, 512)])
def test_histogram(run, rng, threads, group):
    data = np.minimum(rng.exponential(60, 50_021), 255).astype(np.uint8)
    grid = f"--threads {threads} --group-size {group}"
    bins = run(
        "histogram.metal", "histogram", "bins", grid, bytes=data, bins="zeros:256", n=data.size
    )
    np.testing.assert_array_equal(bins, np.bincount(data, minlength=256))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("saxpy", [1, 3, 5, 7]),
        ("reduction", [499_500]),
        ("softmax", np.tile(np.exp([0, 1, 2]) / np.exp([0, 1, 2]).sum(), 2)),
        ("matmul", (np.arange(6).reshape(2, 3) @ np.arange(12).reshape(3, 4)).ravel()),
    ],
)
def test_the_command_in_each_comment(galvan, name, expected):
    text = (galvan.root / "examples" / f"{name}.metal").read_text()
    command = re.search(r"^//   galvan (.*?)\n#", text, re.MULTILINE | re.DOTALL)[1]
    result = galvan(*shlex.split(command.replace("\n//", " ")), cwd=galvan.root)
    np.testing.assert_allclose([float(word) for word in result.stdout.split()], expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("program", "output"), [("first", "0 1 4 9\n"), ("saxpy", "all 100003 results are correct\n")]
)
def test_c_programs(galvan, device, program, output):
    result = subprocess.run(
        [galvan.build / "examples" / program],
        cwd=galvan.root,
        env={**os.environ, "GALVAN_DEVICE": device},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.endswith(output)
