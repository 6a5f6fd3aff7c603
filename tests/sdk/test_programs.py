"""Runs each case of the programs in programs/."""

import json
import re
import signal
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).with_name("programs")
LONG = "a_million_dispatches_need_no_more_memory"


def cases(*files):
    return [
        pytest.param(PROGRAMS / file, name, id=f"{file}:{name}")
        for file in files
        for name in re.findall(r"^CASE\((\w+)\)", (PROGRAMS / file).read_text(), re.M)
    ]


def faults(outcome):
    found = re.findall(
        rf"((?:// {outcome}: .*\n)+)CASE\((\w+)\)", (PROGRAMS / "faults.m").read_text()
    )
    return [pytest.param(name, re.findall(r"// \w+: (.*)", text), id=name) for text, name in found]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(("source", "name"), cases("language.m", "mixed.mm", "foundation.m"))
def test_under_arc(sdk, tmp_path, source, name, level):
    sdk.run(sdk.build(source, "-fobjc-arc", "-fobjc-arc-exceptions", level), name, cwd=tmp_path)


@pytest.mark.parametrize(("source", "name"), cases("manual.m"))
def test_without_arc(sdk, source, name):
    sdk.run(sdk.build(source), name)


@pytest.mark.parametrize(("source", "name"), cases("metal.m"))
def test_metal(sdk, device, source, name):
    if name == LONG and sdk.sanitizers:
        pytest.skip("a compiler's sanitizer holds on to freed memory")
    result = sdk.run(sdk.build(source, "-fobjc-arc"), name, env={"GALVAN_DEVICE": device})
    assert result.stderr == ""


@pytest.mark.parametrize(("source", "name"), [c for c in cases("metal.m") if c.values[1] != LONG])
def test_the_sanitizer_finds_nothing_in_right_programs(sdk, source, name):
    result = sdk.run(sdk.build(source, "-fobjc-arc"), name, env={"GALVAN_DEVICE": "cpu?sanitize=1"})
    assert result.stderr == ""


@pytest.mark.parametrize(("name", "texts"), faults("stops"))
def test_misuse_stops(sdk, name, texts):
    program = sdk.build(PROGRAMS / "faults.m", "-fobjc-arc")
    error = sdk.run(program, name, env={"GALVAN_DEVICE": "cpu"}, status=-signal.SIGABRT).stderr
    assert all(text in error for text in texts), error


@pytest.mark.parametrize(("name", "texts"), faults("fails"))
def test_a_failure_is_printed(sdk, name, texts):
    program = sdk.build(PROGRAMS / "faults.m", "-fobjc-arc")
    assert texts[0] in sdk.run(program, name, env={"GALVAN_DEVICE": "cpu"}).stderr


@pytest.mark.parametrize(("name", "texts"), faults("finds"))
def test_a_finding_fails_a_host_that_ignores_it(sdk, tmp_path, name, texts):
    env = {"GALVAN_DEVICE": "cpu?sanitize=1", "GALVAN_SARIF": tmp_path / "found.sarif"}
    error = sdk.run(sdk.build(PROGRAMS / "faults.m", "-fobjc-arc"), name, env=env, status=1).stderr
    assert error.count(texts[0]) == 1 and "kernels.metal:" in error, error
    results = json.loads(env["GALVAN_SARIF"].read_text())["runs"][0]["results"]
    assert any(texts[0] in result["message"]["text"] for result in results)


def test_an_unknown_device_is_named(sdk, galvan):
    program = sdk.build(galvan.root / "examples/metal/add.m", "-fobjc-arc")
    assert (
        "no driver named 'cdua'" in sdk.run(program, env={"GALVAN_DEVICE": "cdua"}, status=1).stderr
    )


@pytest.mark.parametrize(("file", "flags"), [("add.m", ["-fobjc-arc"]), ("add.cpp", [])])
def test_examples(sdk, galvan, device, file, flags):
    program = sdk.build(galvan.root / "examples/metal" / file, *flags)
    assert sdk.run(program, env={"GALVAN_DEVICE": device}).stdout == "11 22 33 44\n"
