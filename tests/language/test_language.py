r"""Runs every .metal file under this folder, as its own comments say.

    // RUN: kernel o=zeros:1 --threads 1 \      the arguments of `galvan run FILE`
    //      --expect o=42
    // ERROR: text      the RUN above must exit with 1, and standard error must hold the text
    // STDERR: text     the RUN above must succeed, and standard error must hold the text
    // FULL             the file runs only in `make test-full`

A run starts in the file's own folder. `pytest tests/language -k NAME` picks files by name.
"""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent
DIRECTIVE = re.compile(r"^\s*//\s*(RUN|ERROR|STDERR):(.*)$", re.MULTILINE)
CONTINUATION = re.compile(r"[ \t]*\\\n\s*//[ \t]*")
COMPILE_OPTIONS = ("-I", "-D", "--constant", "--math", "--std", "--profile")


@dataclass
class Run:
    path: Path
    arguments: list
    status: int = 0
    messages: list = field(default_factory=list)

    def check(self, galvan, device):
        result = galvan(
            *("run", self.path.name, "--device", device, *self.arguments),
            status=self.status,
            cwd=self.path.parent,
        )
        for message in self.messages:
            assert message in result.stderr

    def compile_options(self):
        for word, following in zip(self.arguments, [*self.arguments[1:], None], strict=True):
            if word in COMPILE_OPTIONS:
                yield from (word, following)
            elif word.startswith(COMPILE_OPTIONS) or word == "--debug":
                yield word


def join_lines(text):
    """Joins continued lines with a space, or with nothing after a comma, inside a long list."""
    return CONTINUATION.sub(lambda m: "" if text[m.start() - 1] == "," else " ", text)


def read_runs(path, text):
    runs = []
    for kind, rest in DIRECTIVE.findall(join_lines(text)):
        if kind == "RUN":
            runs.append(Run(path, shlex.split(rest)))
            continue
        assert runs, f"{path}: {kind} comes before any RUN"
        runs[-1].messages.append(rest.strip())
        runs[-1].status |= kind == "ERROR"
    assert runs, f"{path} has no RUN line; a file that is only included should end in .h"
    return runs


def collect():
    for path in sorted(FOLDER.rglob("*.metal")):
        text = path.read_text(encoding="utf-8", errors="replace")
        marks = [pytest.mark.full] if re.search(r"^\s*// FULL\s*$", text, re.MULTILINE) else []
        name = path.relative_to(FOLDER).with_suffix("").as_posix()
        for number, run in enumerate(read_runs(path, text), 1):
            yield pytest.param(run, marks=marks, id=f"{name}.{number}")


RUNS = list(collect())


@pytest.mark.parametrize("run", RUNS)
def test_runs(galvan, device, run):
    if device.startswith("metal") and run.messages:
        pytest.skip("diagnostics, assertions and logs on metal are Apple's, not Galvan's")
    has_default = run.path.parent.name == "versions" and "--std" not in run.arguments
    if device.startswith("metal") and has_default:
        pytest.skip("on metal, the default version is the newest that the machine has")
    run.check(galvan, device)


def test_an_error_with_no_position_says_so_once(galvan, tmp_path):
    (tmp_path / "wide.metal").write_text("kernel void k() {}", encoding="utf-16")
    result = galvan("reflect", "wide.metal", status=1, cwd=tmp_path)
    assert result.stderr == "galvan: error: 'wide.metal' is UTF-16; save it as UTF-8\n"
