"""Run Metal compute kernels on Apple GPUs, NVIDIA GPUs and any CPU."""

import importlib as _importlib
import typing as _typing

__all__ = [
    "Array",
    "CommandBuffer",
    "CompileError",
    "Device",
    "Error",
    "Finding",
    "FindingSite",
    "Kernel",
    "Library",
    "Queue",
    "Sampler",
    "Semaphore",
    "Slot",
    "Texture",
    "asarray",
    "compile",
    "compile_shader",
    "devices",
    "empty",
    "load_metallib",
    "metal_kernel",
    "ops",
    "save_bundles",
    "zeros",
]

if _typing.TYPE_CHECKING:
    from galvan import ops
    from galvan._array import Array
    from galvan._commands import CommandBuffer
    from galvan._compat.bundles import save_bundles
    from galvan._compat.metal_kernel import metal_kernel
    from galvan._compat.shader import compile_shader, load_metallib
    from galvan._creation import asarray, empty, zeros
    from galvan._device import Device, Queue, devices
    from galvan._errors import CompileError, Error
    from galvan._findings import Finding, FindingSite
    from galvan._kernel import Kernel, Slot
    from galvan._library import Library, compile
    from galvan._semaphore import Semaphore
    from galvan._texture import Sampler, Texture

    __version__: str
else:
    # Each part is imported on first use, so the `galvan` program starts without NumPy.
    _MODULES = {
        "_array": ["Array"],
        "_creation": ["asarray", "empty", "zeros"],
        "_commands": ["CommandBuffer"],
        "_core": ["__version__"],
        "_device": ["Device", "Queue", "devices"],
        "_errors": ["CompileError", "Error"],
        "_findings": ["Finding", "FindingSite"],
        "_kernel": ["Kernel", "Slot"],
        "_library": ["Library", "compile"],
        "_compat.bundles": ["save_bundles"],
        "_compat.metal_kernel": ["metal_kernel"],
        "_semaphore": ["Semaphore"],
        "_texture": ["Sampler", "Texture"],
        "_compat.shader": ["compile_shader", "load_metallib"],
    }

    def __getattr__(name):
        if name == "ops":
            return _importlib.import_module("galvan.ops")
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(_importlib.import_module(f"galvan.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'galvan' has no attribute '{name}'")

    def __dir__():
        return [*__all__, "__version__"]
