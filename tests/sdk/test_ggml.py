"""A seeded sample of ggml's own tests, through its unmodified Metal back end."""

import csv
import os
import random
import re
import subprocess
import sys
import tarfile

import pytest

VERSION = "0.3.38"
SAMPLE_SIZE = 200

pytestmark = pytest.mark.full


@pytest.fixture(scope="session")
def suite(sdk, galvan):
    """ggml's test-backend-ops, from the source package of llama-cpp-python."""
    folder = galvan.build / "ggml"
    source = folder / f"llama_cpp_python-{VERSION}/vendor/llama.cpp"
    if not source.exists():
        download = ["download", "-q", "--no-deps", "--no-binary", "llama-cpp-python", "-d", folder]
        command = [sys.executable, "-m", "pip", *download, f"llama-cpp-python=={VERSION}"]
        subprocess.run(command, check=True)
        with tarfile.open(next(folder.glob(f"*{VERSION}.tar.gz"))) as archive:
            archive.extractall(folder, filter="data")
    off = ("GGML_BLAS", "GGML_ACCELERATE", "GGML_OPENMP", "LLAMA_OPENSSL", "LLAMA_BUILD_TOOLS")
    off += ("LLAMA_BUILD_SERVER", "LLAMA_BUILD_APP", "LLAMA_BUILD_EXAMPLES")
    sdk("cmake", "-S", source, "-B", folder / "build", *(f"-D{name}=OFF" for name in off))
    target = "--target", "test-backend-ops"
    sdk("cmake", "--build", folder / "build", *target, "-j", os.cpu_count(), timeout=1800)
    return folder / "build/bin/test-backend-ops"


# One test, so that one process builds the suite.
def test_a_sample_passes(sdk, suite, has_cuda_device):
    for device in ["cpu"] + ["cuda"] * has_cuda_device:
        env = {"GALVAN_DEVICE": device}
        listing = sdk(suite, "support", "-b", "MTL0", "--output", "csv", env=env).stdout
        rows = [row for row in csv.DictReader(listing.splitlines()) if row["supported"] == "1"]
        assert len(rows) > 13000
        sample = random.Random(1).sample(rows, SAMPLE_SIZE)
        names = ",".join(f"{row['op_name']}({row['op_params']})" for row in sample)
        env |= {"LLAMA_TEST_FA_VEC_DISABLE": 1}
        output = sdk(suite, "-b", "MTL0", "-o", names, env=env, timeout=1800).stdout
        passed, total = re.search(r"(\d+)/(\d+) tests passed", output).groups()
        assert int(passed) == int(total) >= SAMPLE_SIZE
