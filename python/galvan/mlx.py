"""`mlx.core` with Galvan's `fast.metal_kernel`. Write `import galvan.mlx as mx`.

Code that owns Metal kernels asks whether Metal is there before it uses them. This module answers so
that it does. Every name that is not defined here is `mlx.core`'s own.
"""

from __future__ import annotations

import functools as _functools
import importlib as _importlib
import typing as _typing

from galvan._compat.metal_kernel import metal_kernel as _metal_kernel

_core: _typing.Any = _importlib.import_module("mlx.core")


class _Overlay:
    """A module of MLX's with some of its names replaced."""

    def __init__(self, module: object, **replaced: object) -> None:
        self._module = module
        vars(self).update(replaced)

    def __getattr__(self, name: str) -> _typing.Any:
        return getattr(self._module, name)


def _call_on_any_stream(
    kernel: _typing.Any, *, stream: object = None, **call: _typing.Any
) -> _typing.Any:
    return kernel(**call)


def _kernel_on_any_stream(*arguments: _typing.Any, **options: _typing.Any) -> _typing.Any:
    return _functools.partial(_call_on_any_stream, _metal_kernel(*arguments, **options))


def compile(
    fun: _typing.Any, inputs: object = None, outputs: object = None, shapeless: bool = False
) -> _typing.Any:
    """Gives `fun` as it is: MLX cannot trace a kernel that Galvan runs."""
    return fun


fast = _Overlay(_core.fast, metal_kernel=_kernel_on_any_stream)
metal = _Overlay(_core.metal, is_available=lambda: True)

# Without a GPU of MLX's own, `default_device() == gpu` must still hold, and `stream=gpu` work.
gpu = _core.gpu if _core.is_available(_core.gpu) else _core.cpu


def __getattr__(name: str) -> _typing.Any:
    return getattr(_core, name)


def __dir__() -> list[str]:
    return dir(_core)
