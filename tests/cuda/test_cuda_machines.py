"""Mixes of driver and GPU, played by standin/."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is built on Linux")

SOURCE = "kernel void k(device int* o) { *o = 1; }"
RUN = ("k", "o=zeros:1", "--threads", 1, "--device", "cuda")


@pytest.fixture
def machine(galvan, tmp_path):
    def describe(gpus="90 H100", version=13000, fails="", **rest):
        return {
            "LD_LIBRARY_PATH": galvan.build / "tests/cuda_standin",
            "GALVAN_CACHE_DIR": tmp_path / "cache",  # No real GPU may get what this one made.
            "STANDIN_CUDA_GPUS": gpus,
            "STANDIN_CUDA_VERSION": version,
            "STANDIN_CUDA_FAILS": fails,
            **rest,
        }

    return describe


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ({"version": 11080}, "is for CUDA 11.8; Galvan needs one for CUDA 12"),
        ({"gpus": "70 V100"}, "V100 is sm_70; Galvan needs sm_75 or later"),
        ({"fails": "cuInit 34"}, "the toolkit's stub"),
        ({"fails": "cuDevicePrimaryCtxRetain 46"}, "may hold the GPU exclusively"),
    ],
)
def test_a_machine_that_cannot_work_is_told_why(galvan, machine, facts, reason):
    assert reason in galvan("run", "-", *RUN, stdin=SOURCE, status=1, env=machine(**facts)).stderr


def test_ordinals_and_paths_are_cudas_own(galvan, machine):
    env = machine("61 P4,90 H100,80 A100 MIG 1g.5gb")
    listed = galvan("devices", "--json", env=env).stdout
    assert "GPU-00000000-0000-0000-0000-000000000002" in listed
    assert "MIG-00000000-0000-0000-0000-000000000003" in listed
    assert "H100" in galvan("devices", "cuda://1", env=env).stdout
    assert "P4 is sm_61" in galvan("run", "-", *RUN, stdin=SOURCE, status=1, env=env).stderr


@pytest.fixture(scope="module")
def bundle(galvan, tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "k.bundle"
    galvan("compile", "-", "--target", "cuda", "--arch", "sm_86", "-o", path, stdin=SOURCE)
    return path


@pytest.mark.parametrize(("gpu", "suits"), [(80, False), (86, True), (90, True), (130, True)])
def test_a_bundle_serves_its_gpu_and_later_ones(galvan, machine, bundle, gpu, suits):
    env = machine(f"{gpu} GPU", GALVAN_COMPILER="/absent")
    result = galvan("run", bundle, *RUN, status=int(not suits), env=env)
    assert suits or "the bundle has no binary for this device" in result.stderr


def test_the_cache_keeps_what_the_driver_assembled(galvan, machine, bundle):
    broken = machine("86 A10", fails="cuLinkComplete 218")
    assert "assembling the kernel's PTX" in galvan("run", bundle, *RUN, status=1, env=broken).stderr
    galvan("run", bundle, *RUN, env=machine("86 A10"))
    galvan("run", bundle, *RUN, env=broken)
    galvan("run", bundle, *RUN, status=1, env=machine("89 L4", fails="cuLinkComplete 218"))
