"""A compiler that is missing, damaged, killed or pushed to its limits, as the program sees it."""

import os
import pty
import signal
import subprocess

import pytest
from compiler.processes import (
    SLOW_KERNEL,
    SLOW_PARSE,
    SMALL,
    assert_all_end,
    descendants,
    find_busy,
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Where the program runs, with a cold cache and an empty folder for temporary files."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("GALVAN_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    assert not list((tmp_path / "tmp").iterdir())
    assert not list(tmp_path.glob("core*"))


@pytest.fixture
def start(galvan, folder):
    """Starts `galvan compile` on a source."""
    started = []

    def start(source, *words):
        (folder / "k.metal").write_text(source)
        command = [galvan.path, "compile", "k.metal", *words]
        # A shell's background job ignores SIGINT, and its children would too.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        started.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        signal.signal(signal.SIGINT, before)
        return started[-1]

    yield start
    for host in started:
        host.kill()
        host.communicate()


@pytest.mark.parametrize(
    ("kill", "message"),
    [
        (signal.SIGSEGV, "k.metal: error: kernel 'slow': the compiler crashed"),
        (signal.SIGABRT, "k.metal: error: kernel 'slow': the compiler crashed"),
        (signal.SIGKILL, "the compiler was killed"),
    ],
)
def test_a_crash_names_its_kernel_and_spares_the_others(start, kill, message):
    host = start(SLOW_KERNEL, "--kernel=s*")
    os.kill(find_busy(host.pid), kill)
    errors = host.communicate(timeout=60)[1]
    assert message in errors
    assert errors.endswith("failed: slow, for cpu\n1 compiled, 1 failed\n")
    assert host.returncode == 1


def test_a_crash_in_the_parse_names_the_file(start):
    host = start(SLOW_PARSE, "--kernel=small")
    os.kill(find_busy(host.pid), signal.SIGSEGV)
    assert "k.metal: error: the compiler crashed" in host.communicate(timeout=60)[1]


@pytest.mark.parametrize("source", [SLOW_KERNEL, SLOW_PARSE], ids=["kernel", "parse"])
@pytest.mark.parametrize("kill", [signal.SIGKILL, signal.SIGINT])
def test_the_compiler_ends_with_its_host(start, source, kill):
    host = start(source)
    find_busy(host.pid)
    processes = descendants(host.pid)
    host.send_signal(kill)
    assert_all_end(processes)


def write_damaged(galvan, path, damage):
    with (galvan.build / "galvan-compiler").open("rb") as file:
        beginning = file.read(1 << 20)
    contents = {
        "empty": b"",
        "truncated": beginning,
        "another program": b"#!/bin/sh\necho hello\n",
        "silent": b"#!/bin/sh\nexec sleep 600\n",
    }
    if damage != "missing":
        path.write_bytes(contents.get(damage, beginning))
        path.chmod(0o644 if damage == "not executable" else 0o755)


@pytest.mark.parametrize(
    "damage",
    [
        *("missing", "not executable", "empty", "truncated", "another program"),
        pytest.param("silent", marks=pytest.mark.full),
    ],
)
def test_a_damaged_program_is_one_error(galvan, folder, damage):
    write_damaged(galvan, folder / "damaged", damage)
    source = SMALL + SMALL.replace("small", "other")
    variables = {"GALVAN_COMPILER": folder / "damaged"}
    errors = galvan("compile", "-", stdin=source, env=variables, status=1, timeout=60).stderr
    assert errors.count("error:") == 1, errors
    assert f"the compiler '{folder / 'damaged'}'" in errors


def test_a_program_from_another_build_is_refused(galvan, folder):
    program = (galvan.build / "galvan-compiler").read_bytes()
    generated = (galvan.build / "compiler/embedded_files.c").read_text()
    build_id = generated.partition('gv_build_id[] = "')[2][:64].encode()
    (folder / "older").write_bytes(program.replace(build_id, b"0" * 64))
    (folder / "older").chmod(0o755)
    result = galvan("compile", "-", stdin=SMALL, env={"GALVAN_COMPILER": "./older"}, status=1)
    (folder / "older").unlink()
    assert "comes from another build of Galvan" in result.stderr


def test_the_program_says_what_it_is_when_run_by_hand(galvan):
    result = subprocess.run([galvan.build / "galvan-compiler"], capture_output=True, text=True)
    assert result.returncode == 2
    assert "LLVM 22." in result.stderr and "galvan compile" in result.stderr


def in_kernel(body, before=""):
    return f"{before}\nkernel void k(device int* o) {{ {body} }}\n"


DOUBLING = """
template <class... T> struct Twice : Twice<T..., T...> {};
"""
TOO_MUCH = {
    "brackets": in_kernel(f"*o = {'(' * 100_000}1{')' * 100_000};"),
    "blocks": in_kernel("{" * 100_000 + "}" * 100_000),
    "negations": in_kernel(f"*o = {'- ' * 1_000_000}*o;"),
    "conditions": in_kernel("if (*o) " * 200_000 + "*o = 1;"),
    "terms": in_kernel(f"*o = {' + '.join(['o[1]'] * 1_000_000)};"),
    "classes": in_kernel("R<0> r;", "template <int N> struct R : R<N + 1> {};"),
    "functions": in_kernel("*o = f<0>();", "template <int N> int f() { return f<N + 1>(); }"),
    "memory": in_kernel("Twice<int> t;", DOUBLING),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_one_short_error_that_names_the_file(galvan, folder, name):
    (folder / "k.metal").write_text(TOO_MUCH[name])
    errors = galvan("compile", "k.metal", status=1, timeout=120).stderr
    assert errors.startswith("k.metal:")
    assert errors.count("error:") == 1
    assert "crashed" not in errors and len(errors) < 10_000


def test_a_warm_cache_needs_no_compiler(galvan, folder):
    (folder / "k.metal").write_text(SMALL)
    galvan("compile", "k.metal", "--arch=native")
    absent = {"GALVAN_COMPILER": folder / "absent"}
    galvan("compile", "k.metal", "--arch=native", env=absent)
    words = "small", "o=0", "--threads=1", "--print=o", "--device=cpu"
    for variables in {}, absent:
        assert galvan("run", "k.metal", *words, env=variables).stdout == "7\n"


def test_a_long_compile_shows_on_a_terminal(galvan, folder, monkeypatch):
    monkeypatch.setenv("GALVAN_COMPILE_TIMEOUT", "1.3")
    (folder / "k.metal").write_text(SLOW_KERNEL)
    ours, theirs = pty.openpty()
    command = [galvan.path, "run", "k.metal", "slow", "o=0", "--threads=1", "--device=cpu"]
    assert subprocess.run(command, stderr=theirs, check=False).returncode == 1
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert shown.startswith(b"\r\x1b[Kgalvan: compiling slow: 1 s\r\x1b[K")
