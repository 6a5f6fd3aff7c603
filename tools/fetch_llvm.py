#!/usr/bin/env python3
"""Prints the folder that holds the pinned LLVM, after fetching it if this machine lacks it.

LLVM comes from conda-forge, with the C++ compiler that built it, into the user's cache folder.
"""

import asyncio
import fcntl
import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

VERSION = "22.1.0"
INSTALLER = "py-rattler==0.30.0"  # pyproject.toml names it too.
SUBDIRS = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}

# The system root is old, so that the compiler runs wherever glibc is 2.28 or later.
WANTED = [
    f"clangdev=={VERSION}",
    f"llvmdev=={VERSION}",
    f"lld=={VERSION}",
    "gxx_impl_{subdir} 14.*",
    "sysroot_{subdir} 2.28.*",
    "zlib",
    "zstd-static",
]

# Those packages bring Clang as a program and as a shared library, which the build does not use.
UNUSED_PACKAGES = (
    *("clang-", "clang_impl", "clangxx", "libclang", "compiler-rt", "libcompiler-rt"),
    *("llvm-openmp", "llvm-tools", "libsanitizer"),
)
UNUSED_FILES = [
    *("lib/libclangTidy*", "lib/libclangd*", "lib/libclangDaemon*", "lib/libclangStatic*"),
    *("lib/libLLVMAMDGPU*", "*/sysroot/usr/lib*/locale", "*/sysroot/usr/share"),
]


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def install(folder: Path, scratch: Path) -> None:
    import rattler

    subdir = SUBDIRS[platform.machine()]
    say("  choosing the packages")
    solving = rattler.solve(
        ["conda-forge"],
        [spec.format(subdir=subdir) for spec in WANTED],
        gateway=rattler.Gateway(cache_dir=scratch / "index"),
        platforms=[subdir, "noarch"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    records = [
        record
        for record in asyncio.run(solving)
        if not f"{record.name.normalized}-".startswith(UNUSED_PACKAGES)
    ]
    megabytes = sum(record.size or 0 for record in records) >> 20
    say(f"  downloading and unpacking {len(records)} packages, {megabytes} MB")
    asyncio.run(
        rattler.install(records, folder, cache_dir=scratch / "packages", execute_link_scripts=False)
    )
    for path in [path for pattern in UNUSED_FILES for path in folder.glob(pattern)]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def fetch(folder: Path) -> None:
    """Runs `install` in a Python that has the installer."""
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="fetch-") as scratch:
        python = sys.executable
        if not importlib.util.find_spec("rattler"):
            say(f"  installing {INSTALLER}, which fetches it")
            venv.create(f"{scratch}/venv", with_pip=True)
            python = f"{scratch}/venv/bin/python"
            pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
            subprocess.run([*pip, INSTALLER], check=True, stdout=sys.stderr)
        subprocess.run([python, __file__, folder, scratch], check=True, stdout=sys.stderr)


def ensure() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "galvan-llvm"
    recipe = repr((platform.machine(), WANTED, UNUSED_PACKAGES, UNUSED_FILES))
    folder = cache.absolute() / f"{VERSION}-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}"
    is_whole = folder / "complete"
    if is_whole.exists():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_whole.exists():
            say(f"Fetching LLVM {VERSION} into {folder}, once for this machine")
            for leftover in [folder, *cache.glob("fetch-*")]:
                shutil.rmtree(leftover, ignore_errors=True)
            fetch(folder)
            is_whole.touch()
    return folder


def main(arguments: list[str]) -> int:
    if platform.system() != "Linux" or platform.machine() not in SUBDIRS:
        say("LLVM can be fetched only for Linux, on x86-64 or arm64")
        return 1
    try:
        if arguments:
            install(*map(Path, arguments))
        else:
            print(ensure())
    except subprocess.CalledProcessError:
        return 1  # The step has said why.
    except Exception as error:  # The installer's errors have no common base.
        say(f"  failed: {error}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
