"""`compile_shader`, with the rules of `torch.mps.compile_shader`."""

from __future__ import annotations

import os
import struct
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from galvan import _core, _dtypes
from galvan._compat.bundles import compile_or_load
from galvan._compat.shader_values import check_tensor, pack, pack_scalar_tensor, plan
from galvan._device import Device
from galvan._errors import CompileError, Error
from galvan._interop.describe import describe
from galvan._interop.exchange import home_of
from galvan._interop.peers import is_array
from galvan._interop.uses import rehearsal, untraced
from galvan._interop.view import View
from galvan._launch import THREADS, Compiled, Launch, arm, in_three, read_extents
from galvan._library import Library, Math, compile
from galvan._loaded import Shared
from galvan._packages import find_in_package
from galvan._reflection import Parameter

# PyTorch compiles every kernel at once, so that its mistakes surface there. One takes us about half
# a second, so in a larger library the others wait for their first use.
_COMPILED_AT_ONCE = 8

# c10::metal::ErrorMessages: a count, then 30 of (file, function, message, line).
_REPORT = struct.Struct("<128s128s250s2xI")
_REPORTS_SIZE = 4 + 30 * _REPORT.size


def _bind_array(launch: Launch, parameter: Parameter, view: View) -> None:
    if view.is_foreign_host and not view.shape and not parameter.is_written:
        launch.bind_number(parameter, view, pack_scalar_tensor(view, parameter))
    elif view.low < 0:
        raise ValueError(f"{parameter.label} has a negative stride; pass a contiguous array")
    else:
        check_tensor(view, parameter)
        launch.bind_array(parameter, view)


def _read_casts(casts: Any) -> Callable[[int], str | None]:
    if isinstance(casts, dict):
        return casts.get
    if not isinstance(casts, str | None):
        raise RuntimeError(f"arg_casts takes a string or a dict, not {type(casts).__name__}")
    return lambda position: casts


def _read_grid(threads: Any, group_size: Any, most: int) -> tuple[_core.Size, _core.Size]:
    extents = read_extents(threads, "threads")
    if not 1 <= len(extents) <= 3:
        raise RuntimeError(f"threads has {len(extents)} dimensions; a grid has 1 to 3")
    if group_size is None:
        group: tuple[int, ...] = (max(min(extents[0], most), 1) if len(extents) == 1 else most,)
    elif len(group := read_extents(group_size, "group_size", 1)) != len(extents):
        raise RuntimeError(f"threads is {threads}, so group_size needs {len(extents)} dimensions")
    return in_three(extents, "threads"), in_three(group, "group_size")


def _raise_reports(reports: _dtypes.NDArray) -> None:
    if count := int(reports[:4].view(np.uint32)[0]):
        *texts, line = _REPORT.unpack_from(reports.data, 4)
        file, function, message = (t.partition(b"\0")[0].decode(errors="replace") for t in texts)
        others = f", and {count - 1} more" if count > 1 else ""
        raise RuntimeError(f"{message} ({file}:{line}, in {function}{others})")


class _Libraries:
    """One source, read for each device that needs it."""

    def __init__(self, source: str | bytes | Path, is_fast: bool | None = None) -> None:
        if is_fast is None:
            is_fast = os.environ.get("PYTORCH_MPS_FAST_MATH", "0") not in ("", "0")
        self._source, self._is_fast = source, is_fast
        self._libraries: dict[Device, Library] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        source = self._source
        return _Libraries, (
            source.read_bytes() if isinstance(source, Path) else source,
            self._is_fast,
        )

    def on(self, device: Device) -> Library:
        if device not in self._libraries:
            self._libraries[device] = self._read(device)
        return self._libraries[device]

    def _read(self, device: Device) -> Library:
        if not isinstance(self._source, str):
            return compile(self._source, device=device)
        headers = find_in_package("torch", "include")
        math: Math = "fast" if self._is_fast else "safe"
        return compile_or_load(self._source, device, math, [headers] if headers else [])


class ShaderKernel(_core.Launcher, Shared):
    """A kernel of `compile_shader`, which runs on the device where its arguments are."""

    def __init__(self, libraries: _Libraries, name: str) -> None:
        self._libraries = libraries
        self._name = name
        self._latest: Compiled | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return ShaderKernel, (self._libraries, self._name)

    def _compile(self, device: Device) -> Compiled:
        if self._latest is not None and self._latest.device is device:
            return self._latest
        try:
            compiled = self._libraries.on(device).kernel(self._name)._compiled
        except CompileError as error:
            raise SyntaxError(str(error)) from None
        parameters = compiled.parameters
        for parameter in parameters:
            if parameter.resource:
                raise RuntimeError(
                    f"{parameter.label}: only galvan.compile binds textures and samplers"
                )
        if all(
            p.index == i and not (p.is_threadgroup or p.is_absent) for i, p in enumerate(parameters)
        ):
            arm(
                self,
                compiled.handle,
                device,
                map(plan, parameters),
                is_shader=True,
                follows_arrays=True,
            )
        self._latest = compiled
        return compiled

    @property
    def _current(self) -> Compiled:
        return self._latest or self._compile(Device())

    @property
    def max_threads_per_threadgroup(self) -> int:
        return self._current.max_threads

    @property
    def thread_execution_width(self) -> int:
        return self._current.simd_width

    @property
    def static_thread_group_memory_length(self) -> int:
        return self._current.static_memory

    def __repr__(self) -> str:
        return f"<galvan shader kernel {self._current.signature()}>"

    if TYPE_CHECKING:

        def __call__(
            self,
            /,
            *arguments: Any,
            threads: Any = None,
            group_size: Any = None,
            arg_casts: str | dict[int, str] | None = None,
            error_buf_idx: int | None = None,
        ) -> None: ...

    def _find_home(self, arguments: tuple[Any, ...]) -> tuple[Device, dict[int, View]]:
        views = {}
        labelled = []
        for i, value in enumerate(arguments):
            for item in value if isinstance(value, list | tuple) else [value]:
                if is_array(item):
                    label = f"argument {i} of '{self._name}'"
                    labelled.append((label, describe(item, label)))
            if is_array(value):
                views[i] = labelled[-1][1]
        return home_of(labelled, False, RuntimeError), views

    @untraced
    def _call(
        self,
        /,
        *arguments: Any,
        threads: Any = None,
        group_size: Any = None,
        arg_casts: Any = None,
        error_buf_idx: int | None = None,
    ) -> None:
        if rehearsal.is_on:
            return
        cast_at = _read_casts(arg_casts)
        device, views = self._find_home(arguments)
        if threads is None and not views:
            raise RuntimeError(f"kernel '{self._name}' needs threads=, as no argument is a tensor")
        compiled = self._compile(device)
        threads = next(iter(views.values())).size if threads is None else threads
        grid, group = _read_grid(threads, group_size, compiled.max_threads)
        parameters = [p for p in compiled.parameters if not p.is_absent]
        if len(arguments) > max((p.index + 1 for p in parameters), default=0):
            raise RuntimeError(f"too many arguments for {compiled.signature()}: {len(arguments)}")

        for parameter in parameters:  # An array can move when it is to be written.
            view = views.get(parameter.index)
            if view and parameter.is_written and view.peer and view.peer.moves_on_write:
                views[parameter.index] = describe(view.source, parameter.label, True)

        launch = Launch(compiled)
        for parameter in parameters:
            index = parameter.index
            if parameter.is_threadgroup:
                raise RuntimeError(f"{parameter.label}: only galvan.compile sizes such memory")
            if index == error_buf_idx:
                reports = np.zeros(_REPORTS_SIZE, np.uint8)
                launch.bind_array(parameter, describe(reports, parameter.label))
                launch.afterwards.append(lambda: _raise_reports(reports))  # noqa: B023
            elif index in views:
                _bind_array(launch, parameter, views[index])
            elif index < len(arguments):
                launch.bind_value(parameter, pack(arguments[index], cast_at(index), parameter))
            else:
                signature = compiled.signature()
                raise RuntimeError(f"too few arguments: {signature} lacks {parameter.mention}")
        dispatch = launch.dispatch(THREADS, grid, group)
        steps = launch.exchange.uses.announce_shader()
        launch.run(dispatch)
        for step in steps:
            step()


class ShaderLibrary(Shared):
    """What `compile_shader` returns: each attribute is a kernel."""

    def __init__(self, source: str | bytes | Path) -> None:
        libraries = _Libraries(source)
        try:
            first = libraries.on(Device())
            if isinstance(source, str):
                _compile_some(first)
        except CompileError as error:
            raise SyntaxError(str(error)) from None
        self.__dict__.update((name, ShaderKernel(libraries, name)) for name in first)

    def __getattr__(self, name: str) -> ShaderKernel:
        if name.startswith("__"):
            raise AttributeError(name)
        raise RuntimeError(f"no kernel named '{name}'; the library has: {', '.join(dir(self))}")

    def __dir__(self) -> list[str]:
        return list(self.__dict__)


def _compile_some(library: Library) -> None:
    """Compiles the first kernels side by side, and raises the first mistake in them."""
    errors: dict[str, Exception] = {}
    is_over = False

    def stop_if_over() -> None:
        if is_over:
            raise Error("the compile was interrupted")

    def attempt(name: str) -> None:
        _core.thread_set_handler(stop_if_over)
        try:
            library.kernel(name)
        except (Error, ValueError, MemoryError, TimeoutError) as error:
            errors[name] = error  # Anything but a mistake comes again when the kernel is used.

    names = list(library)[:_COMPILED_AT_ONCE]
    threads = [threading.Thread(target=attempt, args=[name]) for name in names]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        is_over = True  # Ctrl-C reaches only this thread.
    for name in names:
        if isinstance(errors.get(name), CompileError):
            raise errors[name]


def compile_shader(source: str) -> ShaderLibrary:
    """As `torch.mps.compile_shader`, for any library's arrays on any device."""
    if not isinstance(source, str):
        raise TypeError(f"source must be text, not {type(source).__name__}")
    return ShaderLibrary(source)


def load_metallib(source: bytes | bytearray | str | os.PathLike[str]) -> ShaderLibrary:
    """As `torch.mps.load_metallib`. It takes a bundle from `galvan compile -o` too."""
    if isinstance(source, bytes | bytearray):
        return ShaderLibrary(bytes(source))
    return ShaderLibrary(Path(source))
