"""Tells other libraries which of their arrays some work reads and writes."""

from __future__ import annotations

import functools
import sys
import threading
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from galvan._interop.view import Peer, View

_P = ParamSpec("_P")
_R = TypeVar("_R")


class _Rehearsal(threading.local):
    """While it is on, PyTorch wants only the shapes of results, and no work is done."""

    is_on = False


rehearsal = _Rehearsal()


def untraced(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Has torch.compile call `function` between two graphs, instead of following its code."""
    disabled: list[Callable[_P, _R]] = []

    @functools.wraps(function)
    def call(*arguments: _P.args, **keywords: _P.kwargs) -> _R:
        if "torch._dynamo" not in sys.modules:
            return function(*arguments, **keywords)
        if not disabled:
            disabled.append(sys.modules["torch"].compiler.disable(function))
        return disabled[0](*arguments, **keywords)

    return call


class Uses:
    """Holds only arrays of libraries that differentiate or trace, each of them once."""

    def __init__(self) -> None:
        self._reads: dict[Peer, dict[int, Any]] = {}
        self._writes: dict[Peer, dict[int, tuple[Any, str]]] = {}

    def add(self, view: View, label: str, is_written: bool) -> None:
        if view.origin is None:
            return
        peer, array = view.origin
        reads, writes = self._reads.setdefault(peer, {}), self._writes.setdefault(peer, {})
        if is_written:
            writes[id(array)] = array, label
        else:
            reads[id(array)] = array

    def update(self, other: Uses) -> None:
        for peer, reads in other._reads.items():
            self._reads.setdefault(peer, {}).update(reads)
            self._writes.setdefault(peer, {}).update(other._writes[peer])

    def announce(self) -> None:
        """Comes before the work, which a library can refuse."""
        for peer, reads in self._reads.items():
            writes = self._writes[peer].values()
            peer.note([*reads.values()], [a for a, _ in writes], [label for _, label in writes])

    def announce_shader(self) -> list[Callable[[], None]]:
        """As `announce`, by `compile_shader`'s rules. Gives the steps to take after the work."""
        return [
            step
            for peer, reads in self._reads.items()
            for step in peer.note_shader(
                [*reads.values()], [array for array, _ in self._writes[peer].values()]
            )
        ]

    def derive(self, peer: Peer, result: Any) -> None:
        """Announces one more write, to an array that the library got only after the work."""
        if peer in self._reads:
            peer.note([*self._reads[peer].values()], [result], ["the result"])
