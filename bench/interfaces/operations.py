"""galvan.ops beside NumPy on cpu, and beside PyTorch on a GPU. Each result is checked."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import galvan
from bench.interfaces.common import installed, race
from bench.measure import REST_SECONDS, Row
from galvan import ops

BLAS_SPINS = 0.15  # For so many seconds after a product, its threads keep their cores.

# A name, and Galvan's and the peer's way to a result.
Case = tuple[str, Callable[[], Any], Callable[[], Any]]


def assign(target: Any, key: Any, values: Any) -> Any:
    target[key] = values
    return target


def copy(source: Any, target: Any) -> Any:
    ops.copy(source, target)
    return target


def put(target: Any, index: Any, values: Any) -> Any:
    ops.index_put(target, index, values)
    return target


def cases(place: Callable[[Any], Any], scale: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)

    def floats(*shape: int) -> Any:
        return place(rng.random(shape, np.float32))

    for n in 50, 2048 * scale:
        x, y, z = floats(n, n), floats(n, n), floats(n, n)
        yield f"copy, {n} x {n}", partial(copy, x, y), partial(assign, z, ..., x)
        yield f"transpose, {n} x {n}", partial(copy, x.T, y), partial(assign, z, ..., x.T)
    for shape, count in (
        ((50_000, 768), 16),
        ((50_000, 768), 8192),
        ((10**6, 37), 10**5),
        ((10**7,), 10**6),
    ):
        x, index = floats(*shape), place(rng.permutation(shape[0])[: count * scale])
        name = f"{len(index):,} of {' x '.join(f'{n:,}' for n in shape)}"
        yield f"gather, {name}", partial(ops.gather, x, index), partial(x.__getitem__, index)
        values = 2 * x[index]
        yield (
            f"index_put, {name}",
            partial(put, x, index, values),
            partial(assign, x + 0, index, values),
        )
    for m, k, n in (64, 64, 64), (1024 * scale,) * 3, (333, 1111, 777), (1, 4096, 4096):
        a, b = floats(m, k), floats(k, n)
        yield f"matmul, {m} x {k} x {n}", partial(ops.matmul, a, b), partial(a.__matmul__, b)


def rows(device: galvan.Device) -> Iterator[Row]:
    is_cpu = device.driver == "cpu"
    torch: Any = None if is_cpu else installed("torch")
    if not is_cpu and not torch:
        return
    place = np.asarray if is_cpu else partial(torch.as_tensor, device=device.driver)
    for name, ours, theirs in cases(place, 1 if is_cpu else 4):
        mine, expected = ours(), theirs()
        if not (abs(mine - expected) <= 1e-4 * expected).all():
            raise AssertionError(f"{name} is wrong")
        yield race(
            device,
            name,
            ours,
            "NumPy" if is_cpu else "PyTorch",
            theirs,
            BLAS_SPINS if is_cpu and "matmul" in name else REST_SECONDS,
        )
