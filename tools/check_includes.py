#!/usr/bin/env python3
"""Fails if an #include goes against the layers that docs/architecture.md draws.

usage: check_includes.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

DRIVER_NEEDS = ["src/base", "src/msl", "src/library"]
IR_NEEDS = ["src/base", "compiler/llvm", "compiler/ir"]
BACK_END_NEEDS = [*IR_NEEDS, "compiler/passes", "compiler/sanitize"]
BACK_ENDS = ["compiler/cpu", "compiler/cuda"]

# What each part may include besides itself and the public headers: folders, or single files.
ALLOWED = {
    "include": [],
    "cli": [],
    "python": [],
    "examples": [],
    "bench": [],
    "stdlib": [],
    "src/base": [],
    "src/msl": ["src/base"],
    "src/spirv": ["src/base"],
    "src/library": ["src/base", "src/msl"],
    "src/hal": ["src/base", "src/msl", "src/spirv", "src/library"],
    "src/ops": ["src/base", "src/hal/builtin_commands.h"],
    "src/drivers/cpu": [*DRIVER_NEEDS, "src/hal/device.h"],
    "src/drivers/cuda": DRIVER_NEEDS,
    "src/drivers/metal": DRIVER_NEEDS,
    "src/drivers/builtin.c": ["src/base", "src/drivers"],
    "compiler/llvm": ["src/base"],
    "compiler/ir": IR_NEEDS,
    "compiler/frontend": [*IR_NEEDS, "src/msl"],
    "compiler/passes": [*IR_NEEDS, "compiler/sanitize/sanitize.h"],
    "compiler/sanitize": [
        *IR_NEEDS,
        "compiler/passes/passes.h",
        "src/drivers/cpu/sanitizer/sites.h",
    ],
    "compiler/cpu": [*BACK_END_NEEDS, "src/drivers/cpu/abi.h"],
    "compiler/cuda": [*BACK_END_NEEDS, "src/drivers/cuda/abi.h"],
    "compiler/opt": [*BACK_END_NEEDS, *BACK_ENDS],
    "compiler/server": [*IR_NEEDS, *BACK_ENDS, "compiler/frontend", "src/library"],
}

SUFFIXES = {".c", ".h", ".cc", ".cpp", ".cu", ".m", ".mm", ".inc", ".metal"}
INCLUDE = re.compile(r'^[ \t]*#[ \t]*(?:include|import)[ \t]*[<"](.+?)[>"]', re.MULTILINE)


def part_of(file: Path) -> str | None:
    return next((part for part in ALLOWED if file.is_relative_to(part)), None)


def locate(root: Path, file: Path, header: str) -> Path | None:
    """The file of this repository that an include could mean."""
    for folder in (file.parent, "src", "compiler", "include", "tests", "."):
        target = (root / folder / header).resolve()
        if target.is_file() and target.is_relative_to(root):
            return target.relative_to(root)
    return None


def find_faults(root: Path, file: Path) -> Iterator[str]:
    part = part_of(file)
    if part is None:
        yield f"{file}: give this file a place among the layers"
        return
    for header in INCLUDE.findall((root / file).read_text(errors="replace")):
        target = locate(root, file, header)
        if target and not any(map(target.is_relative_to, [part, "include", *ALLOWED[part]])):
            yield f"{file}: {part} may not include {target}"


def main(root: Path) -> int:
    folders = sorted({Path(part).parts[0] for part in ALLOWED})
    files = [file for folder in folders for file in sorted((root / folder).rglob("*"))]
    sources = [file.relative_to(root) for file in files if file.suffix in SUFFIXES]
    faults = [fault for file in sources for fault in find_faults(root, file)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[1]).resolve()))
