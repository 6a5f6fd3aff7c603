"""What the sanitizer found, as data."""

from typing import Literal, NamedTuple


class Site(NamedTuple):
    """Something that one thread did. Text is empty, and numbers are 0, where they are unknown."""

    action: str
    file: str
    line: int
    column: int
    source: str
    thread: tuple[int, int, int]
    threadgroup: tuple[int, int, int]


class Finding(NamedTuple):
    """One fault in a kernel's source, with the details of the first time that it happened."""

    kind: str
    level: Literal["warning", "error"]
    kernel: str
    message: str
    text: str  # The whole report.
    parameter: str
    offset: int  # In bytes.
    occurrences: int
    site: Site
    other: Site | None  # The other side of a race or a divergence.
