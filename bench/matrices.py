"""Matrix products and attention: python -m bench.matrices [--device URI] [--mlx DIR] [WORD]...

MLX's kernels come unmodified from the headers in its wheel. The peer is PyTorch on a GPU, which
calls cuBLAS, and NumPy on cpu, which calls OpenBLAS. A WORD picks the rows whose names hold it.
"""

import argparse
import importlib.util
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

import galvan
from bench.measure import Runner, compare
from bench.workloads import Array, normalised_exponentials

FOLDER = Path(__file__).parent
DTYPES: dict[str, Any] = {"half": np.float16, "bfloat": ml_dtypes.bfloat16, "float": np.float32}
TOLERANCES = {"half": 1e-3, "bfloat": 6e-3, "float": 1e-5}
CHECKED_ROWS = 61
Shape = tuple[int, int, int]


@dataclass
class Case:
    """`inputs` are the peer's: two matrices, or attention's three arrays."""

    launch: Callable[[], object]
    out: galvan.Array
    inputs: list[Array]
    element: str

    @property
    def operations(self) -> int:
        first, second = self.inputs[:2]
        return 4 * first.size * second.shape[-2] if first.ndim > 2 else 2 * len(first) * second.size

    def error(self) -> float:
        """Against float64, on rows spread from the first to the last."""
        first, *rest = (x[-1, -1] if x.ndim > 2 else x for x in self.inputs)
        rows = np.linspace(0, len(first) - 1, CHECKED_ROWS).astype(int)
        left, right = first[rows].astype(float), rest[0].astype(float)
        if len(rest) == 1:
            expected = left @ right
        else:
            weights = normalised_exponentials(left @ right.T / np.sqrt(left.shape[1]))
            expected = weights @ rest[1].astype(float)
        result = self.out.numpy().reshape(-1, *self.out.shape[-2:])[-1][rows].astype(float)
        return float(np.linalg.norm(result - expected) / np.linalg.norm(expected))


class Kernels:
    def __init__(self, uri: str, mlx: Path) -> None:
        self.device, self.mlx = galvan.Device(uri), mlx
        self.rng = np.random.default_rng(0)

    def random(self, element: str, *shape: int) -> Array:
        return self.rng.standard_normal(shape, np.float32).astype(DTYPES[element])

    def operands(self, element: str, shape: Shape, is_transposed: bool) -> tuple[Array, Array]:
        """The second is as it lies in memory."""
        m, n, k = shape
        return self.random(element, m, k), self.random(element, *((k, n), (n, k))[is_transposed])

    def upload(self, *arrays: Array) -> list[galvan.Array]:
        return [galvan.asarray(np.ascontiguousarray(x), device=self.device) for x in arrays]

    def blank(self, element: str, *shape: int) -> galvan.Array:
        return self.upload(np.full(shape, np.nan, DTYPES[element]))[0]

    def from_mlx(self, headers: list[str], instance: str, **constants: int) -> galvan.Kernel:
        lines = [f'#include "mlx/backend/metal/kernels/{name}"' for name in ["utils.h", *headers]]
        lines.append(f'template [[host_name("k")]] [[kernel]] decltype({instance}) {instance};')
        library = galvan.compile(
            "\n".join(lines), device=self.device, include_directories=[self.mlx], math="safe"
        )
        return library.kernel("k", constants)

    def gemm(self, element: str, shape: Shape, is_transposed: bool) -> Case:
        m, n, k = shape
        kernel = self.from_mlx(
            ["steel/gemm/gemm.h", "steel/gemm/kernels/steel_gemm_fused.h"],
            f"gemm<{element}, 64, 64, 16, 2, 2, false, {is_transposed:d}, float>",
            **dict.fromkeys(["has_batch", "use_out_source", "do_axpby"], False),
            align_M=m % 64 == 0,
            align_N=n % 64 == 0,
            align_K=k % 16 == 0,
        )
        a, stored = self.operands(element, shape, is_transposed)
        tiles = ceil(n / 64), ceil(m / 64)
        params = dict.fromkeys(kernel.dtype("params").names or (), 0)
        params.update(M=m, N=n, K=k, lda=k, ldb=stored.shape[1], ldd=n)
        params.update(tiles_n=tiles[0], tiles_m=tiles[1], gemm_k_iterations_aligned=k // 16)
        out, arrays = self.blank(element, m, n), self.upload(a, stored)
        packed = np.array(tuple(params.values()), kernel.dtype("params"))[()]
        launch = partial(kernel, *arrays, D=out, params=packed, groups=tiles, group_size=(32, 2, 2))
        return Case(launch, out, [a, stored.T if is_transposed else stored], element)

    def quantized(self, shape: Shape) -> Case:
        """4 bits in groups of 64. The peer multiplies by the weights as halves."""
        m, n, k = shape
        kernel = self.from_mlx(
            ["steel/gemm/gemm.h", "quantized_utils.h", "quantized.h"],
            f"affine_qmm_t<half, 64, 4, false, {n % 32 == 0:d}, false>",
        )
        x, codes = self.random("half", m, k), self.rng.integers(0, 16, (n, k), np.uint8)
        scales, biases = (self.random("half", n, k // 64) for _ in range(2))
        weights = codes * scales.repeat(64, 1).astype(np.float32) + biases.repeat(64, 1)
        words = (codes[:, ::2] | codes[:, 1::2] << 4).view(np.uint32)
        out, arrays = self.blank("half", m, n), self.upload(words, scales, biases, x)
        no_shape, no_strides = self.upload(np.zeros(1, np.int32), np.zeros(1, np.int64))
        batches = 0, no_shape, no_strides, 0, no_shape, *[no_strides] * 3
        grid = {"groups": (ceil(n / 32), ceil(m / 32)), "group_size": (32, 2, 2)}
        launch = partial(kernel, *arrays, out, k, n, m, *batches, **grid)
        return Case(launch, out, [x, weights.astype(np.float16).T], "half")

    def attention(self, heads: int, length: int, width: int) -> Case:
        keys = 32 if width < 128 else 16
        kernel = self.from_mlx(
            ["steel/attn/kernels/steel_attention.h"],
            f"attention<half, 32, {keys}, {width}, {width}, 4, 1, half, float>",
            **dict.fromkeys(["has_mask", "has_sinks", "save_lse", "do_causal", "window_size"], 0),
            align_Q=length % 32 == 0,
            align_K=length % keys == 0,
        )
        inputs = [self.random("half", 1, heads, length, width) for _ in range(3)]
        params: dict[str, Any] = {"B": 1, "H": heads, "D": width, "gqa_factor": 1, "qL_off": 0}
        params["scale"] = width**-0.5
        for side, block in ("Q", 32), ("K", keys):
            params |= {f"N{side}": ceil(length / block), f"N{side}_aligned": length // block}
            params |= {f"{side.lower()}L": length, f"{side.lower()}L_rem": length % block}
        for name in "QKVO":
            params[f"{name}_strides"] = [heads * length * width, length * width, width]
        out, arrays = self.blank("half", 1, heads, length, width), self.upload(*inputs)
        grid = {"groups": (params["NQ"], heads), "group_size": (32, 4)}
        return Case(partial(kernel, *arrays, out, params, **grid), out, inputs, "half")

    def own(self, n: int) -> Case:
        kernel = galvan.compile(FOLDER / "kernels.metal", device=self.device)["matmul_half"]
        inputs, out = [self.random("half", n, n) for _ in range(2)], self.blank("float", n, n)
        grid = {"groups": (n // 128, n // 128), "group_size": 128}
        return Case(partial(kernel, *self.upload(*inputs), out, n, **grid), out, inputs, "half")

    def matmul2d(self, element: str, shape: Shape, is_transposed: bool = False) -> Case:
        m, n, k = shape
        defines = {"ELEMENT": element, "IS_TRANSPOSED": f"{is_transposed:d}"}
        kernel = galvan.compile(
            FOLDER / "matmul2d.metal", device=self.device, defines=defines, std="metal4.0"
        )["product"]
        a, stored = self.operands(element, shape, is_transposed)
        out, arrays = self.blank(element, m, n), self.upload(a, stored)
        grid = {"groups": (ceil(n / 256), ceil(m / 128)), "group_size": 256}
        launch = partial(kernel, *arrays, out, m, n, k, **grid)
        return Case(launch, out, [a, stored.T if is_transposed else stored], element)

    def built_in(self, element: str, shape: Shape) -> Case:
        inputs = list(self.operands(element, shape, False))
        out = self.blank(element, *shape[:2])
        launch = partial(galvan.ops.matmul, *self.upload(*inputs), out=out)
        return Case(launch, out, inputs, element)

    def cases(self) -> Iterator[tuple[str, Callable[[], Case]]]:
        is_gpu = self.device.driver != "cpu"
        n, heads = (4096, 32) if is_gpu else (1024, 2)
        cube, small, ragged = (n, n, n), (512, 512, 512), (n // 2 + 3, n // 2 - 5, n // 4 + 7)
        for element in DTYPES if is_gpu else ["float"]:
            for layout in "nn", "nt":
                for shape in [cube, small, ragged] if layout == "nn" else [cube]:
                    name = f"{element}, {layout}, {'x'.join(map(str, shape))}"
                    yield f"MLX gemm, {name}", partial(self.gemm, element, shape, layout == "nt")
                    yield (
                        f"matmul2d, {name}",
                        partial(self.matmul2d, element, shape, layout == "nt"),
                    )
            for shape in cube, small, ragged:
                name = f"ops.matmul, {element}, {'x'.join(map(str, shape))}"
                yield name, partial(self.built_in, element, shape)
        for m in n, 100:
            yield f"MLX qmm, 4 bits, {m}x{n}x{n}", partial(self.quantized, (m, n, n))
        for length, width in (n, 64), (n, 128), (n // 8 - 12, 64):
            name = f"MLX attention, half, {heads} heads of {width}, length {length}"
            yield name, partial(self.attention, heads, length, width)
        yield f"matmul_half, {n}x{n}x{n}", partial(self.own, n)


def peer_of(case: Case, is_gpu: bool) -> Runner:
    if not is_gpu:
        a, b, *values = (x.astype(np.float32) for x in case.inputs)

        def launch() -> Array:
            return normalised_exponentials(a @ b.swapaxes(-1, -2)) @ values[0] if values else a @ b

        return Runner(launch, lambda: None, launch)
    import torch

    dtype = getattr(torch, np.dtype(DTYPES[case.element]).name)
    tensors = [torch.from_numpy(x.astype(np.float32)).to("cuda", dtype) for x in case.inputs]
    operation = torch.mm if len(tensors) == 2 else torch.nn.functional.scaled_dot_product_attention
    run: Any = partial(operation, *tensors)
    return Runner(run, torch.cuda.synchronize, run)


def installed_headers() -> Path | None:
    package = importlib.util.find_spec("mlx")
    folders = list(package.submodule_search_locations or []) if package else []
    return Path(folders[0]) / "include" if folders else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--device", default="")
    parser.add_argument(
        "--mlx", type=Path, default=installed_headers(), help="MLX's include folder"
    )
    arguments = parser.parse_args()
    if not arguments.mlx:
        parser.error("install mlx, or give --mlx")
    os.environ.update(GALVAN_CUBLAS="none", GALVAN_CBLAS="none")  # For ops.matmul's own kernels.
    kernels = Kernels(arguments.device or galvan.devices()[0], arguments.mlx)
    print(kernels.device.name, end="\n\n")
    print("| Kernel | TFLOP/s | Peer | Ratio | Error |\n|---|--:|--:|--:|--:|")
    for name, make in kernels.cases():
        if arguments.words and not any(word in name for word in arguments.words):
            continue
        case = make()
        ours = Runner(case.launch, kernels.device.synchronize, case.out.numpy)
        seconds = compare(ours, peer_of(case, kernels.device.driver != "cpu"))
        error = case.error()
        if not error < TOLERANCES[case.element]:
            raise AssertionError(f"{name}: the result is off by {error:.1e}")
        rate, peer_rate = (case.operations / each / 1e12 for each in seconds)
        print(
            f"| {name} | {rate:.3g} | {peer_rate:.3g} | {rate / peer_rate:.2f} | {error:.0e} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
