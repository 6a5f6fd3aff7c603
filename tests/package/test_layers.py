"""tools/check_includes.py, on small trees that each break one rule."""

import subprocess
import sys
from pathlib import Path

import pytest

TOOL = Path(__file__).parents[2] / "tools" / "check_includes.py"


def check(root, file, line, target):
    for path, text in {target: "", file: line}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return subprocess.run([sys.executable, TOOL, root], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("file", "line", "target"),
    [
        ("src/base/a.c", '#include "hal/b.h"', "src/hal/b.h"),
        ("src/msl/a.h", '  #  include"spirv/b.h"', "src/spirv/b.h"),
        ("src/hal/a.c", "#include <drivers/cpu/b.h>", "src/drivers/cpu/b.h"),
        ("src/hal/a.c", '#include "../../cli/b.h"', "cli/b.h"),
        ("src/hal/a.c", '#include "support/b.h"', "tests/support/b.h"),
        ("src/ops/a.c", '#include "hal/queue.h"', "src/hal/queue.h"),
        ("src/drivers/cuda/a.c", '#include "../cpu/b.h"', "src/drivers/cpu/b.h"),
        ("src/drivers/metal/a.c", '#include "ops/b.h"', "src/ops/b.h"),
        ("include/galvan/a.h", '#include "base/b.h"', "src/base/b.h"),
        ("src/hal/a.c", '#include "ir/b.h"', "compiler/ir/b.h"),
        ("src/library/a.c", '#include "hal/b.h"', "src/hal/b.h"),
        ("compiler/passes/a.c", '#include "cpu/b.h"', "compiler/cpu/b.h"),
        ("compiler/cpu/a.c", '#include "frontend/b.h"', "compiler/frontend/b.h"),
        ("compiler/server/a.c", '#include "hal/b.h"', "src/hal/b.h"),
        ("bench/a.cu", '#include "base/b.h"', "src/base/b.h"),
        ("python/src/a.c", '#include "../../cli/b.h"', "cli/b.h"),
    ],
)
def test_an_include_against_the_arrows_is_refused(tmp_path, file, line, target):
    result = check(tmp_path, file, line, target)
    assert result.returncode == 1
    assert f"may not include {target}" in result.stderr


def test_a_new_folder_needs_a_place(tmp_path):
    result = check(tmp_path, "src/drivers/vulkan/a.c", "", "src/base/b.h")
    assert result.returncode == 1
    assert "a place among the layers" in result.stderr


def test_an_include_along_the_arrows_passes(tmp_path):
    assert check(tmp_path, "src/hal/a.c", '#include "msl/b.h"', "src/msl/b.h").returncode == 0
