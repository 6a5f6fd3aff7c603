"""Lets a Python program that opens Apple's libraries with ctypes find Galvan's SDK instead.

`galvan sdk COMMAND` puts this folder on PYTHONPATH, and Python imports this module as it starts.
"""

import ctypes
import ctypes.util
import importlib.machinery
import importlib.util
import platform
import re
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
APPLE_PATH = re.compile(
    r"/System/Library/\w*Frameworks/(\w+)\.framework/.*|/usr/lib/lib(\w+)(\.\w)?\.dylib"
)

open_library = ctypes.CDLL.__init__
find_library = ctypes.util.find_library


def find_own(name: str) -> str | None:
    path = HERE.parent / "lib" / f"lib{name}.so"
    return str(path) if path.exists() else None


def open_either(self: ctypes.CDLL, name: Any, *rest: Any, **options: Any) -> None:
    apple = APPLE_PATH.fullmatch(str(name))
    open_library(self, (apple and find_own(apple[1] or apple[2])) or name, *rest, **options)


def find_either(name: str) -> str | None:
    return find_own(name) or find_library(name)


def mac_version(*_: Any, **__: Any) -> tuple[str, tuple[str, str, str], str]:
    return "15.0", ("", "", ""), platform.machine()


def run_hidden_module() -> None:
    """Runs the installation's own module of this name, if it has one."""
    folders = [folder for folder in sys.path if Path(folder) != HERE]
    spec = importlib.machinery.PathFinder.find_spec(__name__, folders)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


ctypes.CDLL.__init__ = open_either  # type: ignore[method-assign]
ctypes.util.find_library = find_either
platform.mac_ver = mac_version
run_hidden_module()
