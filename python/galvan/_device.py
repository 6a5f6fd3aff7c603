"""Devices and their queues."""

from __future__ import annotations

import contextlib
import functools
import os
import time
from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeAlias

from galvan import _core, _cuda, _exit
from galvan._errors import Error, refuse_pickling
from galvan._findings import Finding, read_finding
from galvan._places import DRIVERS, is_cpu, uri_of_foreign, with_parameters
from galvan._semaphore import Semaphore, nanoseconds, timepoints

# A Device, a URI, None for the default, or the device of a PyTorch, CuPy or JAX array.
DeviceLike: TypeAlias = "Device | str | Any | None"

_devices_by_request: dict[str, Device] = {}
_devices_by_uri: dict[str, Device] = {}

# URI parameters that every cpu device gets: how the pytest plugin turns the sanitizer on.
cpu_parameters: dict[str, str] = {}


def uri_for(device: Any) -> str:
    """The URI of a Device, or of another library's device. It is empty for the default."""
    if isinstance(device, str | None):
        return device or ""
    if isinstance(device, Device):
        return device.uri
    return uri_of_foreign(device)


def opened_devices() -> list[Device]:
    return list(_devices_by_uri.values())


class Recorded(Protocol):
    """What a queue needs of a CommandBuffer."""

    def _submit(
        self, queue: Queue, bindings: Sequence[Any], waits: _core.Points, signals: _core.Points
    ) -> None: ...


class Queue:
    """Runs submissions first in, first out. `Queue(device)` makes one beside `device.queue`."""

    device: Device

    def __init__(self, device: DeviceLike = None) -> None:
        device = Device(device)
        device._has_more_queues = True
        self._attach(device, _core.queue_create(device._handle, None))

    __reduce__ = refuse_pickling

    def __repr__(self) -> str:
        return f"<galvan.Queue on {self.device.uri}>"

    def _attach(self, device: Device, handle: _core.Handle) -> Queue:
        self.device = device
        self._handle = handle
        # Work that waits for a semaphore stays on the host, where no CUDA event can see it.
        self._waited = 0
        self._known_ended = 0
        return self

    def submit(
        self,
        commands: Recorded | None = None,
        *,
        bindings: Sequence[Any] = (),
        wait: Iterable[tuple[Semaphore, int]] = (),
        signal: Iterable[tuple[Semaphore, int]] = (),
    ) -> None:
        """Queues a CommandBuffer to run once `wait` is reached and then raise `signal`.

        `bindings[i]` stands in for the commands' `Slot(i)`. The call does not wait for the work.
        """
        waits = timepoints("wait", wait) if wait else ()
        signals = timepoints("signal", signal) if signal else ()
        if commands is None and len(bindings):
            raise ValueError("bindings stand in for the slots of commands, and there are none")
        if commands is None:
            _core.queue_submit(self._handle, None, (), waits, signals, False)
        elif hasattr(commands, "_submit"):
            commands._submit(self, bindings, waits, signals)
        else:
            raise TypeError(f"commands must be a CommandBuffer, not {type(commands).__name__}")
        self._waited += bool(waits)

    def synchronize(self, timeout: float | None = None) -> None:
        """Waits for all work so far, and raises the first failure that no semaphore carried."""
        waited = self._waited
        _core.queue_finish(self._handle, nanoseconds(timeout))
        self._known_ended = waited

    @functools.cached_property
    def _stream(self) -> int:
        return _core.queue_cuda_stream(self._handle)

    def _follow(self, stream: int) -> None:
        """Makes later work here wait for what is on a CUDA stream."""
        self.device._order_streams(stream, self._stream)

    def _lead(self, stream: int) -> None:
        """Makes later work on a CUDA stream wait for what is here."""
        if self._waited != self._known_ended:
            self.synchronize()
        else:
            self.device._order_streams(self._stream, stream)


class Device:
    """The device at a URI such as "cpu", "cuda://1" or "cpu://?workers=4".

    Without one it is GALVAN_DEVICE, or else the first available of metal, cuda and cpu. The same
    device with the same parameters gives the same object, which lives as long as the process.
    """

    __module__ = "galvan"  # Pickles hold this name.

    uri: str
    driver: str
    name: str
    family: str
    memory_size: int
    max_threads_per_threadgroup: int
    max_threadgroup_memory: int
    features: frozenset[str]
    queue: Queue
    _handle: _core.Handle
    _place: _core.Place
    _max_inline_bytes: int
    _stream_queues: dict[int, _core.Handle]
    _has_more_queues = False

    def __new__(cls, uri: DeviceLike = None) -> Device:
        if isinstance(uri, Device):
            return uri
        request = uri_for(uri) or os.environ.get("GALVAN_DEVICE", "")
        if cpu_parameters and is_cpu(request):
            request = with_parameters(request, cpu_parameters)
        if request not in _devices_by_request:
            device = super().__new__(cls)
            device._open(request)
            if _devices_by_uri.setdefault(device.uri, device) is device:
                _exit.watch(device._handle, device.uri)
            _devices_by_request[request] = _devices_by_uri[device.uri]
        return _devices_by_request[request]

    def _open(self, request: str) -> None:
        self._handle = _core.device_open(request)
        (
            self.driver,
            ordinal,
            self.name,
            self.family,
            self.memory_size,
            self.max_threads_per_threadgroup,
            self.max_threadgroup_memory,
            self._max_inline_bytes,
            features,
        ) = _core.device_info(self._handle)
        query = request.partition("?")[2]
        self.uri = f"{self.driver}://{ordinal}" + (f"?{query}" if query else "")
        self.features = frozenset(features)
        self.queue = Queue.__new__(Queue)._attach(self, _core.device_queue(self._handle))
        self._place = (DRIVERS[self.driver], ordinal)
        self._stream_queues = {}

    def __repr__(self) -> str:
        return f"<galvan.Device {self.uri}: {self.name}>"

    def __reduce__(self) -> tuple[type[Device], tuple[str]]:
        return Device, (self.uri,)

    def synchronize(self, timeout: float | None = None) -> None:
        """Waits for every kernel call so far and for the device's own queue; raises their error."""
        for handle in list(self._stream_queues.values()):
            start = time.monotonic()
            _core.queue_finish(handle, nanoseconds(timeout))
            timeout = timeout and max(timeout - (time.monotonic() - start), 0)
        self.queue.synchronize(timeout)

    def take_findings(self) -> list[Finding]:
        """What the sanitizer has found, in the work that has ended, since the last call."""
        return self._take_findings_and_sarif()[0]

    def _take_findings_and_sarif(self) -> tuple[list[Finding], str]:
        findings, sarif = _core.device_take_findings(self._handle)
        return list(map(read_finding, findings)), sarif

    def trim(self) -> None:
        """Returns the memory of freed arrays, which is kept for reuse, to the system."""
        _core.device_trim(self._handle)

    @functools.cached_property
    def _setup_queue(self) -> _core.Handle:
        """For preparing new memory without waiting behind the user's work."""
        return _core.queue_create(self._handle, None)

    def _order_streams(self, first: int, then: int) -> None:
        _cuda.order(_core.device_cuda_context(self._handle), first, then)

    def _drain_streams(self) -> None:
        _cuda.drain(_core.device_cuda_context(self._handle))

    def _stream_queue(self, stream: int) -> _core.Handle:
        if stream not in self._stream_queues:
            self._stream_queues.setdefault(stream, _core.queue_create(self._handle, stream))
        return self._stream_queues[stream]


def devices() -> list[str]:
    """The URIs of this machine's devices, the best first."""
    uris: list[str] = []
    for driver in DRIVERS:
        with contextlib.suppress(Error):
            uris += (f"{driver}://{i}" for i in range(_core.driver_device_count(driver)))
    return uris
