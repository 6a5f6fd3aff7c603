"""Every sample in the manual does what its page says."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from docs import pages, samples

NEEDS = {
    "cuda": lambda galvan: galvan("devices", "cuda", status=None).returncode == 0,
    "linux": lambda galvan: sys.platform == "linux",
    "spirv": lambda galvan: any(galvan.build.glob("libgalvan-spirv.*")),
    "glslang": lambda galvan: shutil.which("glslangValidator"),
    "pkg-config": lambda galvan: shutil.which("pkg-config"),
    "torch": lambda galvan: importlib.util.find_spec("torch"),
}


def groups():
    """A page's blocks with the same needs run together, so the rest need not be skipped."""
    for page in pages.PAGES:
        blocks = pages.blocks(page.read_text())
        runnable = [block for block in blocks if not block.why_not_run and not block.file_name]
        for needs in sorted({block.needs for block in runnable}):
            yield pytest.param(page, needs, id="+".join([page.stem, *needs]))


@pytest.fixture(scope="module")
def environment(galvan, tmp_path_factory):
    """That of a reader who has installed Galvan in $PREFIX, and its Python package."""
    prefix = tmp_path_factory.mktemp("prefix")
    (prefix / "lib").mkdir()
    (prefix / "lib64").symlink_to("lib")
    install = ["--install", galvan.build, "--prefix", prefix, "--component", "Unspecified"]
    subprocess.run(["cmake", *install], check=True, capture_output=True)
    inherited = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    return inherited | {
        "PREFIX": str(prefix),
        "PATH": f"{prefix / 'bin'}:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(galvan.build / "python"),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTEST_PLUGINS": "galvan.pytest_plugin",
    }


@pytest.mark.parametrize(("page", "needs"), list(groups()))
def test_page(galvan, environment, tmp_path, page, needs):
    for need in needs:
        if not NEEDS[need](galvan):
            pytest.skip(f"these samples need {need}")
    shutil.copytree(galvan.root / "examples", tmp_path / "examples")
    (tmp_path / "build").symlink_to(galvan.build)
    session = samples.Session(page, tmp_path, environment)
    samples.run(session, pages.blocks(page.read_text()), needs)


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("console\n$ echo 1\n2\n", "but the page shows"),
        ("console\n$ echo 1; echo 2\n1...\n", "but the page shows"),
        ("console\n$ false\n", "exited with 1"),
        ("console\n$ false\n$ true\n", "follows a failure"),
        ("console\n$ false\n$ echo $?\n0\n", "but the page shows"),
        ("sh\nfalse\ntrue\n", "exited with 1"),
        ("python\nprint(1)  # 2\n", "but the page shows"),
        ("metal\nkernel void k(\n", "exited with 1"),
        ("metal\n// unused.metal\n", "nothing uses"),
        ("c\nint x;\n", "must include title.inc"),
        ("output\n1\n", "nothing prints"),
        ("yaml\na: 1\n", "cannot be run"),
        ("\nanything\n", "cannot be run"),
    ],
)
def test_a_wrong_sample_fails(environment, tmp_path, block, message):
    session = samples.Session(Path("page.md"), tmp_path, environment)
    with pytest.raises(AssertionError, match=message):
        samples.run(session, pages.blocks(f"# Title\n\n```{block}```\n"), ())
