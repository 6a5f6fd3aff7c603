"""No output replaces an input or another output, and a file is replaced whole or not at all."""

import json
import os
import resource
import signal
import subprocess

import numpy as np
import pytest

RUN = "run k.metal k -I headers --threads 1 --device cpu"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "headers").mkdir()
    (tmp_path / "headers/deep").write_text("#define STEP 1\n")
    (tmp_path / "k.h").write_text(
        "#include <deep>\nkernel void k(device int* x, device int* y) { *y += *x + STEP; }\n"
    )
    (tmp_path / "k.metal").write_text('#include "k.h"\n')
    (tmp_path / "late.metal").write_text('#include "k.h"\n#error late\n')
    (tmp_path / "early.metal").write_text('#error early\n#include "k.h"\n')
    (tmp_path / "source.txt").write_text('#include "k.h"\n')
    (tmp_path / "x.json").write_text("[1, 2]")
    np.save(tmp_path / "x.npy", np.array([1], np.int32))
    np.save(tmp_path / "y.npy", np.array([5], np.int32))
    (tmp_path / "link.npy").symlink_to("x.npy")
    (tmp_path / "dangling.npy").symlink_to("headers/../new.npy")
    (tmp_path / "here").symlink_to(".")
    os.link(tmp_path / "k.h", tmp_path / "twin")
    return tmp_path


@pytest.mark.parametrize(
    "words",
    [
        "compile k.metal -I headers -o ./k.metal",
        "compile source.txt -I headers -o here/source.txt",
        "compile k.metal -I headers -o k.h",
        "compile k.metal -I headers -o twin",
        "compile k.metal -I headers -o here/headers/deep",
        "compile k.metal -I headers --target metal --trace k.h",
        "compile late.metal -I headers --trace k.h",
        "compile absent.metal k.metal -I headers --trace k.h",
        f"{RUN} x=x.json y=0 --trace x.json",
        f"{RUN} x=x.json y=0 --sarif here/x.json",
        f"{RUN} x=0 y=0 --sarif k.h",
        f"{RUN} x=0 y=0 --save y=headers/deep",
        f"{RUN} x=x.npy y=0 --save y=x.npy",
        f"{RUN} x=x.npy y=0 --save 1=link.npy --trace t.json",
        f"{RUN} x=y.npy y=y.npy --save y=y.npy",
        f"{RUN} x=0 y=0 --save y=y.npy --expect y=y.npy",
        f"{RUN} x=0 y=0 --expect y=x.json --trace x.json",
        "bench k.metal k -I headers --threads 1 x=x.json y=0 --trace x.json",
    ],
)
def test_an_output_cannot_replace_an_input(galvan, folder, words):
    before = contents(folder)
    assert "would overwrite the input" in galvan(*words.split(), cwd=folder, status=2).stderr
    assert contents(folder) == before


@pytest.mark.parametrize(
    "words",
    [
        "compile k.metal -I headers -o out --trace out",
        f"{RUN} x=0 y=0 --save x=new.npy --save y=here/new.npy",
        f"{RUN} x=0 y=0 --save x=new.npy --save y=dangling.npy",
        f"{RUN} x=0 y=0 --save x=x.npy --save y=link.npy",
        f"{RUN} x=0 y=0 --sarif out.json --trace headers/../out.json",
        f"{RUN} x=0 y=y.npy --save y=y.npy --save x=y.npy",
    ],
)
def test_two_outputs_cannot_share_a_file(galvan, folder, words):
    before = contents(folder)
    assert "would write the same file" in galvan(*words.split(), cwd=folder, status=2).stderr
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("values", "saved"),
    [
        ("x=1 y=y.npy --save y=y.npy", 7),
        ("x=1 1=y.npy --save y=here/y.npy", 7),
        ("x=y.npy y=&x --save y=y.npy", 11),
        ("x=1 y=1 --save y=y.npy --save x=/dev/null --trace /dev/null", 3),
    ],
)
def test_what_loses_nothing_is_allowed(galvan, folder, values, saved):
    galvan(*RUN.split(), *values.split(), cwd=folder)
    assert np.load(folder / "y.npy").tolist() == [saved]


def test_a_trace_spares_a_header_that_a_failure_kept_unread(galvan, folder):
    before = contents(folder)
    galvan("compile", "early.metal", "--trace", "k.h", cwd=folder, status=1)
    galvan(*RUN.split(), "--device=absent", "--trace", "k.h", cwd=folder, status=1)
    assert contents(folder) == before


def test_the_trace_variable_is_an_output_too(galvan, folder):
    words = [*RUN.split(), "x=x.json", "y=0"]
    galvan(*words, cwd=folder, env={"GALVAN_TRACE": "x.json"}, status=2)
    galvan("reflect", "k.metal", "-Iheaders", cwd=folder, env={"GALVAN_TRACE": "k.h"}, status=2)
    galvan(*words, "--expect=y=2", cwd=folder, env={"GALVAN_TRACE": "t.json"})
    assert "k" in [event["name"] for event in json.loads((folder / "t.json").read_text())]


def test_redirected_streams_count_as_files(galvan, folder):
    def run(words, **streams):
        return subprocess.run([galvan.path, *words.split()], cwd=folder, **streams).returncode

    with open(folder / "source.txt") as source:
        assert run("compile - -I headers -o source.txt", stdin=source) == 2
    (folder / "log").write_text("earlier\n")
    with open(folder / "log", "a") as log:
        assert run(f"{RUN} x=0 y=0 --print y --save y=log", stdout=log) == 2
        assert run(f"{RUN} x=0 y=0 --sarif /dev/stdout", stdout=log) == 0
    earlier, sarif = (folder / "log").read_text().split("\n", 1)
    assert (earlier, json.loads(sarif)["version"]) == ("earlier", "2.1.0")


@pytest.mark.parametrize("name", ["x.npy", "link.npy"])
@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN])
def test_a_write_that_is_cut_short_changes_nothing(galvan, folder, name, handler):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, handler)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (16 << 20, 16 << 20))

    before = contents(folder)
    words = [galvan.path, *RUN.split(), "x=zeros:5000000", "y=0", f"--save=x={name}"]
    result = subprocess.run(words, cwd=folder, preexec_fn=limit_file_size)
    assert result.returncode == (1 if handler == signal.SIG_IGN else -signal.SIGXFSZ)
    assert contents(folder) == before


def test_a_replaced_file_keeps_its_links_and_permissions(galvan, folder):
    (folder / "x.npy").chmod(0o640)
    galvan(*RUN.split(), "x=9", "y=0", "--save=x=link.npy", cwd=folder)
    assert np.load(folder / "x.npy").tolist() == [9]
    assert (folder / "x.npy").stat().st_mode & 0o777 == 0o640
