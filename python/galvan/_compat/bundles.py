"""Bundles for `compile_shader` and `metal_kernel`: one for each source, named by its digest."""

from __future__ import annotations

import hashlib
import os
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path

from galvan._device import Device
from galvan._library import Library, Math, compile, loaded_of
from galvan._loaded import Loaded

_in_use: weakref.WeakKeyDictionary[Loaded, str] = weakref.WeakKeyDictionary()


def compile_or_load(
    text: str,
    device: Device,
    math: Math,
    folders: Iterable[str | os.PathLike[str]],
    headers: Mapping[str, str] | None = None,
    identity: str | None = None,
    needed: str | None = None,
) -> Library:
    """`identity` stands for the text, if that depends on what this machine has installed.

    The library is not in use unless the kernel `needed` compiles.
    """
    name = hashlib.sha256(repr((identity or text, math)).encode()).hexdigest()[:32] + ".galvan"
    folder = os.environ.get("GALVAN_BUNDLES")
    if folder and name in os.listdir(folder):
        library = compile(Path(folder, name), device=device)
    else:
        library = compile(
            text, device=device, include_directories=folders, headers=headers, math=math
        )
    if needed:
        library.kernel(needed)
    _in_use[loaded_of(library)] = name
    return library


def save_bundles(folder: str | os.PathLike[str], *, arch: Iterable[str] = ()) -> list[Path]:
    """Compiles the sources of `compile_shader` and `metal_kernel` that are in use, into `folder`.

    Each `arch` is as for `galvan compile`. With none, each is built for the devices it is on.
    """
    if isinstance(arch, str):
        raise TypeError("arch takes a list of names")
    given = [("cuda" if each.startswith("sm_") else "cpu", each) for each in arch]
    alike: dict[str, list[Loaded]] = {}
    for loaded, name in list(_in_use.items()):
        alike.setdefault(name, []).append(loaded)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, libraries in alike.items():
        own = sorted({(loaded.device.driver, None) for loaded in libraries})
        draft = Path(folder, f".{name}.{os.getpid()}")
        draft.write_bytes(libraries[0].bundle(given or own))
        draft.replace(Path(folder, name))
    return [Path(folder, name) for name in alike]
