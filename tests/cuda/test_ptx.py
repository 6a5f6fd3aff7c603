"""Compiling for cuda, which needs no GPU. NVIDIA's oldest supported assembler judges the PTX."""

import subprocess
import sys
from pathlib import Path

import pytest
from language.test_language import RUNS

SOURCE = "kernel void k(device int* o) { *o = 1; }"
ASSEMBLERS = [Path(folder, "nvidia/cuda_nvcc/bin/ptxas") for folder in sys.path]


@pytest.fixture(scope="module")
def assemble():
    ptxas = next(filter(Path.exists, ASSEMBLERS), None)
    if not ptxas:
        pytest.skip("the package nvidia-cuda-nvcc-cu12 is not installed")

    def run(ptx, arch, folder):
        (folder / "k.ptx").write_text(ptx)
        command = [ptxas, f"--gpu-name={arch}", "k.ptx", "--output-file=k.cubin"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr

    return run


def compilations():
    """Each language test for each architecture. One in 6 is not `full`, and matrices on sm_75."""
    runs = {}
    for case in RUNS:
        run = case.values[0]
        if run.status == 0:
            runs.setdefault((run.path, run.arguments[0], *run.compile_options()), (case.id, run))
    for number, (name, run) in enumerate(runs.values()):
        for place, arch in enumerate(["sm_75", "sm_80", "sm_90"]):
            is_quick = number % 6 == 2 * place or (name.startswith("matrix/") and arch == "sm_75")
            marks = [] if is_quick else [pytest.mark.full]
            yield pytest.param(run, arch, marks=marks, id=f"{name}-{arch}")


@pytest.mark.parametrize(("run", "arch"), list(compilations()))
def test_language_tests_assemble(galvan, assemble, tmp_path, run, arch):
    words = run.arguments[0], "--target", "cuda", "--arch", arch, *run.compile_options()
    assemble(galvan("translate", run.path.name, *words, cwd=run.path.parent).stdout, arch, tmp_path)


@pytest.mark.parametrize("arch", [86, 87, 89, 100, 103, 110, 120, 121])
def test_every_architecture_gets_ptx_that_the_oldest_driver_reads(galvan, arch):
    ptx = galvan("translate", "-", "k", "--target=cuda", f"--arch=sm_{arch}", stdin=SOURCE).stdout
    assert f".version 8.0\n.target sm_{min(arch, 90)}\n" in ptx


def test_an_unknown_architecture_lists_the_known_ones(galvan):
    result = galvan("compile", "-", "--target", "cuda", "--arch", "sm_70", stdin=SOURCE, status=1)
    assert "no architecture 'sm_70'; it has sm_75" in result.stderr


def test_a_staged_loop_is_narrowed_swizzled_and_loaded_ahead(galvan):
    source = Path(__file__).parents[1] / "language/matrix/staged.metal"
    ptx = galvan("translate", source, "k", "--target", "cuda", "--arch", "sm_90").stdout
    before_products = ptx[: ptx.index("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16")]
    assert "ld.shared" not in before_products
    assert before_products.rindex("ld.global") > before_products.rindex("st.shared")
    assert "xor.b32" in before_products


@pytest.mark.parametrize(
    ("arch", "wanted"), [("sm_90", "wgmma"), ("sm_80", "mma.sync"), ("sm_100", "mma.sync")]
)
def test_only_hopper_gets_its_own_instructions(galvan, arch, wanted):
    source = Path(__file__).parents[2] / "bench/matmul2d.metal"
    options = "--std", "metal4.0", "-DELEMENT=half", "-DIS_TRANSPOSED=0", "--arch", arch
    ptx = galvan("translate", source, "product", "--target", "cuda", *options).stdout
    assert wanted in ptx
    assert ("sm_90a" in ptx) == ("wgmma" in ptx) == (arch == "sm_90")
