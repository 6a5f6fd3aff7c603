"""What the sanitizer found, as data. These are not tuples, so that they can gain fields."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True)
class FindingSite:
    """Something that one thread did. Text is empty, and numbers are 0, where they are unknown."""

    __module__ = "galvan"

    action: str
    file: str
    line: int
    column: int
    source: str
    thread: tuple[int, int, int]
    threadgroup: tuple[int, int, int]


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One fault in a kernel's source, with the details of the first time that it happened."""

    __module__ = "galvan"

    kind: str
    level: Literal["warning", "error"]
    kernel: str
    message: str
    text: str  # The whole report.
    parameter: str
    offset: int  # In bytes.
    count: int
    site: FindingSite
    other: FindingSite | None  # The other side of a race or a divergence.


def read_finding(fields: dict[str, Any]) -> Finding:
    sites: dict[str, Any] = {
        name: fields[name] and FindingSite(**fields[name]) for name in ("site", "other")
    }
    return Finding(**fields | sites)


class SanitizerWarning(UserWarning):
    """A finding of the sanitizer that does not fail its kernel."""

    __module__ = "galvan.pytest_plugin"
