"""Builds programs against the SDK."""

import copy
import re
import shutil
import sys
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).with_name("programs")
# The SDK's commands leave their memory to the system.
TOOL_ENV = {"ASAN_OPTIONS": "detect_leaks=0"}


class Sdk:
    def __init__(self, galvan, folder):
        self.galvan, self.folder = galvan, folder
        cache = (galvan.build / "CMakeCache.txt").read_text()
        self.sanitizers = re.search(r"^GALVAN_SANITIZE:STRING=(.*)", cache, re.M)[1]

    def __call__(self, *words, env=None, **options):
        return self.galvan("sdk", *words, env=TOOL_ENV | (env or {}), **options)

    def outside(self, *words, **options):
        program = copy.copy(self.galvan)
        program.path = words[0]
        return program(*words[1:], **options)

    def build(self, source, *flags):
        """The system's compiler links, so that a sanitized SDK gets its own runtime."""
        program = self.folder / (source.stem + "".join(flags))
        if not program.exists():
            is_cxx = source.suffix in (".mm", ".cpp")
            compiler = "clang++" if is_cxx else "clang"
            self(compiler, "-Wall", "-Werror", *flags, "-c", source, "-o", f"{program}.o")
            libraries = ["-lc++", "-lc++abi"] * is_cxx
            libraries += [f"-fsanitize={self.sanitizers}"] * bool(self.sanitizers)
            root = self("--path").stdout.strip()
            libraries += [f"-L{root}/lib", f"-Wl,-rpath,{root}/lib", "-lgalvan-metal", "-lm"]
            self(shutil.which("cc"), f"{program}.o", *libraries, "-o", program)
        return program

    def run(self, program, *words, **options):
        return self.galvan("sdk", program, *words, timeout=120, **options)


@pytest.fixture(scope="session")
def sdk(galvan, tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("the SDK is for Linux")
    if not shutil.which("clang"):
        pytest.skip("clang is not installed")
    result = Sdk(galvan, tmp_path_factory.mktemp("sdk"))
    result("xcrun", "metal", PROGRAMS / "kernels.metal", cwd=result.folder)
    return result
