"""Brings the arrays of one submission to its device, and orders it against their producers.

Work that touches a galvan.Array always runs on the device's own queue, between two CUDA events that
tie it to the streams of any other arrays. Work on one stream's arrays alone runs on that stream, if
the stream is sure to outlive the queue that wraps it.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import NamedTuple

from galvan import _core
from galvan._device import Device
from galvan._interop.describe import borrow
from galvan._interop.uses import Uses
from galvan._interop.view import Peer, View
from galvan._places import CPU, CUDA, HOST, METAL, uri_of


def home_of(views: Iterable[tuple[str, View]], mixes_host: bool, error: type[Exception]) -> Device:
    """The device where the labelled arrays are. Host arrays run on GALVAN_DEVICE, or else on cpu.

    A number in a host array of no dimensions goes anywhere, as does any host array if `mixes_host`.
    """
    first: tuple[str, View] | None = None
    device = None
    for label, view in views:
        if view.is_foreign_host and (mixes_host or not view.shape):
            continue
        first = first or (label, view)
        if view.place != first[1].place:
            raise error(f"{label} is on {view.where} but {first[0]} is on {first[1].where}")
        if device is None and view.storage is not None:
            device = view.storage.device
    if device is not None:
        return device
    if first is not None and first[1].place != HOST:
        return Device(uri_of(first[1].place))
    return host_home()


def host_home() -> Device:
    return Device(os.environ.get("GALVAN_DEVICE") or "cpu")


class _Operand(NamedTuple):
    view: View
    may_change: bool


class Exchange:
    """`add` the arrays, take their `ranges`, announce the `uses`, then `run` the work."""

    def __init__(self, device: Device, is_recorded: bool = False) -> None:
        self.device = device
        self.uses = Uses()
        self._is_recorded = is_recorded
        self._operands: list[_Operand] = []
        self._copies_back: list[tuple[_core.Range, int]] = []
        self._has_texture = False

    def add_own(self, device: Device, label: str) -> None:
        """Notes a galvan.Texture, which ties the work to a queue as a galvan.Array does."""
        if device is not self.device:
            raise ValueError(f"{label} is on {device.uri} but the work is on {self.device.uri}")
        self._has_texture = True

    def add(self, view: View, label: str, is_written: bool, may_change: bool = False) -> int:
        """Gives the array's position in `ranges`. One that `may_change` is only declared const."""
        device = self.device
        if view.storage is not None:
            is_here = view.storage.device is device
        elif self._is_recorded:
            raise TypeError(f"{label} must be a galvan.Array to be recorded; use galvan.asarray")
        else:
            is_here = view.place in (HOST, device._place)
        if not is_here:
            raise ValueError(f"{label} is on {view.where} but the work is on {device.uri}")
        self.uses.add(view, label, is_written)
        self._operands.append(_Operand(view, (is_written or may_change) and not view.read_only))
        return len(self._operands) - 1

    def ranges(self) -> list[_core.Range]:
        """The bytes that each array spans, from its lowest."""
        ranges = self._stage() if self.device._place != HOST else {}
        for i, (view, _) in enumerate(self._operands):
            if view.storage is not None:
                ranges[i] = view.storage.buffer, view.storage.offset, view.high
            elif i not in ranges:
                ranges[i] = (*borrow(view, self.device), view.high - view.low)
        return [ranges[i] for i in range(len(self._operands))]

    def _stage(self) -> dict[int, _core.Range]:
        """Copies the host arrays to a GPU. Those that overlap share a copy, so they still do."""
        spans = sorted(
            (view.pointer + view.low, view.pointer + view.high, i)
            for i, (view, _) in enumerate(self._operands)
            if view.is_foreign_host and view.size
        )
        ranges: dict[int, _core.Range] = {}
        while spans:
            start, end, _ = spans[0]
            members = []
            while spans and spans[0][0] < end:
                members.append(spans.pop(0))
                end = max(end, members[-1][1])
            buffer = _core.buffer_create(self.device._handle, end - start, start, False)
            for low, high, i in members:
                ranges[i] = (buffer, low - start, high - low)
                if self._operands[i].may_change:
                    self._copies_back.append((ranges[i], low))
        return ranges

    @property
    def peers(self) -> set[Peer]:
        """The libraries whose arrays on the GPU the work uses."""
        return {view.peer for view, _ in self._operands if view.peer and view.place != HOST}

    def run(self, submit: Callable[[_core.Handle, bool], None], wait: bool = False) -> None:
        """Calls `submit` with the queue to use, and with whether to wait for the work."""
        device = self.device
        kind, ordinal = device._place
        peers = self.peers
        wait = wait or kind == CPU or bool(self._copies_back) or (kind == METAL and bool(peers))
        streams = {peer.stream(ordinal) for peer in peers} if kind == CUDA else set()
        if not streams:
            submit(device.queue._handle, wait)
        elif len(streams) == 1 and self._fits_on(stream := min(streams), peers):
            submit(device._stream_queue(stream), wait)
        else:
            self._run_between(submit, streams, wait)
        for source, pointer in self._copies_back:
            _core.buffer_read(source, pointer)

    def _fits_on(self, stream: int, peers: set[Peer]) -> bool:
        is_foreign = all(view.storage is None for view, _ in self._operands)
        return is_foreign and not self._has_texture and all(peer.keeps(stream) for peer in peers)

    def _run_between(
        self, submit: Callable[[_core.Handle, bool], None], streams: set[int], wait: bool
    ) -> None:
        queue = self.device.queue
        wait = wait or any(peer.needs_wait for peer in self.peers)
        for stream in streams:
            queue._follow(stream)
        submit(queue._handle, wait)
        for stream in () if wait else streams:
            queue._lead(stream)
