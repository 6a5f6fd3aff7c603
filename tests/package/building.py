"""Runs builds and programs as on a user's machine, which has none of the checkout's settings."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("GALVAN_BUILD", "build")

SHADER = """#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint x[]; };
void main() { x[gl_GlobalInvocationID.x] *= 3; }
"""


def run(*command, cwd=None, **variables):
    """Gives standard output, and fails the test if the command fails."""
    settings = ("GALVAN_", "PYTHON", "MAKE", "MFLAGS", "LD_LIBRARY_PATH")
    plain = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    plain |= {"GALVAN_DEVICE": "cpu", "GALVAN_CACHE_DIR": os.environ["GALVAN_CACHE_DIR"]}
    plain["GALVAN_LLVM_DIR"] = os.environ.get("GALVAN_LLVM_DIR", "")
    plain |= {name: str(value) for name, value in variables.items()}
    result = subprocess.run(
        command, cwd=cwd, env=plain, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def write_spirv(folder):
    """A module whose kernel `main` triples four integers in `x`."""
    (folder / "triple.comp").write_text(SHADER)
    run("glslangValidator", "-V", "triple.comp", "-o", "triple.spv", cwd=folder)
    return folder / "triple.spv"


def assert_builds_with_the_sdk(program, folder):
    source = ROOT / "examples/metal/add.m"
    run(program, "sdk", "clang", "-fobjc-arc", source, "-framework", "Metal", cwd=folder)
    assert run(folder / "a.out", GALVAN_CACHE_DIR=folder / "cold") == "11 22 33 44\n"


def assert_runs_spirv(program, module, **variables):
    arguments = "main", "x=iota:4", "--groups", "1", "--print", "x"
    assert run(program, "run", module, *arguments, **variables).split() == ["0", "3", "6", "9"]
