"""Run Metal compute kernels on Apple GPUs, NVIDIA GPUs and any CPU."""

import atexit as _atexit

from galvan import _core
from galvan._array import Array, asarray, empty, zeros
from galvan._commands import CommandBuffer, Slot
from galvan._device import Device, Queue, Semaphore, devices
from galvan._errors import CompileError, Error
from galvan._findings import Finding
from galvan._kernel import Kernel, Library, compile
from galvan._metal_kernel import metal_kernel
from galvan._shader import compile_shader, load_metallib

__all__ = [
    "Array",
    "CommandBuffer",
    "CompileError",
    "Device",
    "Error",
    "Finding",
    "Kernel",
    "Library",
    "Queue",
    "Semaphore",
    "Slot",
    "asarray",
    "compile",
    "compile_shader",
    "devices",
    "empty",
    "load_metallib",
    "metal_kernel",
    "zeros",
]
__version__: str = _core.version

_atexit.register(_core.prepare_exit)
