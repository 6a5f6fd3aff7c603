"""The `galvan_device` fixture and the `--galvan-` options. pytest loads this module by itself."""

import urllib.parse
import warnings
from collections.abc import Generator, Iterator

import pytest

import galvan
from galvan import _device


class SanitizerWarning(UserWarning):
    """A finding of the sanitizer that does not fail its kernel."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("galvan")
    group.addoption(
        "--galvan-device",
        action="append",
        metavar="URI",
        help="run galvan_device tests on this device, which must exist (repeatable; "
        "default: metal, cuda and cpu, skipping those that are absent)",
    )
    group.addoption(
        "--galvan-sanitize",
        action="store_true",
        help="make cpu the default device, and run its kernels under the sanitizer",
    )
    group.addoption(
        "--galvan-sanitize-level",
        action="append",
        metavar="[KERNEL/]KIND:LEVEL",
        help="as --galvan-sanitize, with a kind of finding set to off, warning or error",
    )


def pytest_configure(config: pytest.Config) -> None:
    rules = config.getoption("galvan_sanitize_level")
    if not (rules or config.getoption("galvan_sanitize")):
        return
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    patch.setitem(_device.cpu_parameters, "sanitize", "1")
    if rules:
        levels = urllib.parse.quote(",".join(rules), safe=",/:*")
        patch.setitem(_device.cpu_parameters, "sanitize_levels", levels)
    patch.setenv("GALVAN_DEVICE", _device.with_parameters("cpu://", _device.cpu_parameters))


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "galvan_device" in metafunc.fixturenames:
        default = ["cpu"] if _device.cpu_parameters else list(_device.DRIVERS)
        uris = metafunc.config.getoption("galvan_device") or default
        metafunc.parametrize("galvan_device", uris, indirect=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, object, object]:
    """Shows the sanitizer's warnings under the test that caused them. Its errors were raised."""
    try:
        return (yield)
    finally:
        for device in _device.opened_devices() if _device.cpu_parameters else ():
            for finding in device.take_findings():
                if finding.level == "warning":
                    site = finding.site
                    warnings.warn_explicit(finding.text, SanitizerWarning, site.file, site.line)


@pytest.fixture
def galvan_device(request: pytest.FixtureRequest) -> Iterator[galvan.Device]:
    """Each device in turn, which is also the default device while the test runs."""
    try:
        device = galvan.Device(request.param)
    except galvan.Error as error:
        if request.config.getoption("galvan_device") or _device.is_cpu(request.param):
            raise
        pytest.skip(str(error))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GALVAN_DEVICE", device.uri)
        yield device
        device.synchronize()  # A failure in work that the test left running is the test's.
