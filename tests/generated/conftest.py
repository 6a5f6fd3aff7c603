"""The cpu back end writes other code for each width of vector, so every kernel runs at each."""

import platform

import pytest

OLDER_LEVELS = ["x86-64", "x86-64-v3"] if platform.machine() == "x86_64" else []


def pytest_collection_modifyitems(items):
    def is_wanted(item):
        chosen = item.callspec.params if hasattr(item, "callspec") else {}
        return chosen.get("run_kernel") not in OLDER_LEVELS or chosen["device"] == "cpu"

    items[:] = filter(is_wanted, items)


@pytest.fixture(params=["native", *OLDER_LEVELS])
def run_kernel(request, galvan, device, tmp_path):
    """Runs the kernel `k` of a source, in `tmp_path`. `options` are those of compiling."""

    def run(source, *arguments, options=()):
        (tmp_path / "k.metal").write_text(source)
        library = ("k.metal", *options)
        if request.param != "native":
            target = ("--target", "cpu", "--arch", request.param)
            galvan("compile", *library, *target, "-o", "k.galvan", cwd=tmp_path)
            library = ("k.galvan",)
        galvan("run", library[0], "k", *library[1:], "--device", device, *arguments, cwd=tmp_path)

    return run
