"""The runtime's library, in a form that can be pickled."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from galvan import _core
from galvan._device import Device
from galvan._errors import Error


class Shared:
    """What never changes is its own copy."""

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, _: object) -> Any:
        return self


class Loaded:
    """`source` is the bytes or the paths that it was read from."""

    def __init__(
        self,
        device: Device,
        source: bytes | tuple[bytes, ...],
        profile: str | None,
        debug: bool,
        *,
        path: bytes = b"<source>",
        folders: tuple[bytes, ...] = (),
        defines: tuple[bytes, ...] = (),
        headers: tuple[bytes, ...] = (),
        math: int = 0,
        std: str | None = None,
    ) -> None:
        self.device, self._source, self._settings = device, source, (profile, debug)
        self.handle = _core.library_create(
            device._handle, source, path, folders, defines, headers, math, std, profile, debug
        )
        self.names, self.warnings = _core.library_info(self.handle)

    def bundle(self, targets: Sequence[tuple[str, str | None]] = ()) -> bytes:
        """With a binary of every kernel for each driver and arch."""
        return _core.bundle_write(self.handle, tuple(targets))

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds all that the library needs, since its files can be gone by then."""
        try:
            data = self.bundle()
        except Error:  # Apple's compiled code goes into no bundle, and is one file.
            source = self._source
            data = (
                source if isinstance(source, bytes) else Path(os.fsdecode(source[0])).read_bytes()
            )
        return Loaded, (self.device, data, *self._settings)
