"""The disk cache, as separate runs of the program see it."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import time

import pytest

SOURCE = """#include "value.h"
constant int C [[function_constant(0)]];
kernel void k(device int* o) { *o = FROM_HEADER + FROM_OPTION + C; }
"""


class Project:
    """A kernel with a header, a cache of its own, and a compiler that counts its starts."""

    def __init__(self, galvan, folder):
        self.galvan, self.folder, self.cache = galvan, folder, folder / "cache"
        self.env = {
            "GALVAN_CACHE_DIR": str(self.cache),
            "GALVAN_COMPILER": str(folder / "compiler"),
        }
        self.env["TMPDIR"] = str(folder)
        (folder / "k.metal").write_text(SOURCE)
        (folder / "starts").write_text("")
        self.set_header(100)
        self.compiler = os.environ.get("GALVAN_COMPILER", str(galvan.build / "galvan-compiler"))
        self.set_compiler(f'exec {shlex.quote(self.compiler)} "$@"')

    def set_header(self, value):
        (self.folder / "value.h").write_text(f"#define FROM_HEADER {value}\n")
        os.utime(self.folder / "value.h", (1e9, 1e9))  # The time must not be what tells.

    def set_compiler(self, script):
        starts = shlex.quote(str(self.folder / "starts"))
        (self.folder / "compiler").write_text(f"#!/bin/sh\necho $$ >> {starts}\n{script}\n")
        (self.folder / "compiler").chmod(0o755)

    def starts(self):
        return (self.folder / "starts").read_text().split()

    def words(self, option=20, constant=3):
        choices = [f"-DFROM_OPTION={option}", f"--constant=C={constant}"]
        return ["run", "k.metal", "k", "o=0", "--threads=1", "--print=o", "--device=cpu", *choices]

    def call(self, *words, **options):
        return self.galvan(*words, cwd=self.folder, env=self.env, **options)

    def run(self, *more, **choices):
        return int(self.call(*self.words(**choices), *more).stdout)

    def entries(self):
        return [
            path for path in self.cache.rglob("*") if path.is_file() and path.stat().st_size > 999
        ]


@pytest.fixture
def project(galvan, tmp_path):
    return Project(galvan, tmp_path)


def test_a_warm_run_starts_no_compiler_until_the_cache_is_cleared(project):
    assert project.run() == 123
    starts = project.starts()
    assert starts
    assert project.run() == 123
    assert project.starts() == starts
    assert project.cache.stat().st_mode & 0o077 == 0

    info = json.loads(project.call("cache", "info", "--json").stdout)
    assert info["directory"] == str(project.cache)
    assert 0 < info["size_bytes"] < info["limit_bytes"]
    (project.cache / "notes.txt").write_text("not the cache's")
    assert "entries: 0\n" in project.call("cache", "clear").stdout
    assert (project.cache / "notes.txt").exists()
    assert project.run() == 123
    assert len(project.starts()) > len(starts)


def test_no_change_gives_a_stale_kernel(project):
    assert project.run() == 123
    project.set_header(200)
    assert project.run() == 223
    assert project.run(constant=4) == 224
    assert project.run(option=30) == 233
    count = len(project.starts())
    assert project.run("--math=safe") == 223
    assert len(project.starts()) > count


def flip_a_bit(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


def test_corrupt_entries_are_rebuilt(project):
    assert project.run() == 123
    for damage in (flip_a_bit, lambda content: content[:-9], lambda content: b""):
        count = len(project.starts())
        for path in project.entries():
            path.write_bytes(damage(path.read_bytes()))
        assert project.run() == 123
        assert len(project.starts()) > count


def test_a_read_only_folder_only_costs_time(project):
    project.cache.mkdir(0o500)
    if os.access(project.cache, os.W_OK):
        pytest.skip("this user can write to a read-only folder")
    assert project.run() == 123
    assert not project.entries()


def test_a_folder_that_cannot_exist_only_costs_time(project):
    project.env["GALVAN_CACHE_DIR"] = str(project.folder / "k.metal" / "cache")
    assert project.run() == 123


@pytest.mark.parametrize("kernels", [2, pytest.param(8, marks=pytest.mark.full)])
def test_16_processes_share_a_cold_cache_while_some_are_killed(project, kernels):
    project.set_compiler(f'sleep 1; exec {shlex.quote(project.compiler)} "$@"')
    processes = [
        subprocess.Popen(
            [project.galvan.path, *project.words(constant=i % kernels)],
            cwd=project.folder,
            env={**os.environ, **project.env},
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        for i in range(16)
    ]
    # The first victims die as compilers start, and the others as the first entry appears.
    victims = {0: project.starts, 1: project.starts, 6: project.entries, 11: project.entries}
    for index, has_begun in victims.items():
        with contextlib.suppress(FileNotFoundError):  # An entry was replaced while it was listed.
            while not has_begun() and processes[index].poll() is None:
                time.sleep(0.002)
        if processes[index].poll() is None:
            os.killpg(processes[index].pid, signal.SIGKILL)
    for i, process in enumerate(processes):
        output = process.communicate(timeout=300)[0]
        if i not in victims:
            assert (process.returncode, output) == (0, f"{120 + i % kernels}\n")
    assert -signal.SIGKILL in [process.returncode for process in processes]
    for constant in range(kernels):
        assert project.run(constant=constant) == 120 + constant


def test_a_killed_process_leaves_no_lock(project):
    project.set_compiler("touch begun; exec cat")
    command = [project.galvan.path, *project.words()]
    with subprocess.Popen(command, cwd=project.folder, env=os.environ | project.env) as process:
        while not (project.folder / "begun").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert not [path for path in project.cache.rglob("*") if path.is_file()]


def test_a_hanging_compiler_is_timed_out(project):
    project.set_compiler("exec sleep 600")
    project.env["GALVAN_COMPILE_TIMEOUT"] = "1"
    result = project.call(*project.words(), status=1, timeout=60)
    assert "timed out" in result.stderr
    for pid in project.starts():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


@pytest.mark.parametrize(
    ("name", "value"), [("GALVAN_CACHE_SIZE", "10G"), ("GALVAN_COMPILE_TIMEOUT", "5m")]
)
def test_a_malformed_variable_is_refused(project, name, value):
    project.env[name] = value
    result = project.call(*project.words(), status=1)
    assert f"{name} must be" in result.stderr
    assert f"not '{value}'" in result.stderr
