"""Builds the tests' modules with other people's tools, and runs them.

What a tool makes is kept, by the digest of its inputs, in GALVAN_TEST_GENERATED (default:
spirv-generated in the build folder). A machine without the tools can run the tests on a copy of
that folder and of libgalvan-spirv.so, which GALVAN_SPIRV_TOOLS then names.
"""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(__file__).parent


class Tools:
    def __init__(self, folder):
        self.folder = folder

    def generate(self, command, inputs):
        """Runs the command in a folder that holds `inputs`, unless it has run, and returns that."""
        key = repr([Path(command[0]).name, command[1:], sorted(inputs.items())])
        folder = self.folder / hashlib.sha256(key.encode()).hexdigest()[:24]
        if folder.exists():
            return folder
        if not shutil.which(command[0]):
            pytest.skip(f"{command[0]} is not installed")
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            work = Path(scratch) / "work"
            work.mkdir()
            for name, contents in inputs.items():
                (work / name).write_bytes(contents)
            result = subprocess.run(command, cwd=work, capture_output=True, text=True, timeout=300)
            if result.returncode == 77:
                pytest.skip(f"{command[0]} cannot run here")
            assert result.returncode == 0, (result.stdout + result.stderr)[:2000]
            try:
                work.rename(folder)
            except OSError:  # Another process was first.
                assert folder.exists()
        return folder

    def build(self, name, text=None, target="vulkan1.1"):
        """The SPIR-V of shaders/NAME, or of `text`: GLSL, or assembly if NAME ends in .spvasm."""
        source = text.encode() if text else (FOLDER / "shaders" / name).read_bytes()
        tool = "spirv-as" if name.endswith(".spvasm") else "glslangValidator"
        command = [tool, "--target-env", target, name, "-o", "module.spv"]
        return self.generate(command, {name: source}) / "module.spv"


@pytest.fixture(scope="session")
def tools(galvan):
    if (
        not (galvan.build / "libgalvan-spirv.so").exists()
        and "GALVAN_SPIRV_TOOLS" not in os.environ
    ):
        pytest.skip("SPIRV-Tools or SPIRV-Cross was not installed for this build")
    return Tools(Path(os.environ.get("GALVAN_TEST_GENERATED", galvan.build / "spirv-generated")))


@pytest.fixture
def replay(galvan, device, tmp_path):
    """Runs the steps of replay.c on arrays, and returns what the arrays then hold.

    A word of a step that is an array is passed as a file.
    """

    def run(arrays, *steps):
        words = []
        for word in [*(w for array in arrays for w in ("buffer", array)), *sum(steps, ())]:
            if isinstance(word, np.ndarray):
                path = tmp_path / f"{len(words)}.bin"
                word.tofile(path)
            words.append(str(path if isinstance(word, np.ndarray) else word))
        command = [galvan.build / "spirv_replay", device, *words]
        result = subprocess.run(command, capture_output=True, text=True, timeout=300)
        refusal = re.search(r"needs (?:the capability )?([\w, ]+), which .* lacks", result.stderr)
        if refusal and device.startswith("metal"):
            advertised = galvan("target-env", device, "--format", "json").stdout
            advertised += galvan("devices", device, "--json").stdout
            for name in refusal[1].split(", "):
                assert re.match("GroupNonUniform|simd_", name), result.stderr
                assert f'"{name}"' not in advertised
            pytest.skip(f"rightly refused: it {refusal[0]}")
        assert result.returncode == 0, result.stderr
        return [
            np.fromfile(words[2 * i + 1], array.dtype).reshape(array.shape)
            for i, array in enumerate(arrays)
        ]

    return run
