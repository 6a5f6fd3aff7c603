"""The `galvan_device` fixture and the `--galvan-` options.

pytest loads this module in every run, so it imports neither the runtime nor NumPy until a run uses
them, and asks nothing of a recent pytest until then.
"""

from __future__ import annotations

from collections.abc import Iterator

import pytest

import galvan
from galvan._findings import SanitizerWarning

__all__ = ["SanitizerWarning", "galvan_device"]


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
    group.addoption(
        "--galvan-sarif",
        metavar="FILE",
        help="as --galvan-sanitize, and write the findings of the whole run as a SARIF log",
    )


def _is_sanitizing(config: pytest.Config) -> bool:
    return any(map(config.getoption, ("galvan_sanitize", "galvan_sanitize_level", "galvan_sarif")))


def pytest_configure(config: pytest.Config) -> None:
    if _is_sanitizing(config):
        from galvan._pytest_sanitizer import Sanitizer

        config.pluginmanager.register(Sanitizer(config))


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "galvan_device" not in metafunc.fixturenames:
        return
    from galvan._places import DRIVERS

    default = ["cpu"] if _is_sanitizing(metafunc.config) else list(DRIVERS)
    uris = metafunc.config.getoption("galvan_device") or default
    metafunc.parametrize("galvan_device", uris, indirect=True)


@pytest.fixture
def galvan_device(request: pytest.FixtureRequest) -> Iterator[galvan.Device]:
    """Each device in turn, which is also the default device while the test runs."""
    try:
        device = galvan.Device(request.param)
    except galvan.Error as error:
        is_optional = request.param != "cpu" and not request.config.getoption("galvan_device")
        if not (is_optional and error.code in ("UNAVAILABLE", "NOT_FOUND")):
            raise
        pytest.skip(str(error).partition("\n")[0])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GALVAN_DEVICE", device.uri)
        yield device
        device.synchronize()  # A failure in work that the test left running is the test's.
