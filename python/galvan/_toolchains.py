"""Finds what other packages installed, without importing them."""

import functools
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


@functools.cache
def offer_toolchains() -> None:
    """Points the cuda driver at the compiler of the extra `cuda`, unless the user chose."""
    if not os.environ.get("GALVAN_NVRTC"):
        # The cuda driver takes the first that suits NVIDIA's driver.
        nvrtcs = [
            find_in_package("nvidia", "cu13", "lib", "libnvrtc.so.13"),
            find_in_package("nvidia", "cuda_nvrtc", "lib", "libnvrtc.so.12"),
        ]
        if any(nvrtcs):
            os.environ["GALVAN_NVRTC"] = ":".join(filter(None, nvrtcs))
