"""Seeded random kernels against a NumPy model of the language.

GALVAN_GENERATED_CASES sets how many cases run, and GALVAN_GENERATED_SEED the first kernel's seed.
"""

import os

import numpy as np
import pytest

from .random_kernels import make_kernel
from .random_memory import CELL_SIZE

CASES_PER_KERNEL = 5
FIRST_SEED = int(os.environ.get("GALVAN_GENERATED_SEED", "0"))
CHOSEN_CASES = int(os.environ.get("GALVAN_GENERATED_CASES", "0"))
KERNELS = -(-(CHOSEN_CASES or 100) // CASES_PER_KERNEL)
SEEDS = [
    pytest.param(FIRST_SEED + i, marks=[] if CHOSEN_CASES or i < 2 else [pytest.mark.full])
    for i in range(KERNELS)
]


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_kernel(run_kernel, tmp_path, seed):
    options = ["--debug"] if seed % 8 == 1 else []
    kernel = make_kernel(seed, CASES_PER_KERNEL)
    kernel.inputs.tofile(tmp_path / "input.bin")
    run_kernel(
        kernel.source,
        *(f"output=zeros:{kernel.expected.size}", "input=input.bin", "--save", "output=output.npy"),
        *(f"cells=zeros:{CASES_PER_KERNEL * len(kernel.inputs) * CELL_SIZE}", "table=input.bin"),
        *("--threads", f"{len(kernel.inputs)},{CASES_PER_KERNEL}"),
        *("--group-size", f"{kernel.group_size},1"),
        options=("--math", "safe", *options),
    )
    actual = np.load(tmp_path / "output.npy").reshape(kernel.expected.shape)
    wrong = [
        f"case {place[0]}, thread {place[1]}, o[{place[2]}]: "
        f"{actual[tuple(place)]:#x}, not {kernel.expected[tuple(place)]:#x}"
        for place in np.argwhere(actual != kernel.expected)
    ]
    assert not wrong, f"{len(wrong)} wrong in {tmp_path / 'k.metal'}; first {wrong[0]}"
