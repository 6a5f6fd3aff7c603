"""Help, the version, and usage errors."""

import json
import re
import subprocess
from pathlib import Path

import pytest

COMMANDS = [
    "devices",
    "reflect",
    "compile",
    "translate",
    "run",
    "bench",
    "target-env",
    "sdk",
    "cache",
]


def test_version_is_the_headers(galvan):
    header = (galvan.root / "include/galvan/base.h").read_text()
    version = ".".join(re.findall(r"#define GALVAN_VERSION_\w+ (\d+)", header))
    assert galvan("--version").stdout == f"galvan {version}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_help(galvan, command):
    assert f"\n  {command} " in galvan("--help").stdout
    text = galvan(command, "--help").stdout
    assert text.startswith(f"usage: galvan {command} ")
    assert text == galvan("help", command).stdout == galvan(command, "-h").stdout
    manual = (galvan.root / "docs/cli.md").read_text()
    for option in re.findall(r"^  (-[-\w]+)", text, re.MULTILINE):
        assert f"`{option}" in manual


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "usage: galvan COMMAND"),
        ("compiel", "did you mean 'compile'?"),
        ("run", "an operand is missing"),
        ("run f x=1 --threads 1", "the kernel's name must come before 'x=1'"),
        ("run f k --threads 1 --groups 1", "give either --threads or --groups"),
        ("run f k --thread 1", "did you mean '--threads'?"),
        ("run f k --threads", "--threads needs X[,Y[,Z]]"),
        ("run f k --threads -1", "not '-1'"),
        ("run f k --threads 1,2,3,4", "not '1,2,3,4'"),
        ("run f k --threads 4294967296", "not '4294967296'"),
        ("run f k --threads 1,", "not '1,'"),
        ("run f k --threads 1 --group-size 0", "at least 1 thread"),
        ("run f k x --threads 1", "NAME=VALUE, not 'x'"),
        ("run f k x= --threads 1", "NAME=VALUE, not 'x='"),
        ("run f k --threads 1 --tolerance nan", "--tolerance needs T"),
        ("run f k --threads 1 --timeout 0", "--timeout needs SECONDS"),
        ("run f k --threads 1 --threadgroup-memory s=1k", "NAME=BYTES"),
        ("run f k --threads 1 --math quick", "fast|relaxed|safe"),
        ("run f k --threads 1 --json", "--json is not an option of this command"),
        ("bench f k --threads 1 --json --print o", "cannot share standard output"),
        ("run f k --threads 1 --save o=o.csv", "--save needs NAME=FILE.npy|.bin"),
        ("run f k --threads 1 --sarif -", "--sarif needs a file's name"),
        ("compile -o a.metal b.metal", "-o would overwrite the input 'a.metal'"),
        ("compile --trace a.metal b.metal", "--trace would overwrite the input 'a.metal'"),
        ("compile f -j0", "-j needs N"),
        ("compile f --target opencl", "cpu|cuda|metal"),
        ("compile f --target cpu --target metal --arch sm_90", "needs --target cuda"),
        ("compile f --target metal --arch sm_90", "takes no --arch"),
        ("translate f k", "give one --target"),
        ("reflect f k extra", "unexpected operand 'extra'"),
        ("devices --json=yes", "--json takes no value"),
        ("sdk", "give --cflags, --libs or both"),
        ("sdk --cmake --libs", "give --cflags, --libs or both"),
        ("cache empty", "'info' or 'clear'"),
    ],
)
def test_wrong_usage(galvan, words, message):
    result = galvan(*words.split(), status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_every_listed_device_opens_by_its_uri(galvan):
    listing = json.loads(galvan("devices", "--json").stdout)
    text = galvan("devices").stdout
    assert "cpu" in [device["driver"] for device in listing["devices"]]
    for device in listing["devices"]:
        assert device["uri"] in text
        assert json.loads(galvan("devices", device["uri"], "--json").stdout)["devices"] == [device]
    for driver in listing["unavailable"]:
        assert f"{driver['driver']} is unavailable: {driver['reason']}" in text
        assert driver["reason"] in galvan("devices", driver["driver"], status=1).stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_lost_output_is_a_failure(galvan):
    with open("/dev/full", "w") as full:
        command = [galvan.path, "--help"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, check=False)
    assert result.returncode == 1
    assert b"cannot write to standard output" in result.stderr
