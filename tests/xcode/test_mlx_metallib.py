"""MLX's kernels as Apple's compiler built them, beside the same kernels from their headers."""

import importlib.metadata
import itertools
import random
import subprocess
import sys
import zipfile

import pytest
from xcode.oracle import compare, kernel_of

import galvan as gv

pytestmark = pytest.mark.full

TYPES = {"float32": "float", "float16": "half", "bfloat16": "bfloat16_t"}
UNARY = [
    "Abs",
    "ArcTan",
    "Cos",
    "Erf",
    "Exp",
    "Expm1",
    "Log1p",
    "Round",
    "Rsqrt",
    "Sigmoid",
    "Tanh",
]
BINARY = ["Add", "Divide", "LogAddExp", "Maximum", "Power", "Remainder"]


def instances():
    """The kernel's name in the library, its headers, and the instance of its template."""
    for name, type_ in TYPES.items():
        for op in UNARY:
            yield (
                f"v_{op}{name}{name}",
                ["unary_ops.h", "unary.h"],
                f"unary_v<{type_}, {type_}, {op}, 1>",
            )
        for op in BINARY:
            yield (
                f"g2_{op}{name}",
                ["binary_ops.h", "binary.h"],
                f"binary_g_nd2<{type_}, {type_}, {op}, int>",
            )
        yield f"block_softmax_{name}", ["softmax.h"], f"softmax_single_row<{type_}>"
        yield f"looped_logsumexp_{name}", ["logsumexp.h"], f"logsumexp_looped<{type_}>"
        for a, b in itertools.product("nt", repeat=2):
            yield (
                f"steel_gemm_fused_{a}{b}_{name}_{name}_bm64_bn64_bk16_wm2_wn2",
                ["steel/gemm/gemm.h", "steel/gemm/kernels/steel_gemm_fused.h"],
                f"gemm<{type_}, 64, 64, 16, 2, 2, {a == 't':d}, {b == 't':d}, float>",
            )


@pytest.fixture(scope="module")
def wheel(galvan):
    """The macOS wheel that goes with the installed MLX."""
    try:
        version = importlib.metadata.version("mlx")
    except importlib.metadata.PackageNotFoundError:
        pytest.skip("mlx is not installed")
    folder = galvan.build / f"mlx-metal-{version}"
    if not (folder / "complete").exists():
        fetch = ["pip", "download", "-q", "--no-deps", "--only-binary=:all:", "-d", folder]
        wanted = ["--platform", "macosx_14_0_arm64", f"mlx-metal=={version}"]
        subprocess.run([sys.executable, "-m", *fetch, *wanted], check=True)
        zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder)
        (folder / "complete").touch()
    return folder / "mlx"


def test_a_sample_agrees_with_its_source(wheel, device):
    compiled = gv.compile(wheel / "lib/mlx.metallib", device=device)
    for name, headers, instance in random.Random(0).sample(list(instances()), 24):
        lines = [
            f'#include "mlx/backend/metal/kernels/{x}"' for x in ["defines.h", "utils.h", *headers]
        ]
        lines.insert(2, "using namespace metal;")
        lines.append(f'template [[host_name("k")]] [[kernel]] decltype({instance}) {instance};')
        source = gv.compile(
            "\n".join(lines), device=device, include_directories=[wheel / "include"], math="safe"
        )
        group = (1024, 1, 1) if "soft" in name or "logsum" in name else None
        assert compare(kernel_of(compiled, name), kernel_of(source, "k"), group=group), name
