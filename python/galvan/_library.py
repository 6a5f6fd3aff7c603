"""`compile`, and the libraries that it gives."""

from __future__ import annotations

import numbers
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from galvan import _origins
from galvan._device import Device, DeviceLike, uri_for
from galvan._errors import Error
from galvan._kernel import Kernel
from galvan._launch import Compiled
from galvan._loaded import Loaded, Shared
from galvan._places import is_cpu, with_parameters

Math: TypeAlias = Literal["fast", "relaxed", "safe"]

MATH_MODES = ("fast", "relaxed", "safe")  # Indexed by galvan_math_t.


def _items(mapping: Mapping[Any, Any] | None, label: str) -> Iterable[tuple[Any, Any]]:
    if not isinstance(mapping, Mapping | None):
        raise TypeError(f"{label} takes a dict, not {type(mapping).__name__}")
    return mapping.items() if mapping else ()


def _constant_text(name: str | int, value: Any) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return ",".join(_constant_text(name, item) for item in np.ravel(np.array(value, object)))
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, numbers.Real):
        return str(int(value)) if isinstance(value, numbers.Integral) else repr(float(value))
    raise TypeError(f"function constant '{name}' takes a number, not {type(value).__name__}")


class Library(Shared):
    """The kernels of one source. `library.name` or `library["name"]` compiles and gives one.

    Its two other attributes, `device` and `kernel`, are words that no Metal function can be named.
    """

    device: Device
    __loaded: Loaded
    __names: list[str]
    __kernels: dict[tuple[str, tuple[bytes, ...]], Kernel]

    def __init__(self) -> None:
        raise TypeError("make a Library with galvan.compile")

    @staticmethod
    def __make__(loaded: Loaded) -> Library:
        """Any plainer name could be a kernel's."""
        library = Library.__new__(Library)
        library.device = loaded.device
        library.__loaded, library.__names, library.__kernels = loaded, loaded.names, {}
        return library

    def __reduce__(self) -> tuple[Any, ...]:
        return Library.__make__, (self.__loaded,)

    def kernel(self, name: str, constants: Mapping[Any, Any] | None = None) -> Kernel:
        """The kernel `name`, with function constants given by name or by index."""
        pairs = tuple(
            text.encode()
            for key, value in _items(constants, "constants")
            for text in (str(key), _constant_text(key, value))
        )
        if (name, pairs) not in self.__kernels:
            kernel = Kernel._make(Compiled(self.__loaded, name, pairs))
            self.__kernels.setdefault((name, pairs), kernel)
        return self.__kernels[name, pairs]

    def __find(self, name: str, missing: type[Exception]) -> Kernel:
        try:
            return self.kernel(name)
        except Error as error:
            if name in self.__names:
                raise
            raise missing(str(error)) from None

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith(("__", "_Library__")):
            raise AttributeError(name)
        kernel = self.__dict__[name] = self.__find(name, AttributeError)
        return kernel

    def __getitem__(self, name: str) -> Kernel:
        return self.__find(name, KeyError)

    def __iter__(self) -> Iterator[str]:
        return iter(self.__names)

    def __len__(self) -> int:
        return len(self.__names)

    def __dir__(self) -> list[str]:
        return ["device", "kernel", *self.__names]

    def __repr__(self) -> str:
        names = ", ".join(self.__names[:8] + ["..."] * (len(self.__names) > 8))
        return f"<galvan.Library of {names or 'no kernels'} on {self.device.uri}>"


def compile(
    source: str | bytes | bytearray | memoryview | os.PathLike[str] | Sequence[os.PathLike[str]],
    *,
    device: DeviceLike = None,
    include_directories: Iterable[str | os.PathLike[str]] = (),
    defines: Mapping[str, object] | None = None,
    headers: Mapping[str, str] | None = None,
    math: Math = "fast",
    std: str | None = None,
    profile: str | None = None,
    debug: bool = False,
    sanitize: bool = False,
) -> Library:
    """Reads Metal source, the bytes of SPIR-V, a bundle or a .metallib, or a `pathlib.Path`.

    A folder's .metal files, or a list of paths, are linked into one library.

    Each kernel is compiled when it is first asked for. `headers` maps names for `#include` to their
    text, and `profile` names an Apple GPU family whose limits the kernels must keep to.
    `std` is a language version, such as "metal4.0". `sanitize` runs them on a cpu device that
    checks each access.
    """
    if math not in MATH_MODES:
        raise ValueError(f"math must be 'fast', 'relaxed' or 'safe', not {math!r}")
    if isinstance(include_directories, str | bytes | os.PathLike):
        raise TypeError("include_directories takes a list of folders")
    data, path = _read_source(source)
    device = _sanitizing(device, profile) if sanitize else Device(device)
    loaded = Loaded(
        device,
        data,
        profile,
        debug,
        path=path,
        folders=tuple(map(os.fsencode, include_directories)),
        defines=tuple(_define(name, value) for name, value in _items(defines, "defines")),
        headers=tuple(_header_text(text) for pair in _items(headers, "headers") for text in pair),
        math=MATH_MODES.index(math),
        std=std,
    )
    if _origins.kept:
        own = {os.fsdecode(path): source} if isinstance(source, str) else {}
        _origins.kept.remember({**own, **(headers or {})})
    if loaded.warnings.strip():
        warnings.warn(loaded.warnings.strip(), SyntaxWarning, stacklevel=2)
    return Library.__make__(loaded)


def loaded_of(library: Library) -> Loaded:
    return vars(library)["_Library__loaded"]  # type: ignore[no-any-return]


def _sanitizing(device: DeviceLike, profile: str | None) -> Device:
    uri = uri_for(device) or "cpu"
    if not is_cpu(uri):
        raise ValueError(f"the sanitizer runs on cpu, not on {uri}")
    profiles = {"sanitize_profile": profile} if profile and profile.isalnum() else {}
    return Device(with_parameters(uri, {"sanitize": "1", **profiles}))


def _define(name: str, value: object) -> bytes:
    value = int(value) if isinstance(value, bool) else value
    return (name if value is None else f"{name}={value}").encode()


def _header_text(text: object) -> bytes:
    if not isinstance(text, str):
        raise TypeError(
            f"headers maps names to their text, and cannot hold a {type(text).__name__}"
        )
    return text.encode()


def _read_source(source: object) -> tuple[bytes | tuple[bytes, ...], bytes]:
    paths: Any = source if isinstance(source, list | tuple) else [source]
    if paths and all(isinstance(path, os.PathLike) for path in paths):
        for path in paths:
            os.stat(path)  # Raises Python's own error for a missing file.
        return tuple(map(os.fsencode, paths)), b""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source), b"<source>"
    if not isinstance(source, str):
        raise TypeError(
            f"source must be text, bytes, a path or a list of paths, not {type(source).__name__}"
        )
    if source.endswith(".metal") and "\n" not in source:
        raise ValueError(f"source is text; to read a file, pass pathlib.Path({source!r})")
    return source.encode(), b"<source>"
