#!/usr/bin/env python3
"""Fails if code depends on something above it in the layers that docs/architecture.md draws.

usage: check_includes.py [ROOT]

It follows #include lines, calls of the public C interface inside the library, and Python's imports.
"""

import ast
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path


def stack(below: list[str], *parts: str) -> dict[str, list[str]]:
    """Parts that may each use `below` and the parts before them."""
    return {part: [*below, *parts[:i]] for i, part in enumerate(parts)}


LAYOUT = "stdlib/texture/layout.h"
BASE = ["src/base", "src/facts", LAYOUT]
LIBRARY = [*BASE, "src/msl", "src/library"]
IR = ["src/base", "compiler/llvm", "compiler/ir"]
SHARED_PASSES = [*IR, "compiler/passes", "compiler/sanitize"]
SDK = ["sdk/runtime", "sdk/dispatch", "sdk/foundation", "sdk/metal"]
BACK_ENDS = ["compiler/cpu", "compiler/cuda"]

# What each part may include besides itself and the public headers: folders, or single files.
ALLOWED = {
    "include": [],
    "python": [],
    "examples": [],
    "bench": [],
    "stdlib": [],
    "sdk/include": [],
    "sdk/files": [],
    "sdk/tools": ["sdk/runtime/support.h"],
    **stack(
        [], "sdk/runtime", "sdk/dispatch", "sdk/foundation", "sdk/metal", "sdk/implementation.h"
    ),
    **stack([LAYOUT], "src/base", "src/facts"),
    **stack(BASE, "src/msl/preprocess", "src/msl/scan"),
    "src/spirv": BASE,
    "src/findings": BASE,
    **stack([*BASE, "src/msl"], "src/library/formats", "src/library/cache", "src/library/client"),
    **stack(
        [*LIBRARY, "src/spirv", "src/findings"],
        "src/hal/devices",
        "src/hal/memory",
        "src/hal/kernels",
        "src/hal/textures",
        "src/hal/commands",
        "src/hal/schedule",
        "src/hal/open",
    ),
    "src/sanitizer": [*BASE, "src/findings"],
    "src/ops": [*BASE, "src/hal/commands/built_in.h"],
    "src/drivers/cpu": [*LIBRARY, "src/findings", "src/sanitizer", "src/hal/devices/device.h"],
    "src/drivers/cuda": LIBRARY,
    "src/drivers/metal": LIBRARY,
    "src/drivers/builtin.c": ["src/base", "src/drivers"],
    **stack(
        ["src/base/strings.h"],
        "cli/support",
        "cli/values",
        "cli/options",
        "cli/launch",
        "cli/commands",
        "cli/main.c",
    ),
    **stack([], *IR),
    "compiler/frontend": [*IR, "src/facts", "src/msl"],
    "compiler/sanitize": [*IR, "src/sanitizer/sites.h"],
    "compiler/passes": [*IR, "compiler/sanitize", LAYOUT],
    "compiler/cpu": [*SHARED_PASSES, "src/drivers/cpu/abi.h"],
    "compiler/cuda": [*SHARED_PASSES, "src/drivers/cuda/abi.h", LAYOUT],
    "compiler/opt": [*SHARED_PASSES, *BACK_ENDS],
    "compiler/server": [*IR, *BACK_ENDS, "compiler/frontend", "src/library"],
}

# These stand above the whole hal, so they may call its public functions.
ABOVE_HAL = ("src/ops", "src/drivers")

SUFFIXES = {".c", ".h", ".cc", ".cpp", ".cu", ".m", ".mm", ".inc", ".metal"}
INCLUDE = re.compile(r'^[ \t]*#[ \t]*(?:include|import)[ \t]*[<"](.+?)[>"]', re.MULTILINE)
DEFINITION = re.compile(r"^\w[^\n;(]*\b(galvan_\w+)\([^;{]*\{", re.MULTILINE)
CALL = re.compile(r"\b(galvan_\w+)\(")


def part_of(file: Path) -> str | None:
    return next((part for part in ALLOWED if file.is_relative_to(part)), None)


def locate(root: Path, file: Path, header: str) -> Path | None:
    """The file of this repository that an include could mean."""
    for folder in (file.parent, file.parts[0], "src", "compiler", "include", "tests", "."):
        target = (root / folder / header).resolve()
        if target.is_file() and target.is_relative_to(root):
            return target.relative_to(root)
    return None


def check_includes(root: Path, file: Path, text: str) -> Iterator[str]:
    part = part_of(file)
    if part is None:
        yield f"{file}: give this file a place among the layers"
        return
    for header in INCLUDE.findall(text):
        target = locate(root, file, header)
        if target and not any(map(target.is_relative_to, [part, "include", *ALLOWED[part]])):
            yield f"{file}: {part} may not include {target}"


def check_calls(library: dict[Path, str]) -> Iterator[str]:
    """Any file can include the public headers, so that alone shows no direction."""
    homes = {name: file for file, text in library.items() for name in DEFINITION.findall(text)}
    for file, text in library.items():
        if part := part_of(file):
            allowed = [part, *ALLOWED[part], *(["src/hal"] if part.startswith(ABOVE_HAL) else [])]
            for name in sorted(homes.keys() & CALL.findall(text)):
                if not any(map(homes[name].is_relative_to, allowed)):
                    yield f"{file}: {part} may not call {name}, which is in {homes[name]}"


def imports_of(text: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield str(node.module)
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def check_python(folder: Path) -> Iterator[str]:
    """Imports for type checkers count too. The package's own file only lists the public names."""
    files = (file for file in sorted(folder.rglob("*.py")) if file.name != "__init__.py")
    graph = {
        ".".join(file.relative_to(folder).with_suffix("").parts): set(imports_of(file.read_text()))
        for file in files
    }
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield f"these modules import each other in a circle: {', '.join(error.args[1][1:])}"


def main(root: Path) -> int:
    folders = sorted({Path(part).parts[0] for part in ALLOWED})
    sources = {
        file.relative_to(root): file.read_text(errors="replace")
        for folder in folders
        for file in sorted((root / folder).rglob("*"))
        if file.suffix in SUFFIXES
    }
    faults = [
        *(fault for file, text in sources.items() for fault in check_includes(root, file, text)),
        *check_calls({file: text for file, text in sources.items() if file.parts[0] == "src"}),
        *check_python(root / "python"),
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[1]).resolve()))
