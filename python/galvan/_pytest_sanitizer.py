"""The part of the pytest plugin that runs under `--galvan-sanitize`."""

import json
import os
import urllib.parse
import warnings
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from galvan import _device, _origins
from galvan._findings import Finding, SanitizerWarning
from galvan._places import is_cpu, with_parameters


def _warn(finding: Finding, origins: _origins.Origins) -> None:
    site = finding.site
    place = origins.find(site.file, site.line, site.source, finding.kernel) or site
    where = f"thread {site.thread} of threadgroup {site.threadgroup}"
    text = f"{finding.message} [{finding.kind}], in kernel '{finding.kernel}', {where}"
    warnings.warn_explicit(text, SanitizerWarning, place.file, place.line)


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _move_to_python(location: dict[str, Any], place: _origins.Place, root: Path) -> None:
    path, old = Path(place.file).absolute(), location["region"]
    is_inside = path.is_relative_to(root)
    uri = urllib.parse.quote(bytes(path.relative_to(root))) if is_inside else path.as_uri()
    region: dict[str, Any] = {"startLine": place.line, "snippet": {"text": place.text}}
    written = old["snippet"]["text"]
    before, is_there, _ = place.text.partition(written.strip())
    if is_there and "startColumn" in old:
        indent = len(written) - len(written.lstrip())
        region["startColumn"] = old["startColumn"] - indent + _utf16_length(before)
    location.update(artifactLocation={"uri": uri}, region=region)


def _identity(result: dict[str, Any]) -> str:
    places = [location["physicalLocation"] for location in result.get("locations", [])]
    return json.dumps([result["ruleId"], result["level"], result["properties"], places])


class Sanitizer:
    """Makes a checking cpu the default device, and reports what it finds."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._results: dict[str, dict[str, Any]] = {}  # SARIF's, one for each fault in a source.
        parameters = {"sanitize": "1"}
        if rules := config.getoption("galvan_sanitize_level"):
            parameters["sanitize_levels"] = urllib.parse.quote(",".join(rules), safe=",/:*")
        chosen = os.environ.get("GALVAN_DEVICE", "")
        uri = with_parameters(chosen if is_cpu(chosen) else "cpu://", parameters)
        patch = pytest.MonkeyPatch()
        config.add_cleanup(patch.undo)
        patch.setattr(_device, "cpu_parameters", parameters)
        patch.setenv("GALVAN_DEVICE", uri)
        self._origins = _origins.Origins()
        patch.setattr(_origins, "kept", self._origins)
        try:
            self._log = json.loads(_device.Device()._take_findings_and_sarif()[1])
        except ValueError as error:
            raise pytest.UsageError(f"Galvan's sanitizer: {error}") from None

    def _keep(self, results: list[dict[str, Any]]) -> None:
        for result in results:
            first = self._results.setdefault(_identity(result), result)
            if first is not result:
                first["occurrenceCount"] += result["occurrenceCount"]

    def _locate(self, result: dict[str, Any]) -> dict[str, Any]:
        """Points a finding in inline source at the Python file that holds it."""
        for each in (*result.get("locations", []), *result.get("relatedLocations", [])):
            location = each["physicalLocation"]
            artifact, region = location["artifactLocation"], location["region"]
            name = urllib.parse.unquote(artifact.get("uri", "")) or artifact["description"]["text"]
            text, kernel = region.get("snippet", {}).get("text"), result["properties"]["kernel"]
            if place := text and self._origins.find(name, region["startLine"], text, kernel):
                _move_to_python(location, place, self._config.invocation_params.dir)
        return result

    def _take(self) -> list[Finding]:
        taken = []
        for device in _device.opened_devices():
            findings, sarif = device._take_findings_and_sarif()
            self._keep([self._locate(result) for result in json.loads(sarif)["runs"][0]["results"]])
            taken += findings
        return taken

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, object, object]:
        """Shows the warnings under the test that caused them. The errors were raised."""
        try:
            return (yield)
        finally:
            for finding in self._take():
                if finding.level == "warning":
                    _warn(finding, self._origins)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """One of pytest-xdist's workers has ended."""
        self._keep(getattr(node, "workeroutput", {}).get("galvan_results", []))

    def pytest_sessionfinish(self) -> None:
        self._take()
        results = list(self._results.values())
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["galvan_results"] = results
        elif name := self._config.getoption("galvan_sarif"):
            self._log["runs"][0]["results"] = results
            path = self._config.invocation_params.dir / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(self._log, indent=1) + "\n", encoding="utf-8")
