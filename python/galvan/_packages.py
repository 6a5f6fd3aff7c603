"""Finds what other packages installed, without importing them."""

import importlib.util
import os


def find_in_package(package: str, *parts: str) -> str | None:
    """The path of a file or folder of an installed package."""
    try:
        spec = importlib.util.find_spec(package)
    except (ImportError, ValueError):
        return None
    folders = (spec and spec.submodule_search_locations) or ()
    paths = (os.path.join(folder, *parts) for folder in folders)
    return next(filter(os.path.exists, paths), None)
