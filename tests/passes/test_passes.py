"""Each .ll file goes through the passes that its RUN lines name, and FileCheck reads the result.

`; RUN: ARGUMENTS` are those of galvan-opt. `; RUN PREFIX: ARGUMENTS` checks with that prefix.
"""

import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RUNS = [
    pytest.param(path, prefix or "CHECK", arguments, id=f"{path.stem}{prefix and '-'}{prefix}")
    for path in sorted(HERE.rglob("*.ll"))
    for prefix, arguments in re.findall(r"^; RUN ?(\w*): (.*)$", path.read_text(), re.MULTILINE)
]


@pytest.fixture(scope="module")
def file_check(galvan):
    cache = galvan.build / "compiler" / "CMakeCache.txt"
    if not cache.exists():
        pytest.skip("this build has no compiler")
    llvm = Path(re.search(r"^GALVAN_LLVM_DIR:\w+=(.*)$", cache.read_text(), re.MULTILINE)[1])
    return next(p for p in (llvm / "libexec/llvm/FileCheck", llvm / "bin/FileCheck") if p.exists())


@pytest.mark.parametrize(("path", "prefix", "arguments"), RUNS)
def test_pass(galvan, file_check, tmp_path, path, prefix, arguments):
    def run(command, text):
        result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        return result.stdout

    output = run([galvan.build / "galvan-opt", *arguments.split()], path.read_text())
    # FileCheck would take a RUN line that has the prefix for a check.
    checks = tmp_path / path.name
    checks.write_text(re.sub(r"^; RUN.*", "", path.read_text(), flags=re.MULTILINE))
    run([file_check, f"--check-prefix={prefix}", checks], output)
