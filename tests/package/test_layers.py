"""tools/check_includes.py, on small trees that each break one rule."""

import subprocess
import sys
from pathlib import Path

import pytest

TOOL = Path(__file__).parents[2] / "tools" / "check_includes.py"


def check(root, file, line, target, target_text=""):
    for path, text in {target: target_text, file: line}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return subprocess.run([sys.executable, TOOL, root], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("file", "line", "target"),
    [
        ("src/base/a.c", '#include "hal/b.h"', "src/hal/b.h"),
        ("src/msl/scan/a.h", '  #  include"spirv/b.h"', "src/spirv/b.h"),
        ("src/hal/memory/a.c", "#include <drivers/cpu/b.h>", "src/drivers/cpu/b.h"),
        ("src/hal/memory/a.c", '#include "../../../cli/b.h"', "cli/b.h"),
        ("src/hal/memory/a.c", '#include "support/b.h"', "tests/support/b.h"),
        ("src/ops/a.c", '#include "hal/schedule/queue.h"', "src/hal/schedule/queue.h"),
        ("src/drivers/cuda/a.c", '#include "../cpu/b.h"', "src/drivers/cpu/b.h"),
        ("src/drivers/metal/a.c", '#include "ops/b.h"', "src/ops/b.h"),
        ("include/galvan/a.h", '#include "base/b.h"', "src/base/b.h"),
        ("src/hal/memory/a.c", '#include "ir/b.h"', "compiler/ir/b.h"),
        ("src/library/cache/a.c", '#include "hal/b.h"', "src/hal/b.h"),
        ("compiler/passes/a.c", '#include "cpu/b.h"', "compiler/cpu/b.h"),
        ("compiler/cpu/a.c", '#include "frontend/b.h"', "compiler/frontend/b.h"),
        ("compiler/server/a.c", '#include "hal/b.h"', "src/hal/b.h"),
        ("src/hal/memory/a.c", '#include "hal/schedule/b.h"', "src/hal/schedule/b.h"),
        ("src/sanitizer/a.c", '#include "drivers/cpu/b.h"', "src/drivers/cpu/b.h"),
        ("cli/values/a.c", '#include "commands/b.h"', "cli/commands/b.h"),
        ("cli/commands/a.c", '#include "base/memory.h"', "src/base/memory.h"),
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
    assert (
        check(tmp_path, "src/hal/memory/a.c", '#include "base/b.h"', "src/base/b.h").returncode == 0
    )


@pytest.mark.parametrize(("caller", "status"), [("src/hal/memory/a.c", 1), ("src/ops/a.c", 0)])
def test_calls_of_the_public_interface_follow_the_arrows_too(tmp_path, caller, status):
    definition = "void galvan_queue_finish(void) {}"
    result = check(tmp_path, caller, "galvan_queue_finish();", "src/hal/schedule/b.c", definition)
    assert result.returncode == status
    assert ("may not call galvan_queue_finish" in result.stderr) == bool(status)


def test_python_modules_may_not_form_a_circle(tmp_path):
    hidden = "if TYPE_CHECKING:\n    from galvan._a import A"
    result = check(
        tmp_path, "python/galvan/_a.py", "from galvan import _b", "python/galvan/_b.py", hidden
    )
    assert result.returncode == 1
    assert "in a circle" in result.stderr
