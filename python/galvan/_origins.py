"""Finds where in a Python file a line of inline Metal source was written."""

from __future__ import annotations

import linecache
import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_PACKAGE = os.path.dirname(__file__) + os.sep


class Place(NamedTuple):
    file: str
    line: int
    text: str  # Of that line.


def _agreement(ours: list[str], at: int, theirs: list[str], there: int) -> int:
    """How many lines around `ours[at]` also stand around `theirs[there]`."""
    count = 0
    for step in (-1, 1):
        i, j = at + step, there + step
        while 0 <= i < len(ours) and 0 <= j < len(theirs) and ours[i].strip() in theirs[j]:
            count, i, j = count + 1, i + step, j + step
    return count


def _loaded_files() -> Iterator[str]:
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py") and not file.startswith(_PACKAGE):
            yield file


class Origins:
    """The inline sources that have been compiled, each with the call that passed it."""

    def __init__(self) -> None:
        self._calls: dict[tuple[str, str], traceback.FrameSummary] = {}

    def remember(self, texts: Mapping[str, str]) -> None:
        """`texts` has each source under the name that findings give it."""
        frames = reversed(traceback.extract_stack())
        call = next(frame for frame in frames if not frame.filename.startswith(_PACKAGE))
        for key in texts.items():
            self._calls.pop(key, None)
            self._calls[key] = call

    def find(self, name: str, line: int, text: str, kernel: str) -> Place | None:
        """A line that no file holds, as one with a formatted value, gives the call's place."""
        alike = [
            (source, call)
            for (other, source), call in reversed(self._calls.items())
            if other == name
            and [text.strip()] == [s.strip() for s in source.split("\n")[line - 1 : line]]
        ]
        if not alike:
            return None
        source, call = max(alike, key=lambda each: kernel in each[0])
        ours, wanted = source.split("\n"), text.strip()
        best = (-1, False, 0), call.filename, call.lineno or 1
        for file in {call.filename, *_loaded_files()}:
            theirs = linecache.getlines(file)
            for there in (i for i, their in enumerate(theirs) if wanted in their):
                distance = abs(there + 1 - (call.lineno or 1))
                rank = _agreement(ours, line - 1, theirs, there), file == call.filename, -distance
                best = max(best, (rank, file, there + 1))
        _, file, number = best
        return Place(file, number, linecache.getline(file, number).rstrip("\n"))


# Set by whoever will ask.
kept: Origins | None = None
