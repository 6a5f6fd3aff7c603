"""Kernels that outlive their process: pickles, and the bundles of the two front doors."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

import galvan

PROGRAM = """
import sys, numpy as np, galvan
x = np.arange(9, dtype=np.float32)
shader = galvan.compile_shader("kernel void k(device float* x) { x[0] = %s; }" % sys.argv[1])
shader.k(x, threads=1)
add = galvan.metal_kernel("k", ["x"], ["y"], "y[0] = x[0] + x[8] + N;")
(y,) = add(inputs=[x], output_shapes=[1], output_dtypes=[x.dtype], grid=(1, 1, 1),
           threadgroup=(1, 1, 1), template=[("N", 2)])
print(y[0], len(galvan.save_bundles(sys.argv[2])) if sys.argv[2:] else "")
"""


def test_a_pickle_needs_no_file(tmp_path, device):
    (tmp_path / "k.h").write_text("constant int n [[function_constant(0)]];")
    (tmp_path / "k.metal").write_text(
        '#include "k.h"\nkernel void k(device int* o) { *o = n + M; }'
    )
    library = galvan.compile(tmp_path / "k.metal", device=device, defines={"M": 10}, math="safe")
    data = pickle.dumps([library, library.kernel("k", {"n": 1})])
    for path in tmp_path.glob("k.*"):
        path.unlink()
    library, kernel = pickle.loads(data)
    out = np.zeros(2, np.int32)
    kernel(out[:1], threads=1)
    library.kernel("k", {"n": 2})(out[1:], threads=1)
    assert out.tolist() == [11, 12]


@pytest.mark.skipif(sys.platform != "linux", reason="the compiler runs only on Linux")
def test_the_front_doors_run_from_bundles(tmp_path):
    def run(*arguments, **environment):
        environment |= {"GALVAN_DEVICE": "cpu", "GALVAN_CACHE_DIR": str(tmp_path / arguments[0])}
        command = [sys.executable, "-c", PROGRAM, *arguments]
        return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)

    assert run("5", tmp_path / "saved").stdout == "15.0 2\n"
    (tmp_path / "5").rename(tmp_path / "forgotten")
    bare = {"GALVAN_COMPILER": str(tmp_path / "absent"), "GALVAN_BUNDLES": str(tmp_path / "saved")}
    assert run("5", **bare).stdout == "15.0 \n"
    assert "GALVAN_COMPILER" in run("6", **bare).stderr
