"""Where memory is: device URIs, and DLPack's pairs of a device type and a number."""

from __future__ import annotations

import sys
from typing import Any

from galvan import _core

# DLPack's device types, in the order in which the default device is chosen.
CPU, CUDA, METAL = 1, 2, 8
DRIVERS = {"metal": METAL, "cuda": CUDA, "cpu": CPU}
HOST = (CPU, 0)


def is_cpu(uri: str) -> bool:
    return uri.partition("?")[0].partition(":")[0] == "cpu"


def with_parameters(uri: str, parameters: dict[str, str]) -> str:
    """`uri`, with those of the parameters that it does not set itself."""
    base, _, query = uri.partition("?")
    pairs = query.split("&") if query else []
    keys = {pair.partition("=")[0] for pair in pairs}
    pairs += (f"{key}={value}" for key, value in parameters.items() if key not in keys)
    return f"{base}?{'&'.join(pairs)}"


def uri_of(place: _core.Place) -> str:
    """The URI of the device that DLPack calls `place`."""
    for driver, kind in DRIVERS.items():
        if kind == place[0]:
            return f"{driver}://{place[1]}"
    raise BufferError(f"it is on a kind of device that Galvan does not drive (DLPack's {place[0]})")


def uri_of_foreign(device: Any) -> str:
    """The URI of a device of PyTorch's, CuPy's or JAX's."""
    library = type(device).__module__.partition(".")[0], type(device).__name__
    if library == ("torch", "device"):
        cuda = sys.modules["torch"].cuda
        is_current = device.type == "cuda" and device.index is None and cuda.is_initialized()
        ordinal = cuda.current_device() if is_current else device.index
        return f"{'metal' if device.type == 'mps' else device.type}://{ordinal or 0}"
    if library == ("cupy", "Device"):
        return f"cuda://{device.id}"
    if library == ("jaxlib", "Device") and device.platform in ("cpu", "gpu", "cuda"):
        return "cpu" if device.platform == "cpu" else f"cuda://{device.local_hardware_id}"
    raise TypeError(f"a device is a galvan.Device or a URI, not {type(device).__name__}")
