#!/usr/bin/env python3
"""Fails if an #include points up the layers that docs/architecture.md draws, or across drivers."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The folders of src/ that each folder may include, besides itself and the public headers.
ALLOWED = {
    "include": set(),
    "cli": set(),
    "python": set(),
    "examples": set(),
    "bench": set(),
    "src/base": set(),
    "src/msl": {"base"},
    "src/spirv": {"base"},
    "src/hal": {"base", "msl", "spirv"},
    "src/drivers": {"base", "msl", "hal"},
    "src/ops": {"base", "hal"},
}


def is_allowed(file: Path, folder: str, header: str) -> bool:
    target = (file.parent / header).resolve()
    if not target.exists():
        target = (ROOT / "src" / header).resolve()
    if not target.exists() or not target.is_relative_to(ROOT / "src"):
        return True
    theirs = target.relative_to(ROOT / "src").parts
    ours = file.relative_to(ROOT).parts[1:]
    if folder == "src/drivers" and theirs[0] == "drivers":
        is_drivers_own = len(theirs) > 2 and len(ours) > 2
        return not is_drivers_own or theirs[1] == ours[1]
    return folder == f"src/{theirs[0]}" or theirs[0] in ALLOWED[folder]


def main() -> int:
    faults = [
        f"src/{path.name}: give this folder a place among the layers"
        for path in (ROOT / "src").iterdir()
        if path.is_dir() and f"src/{path.name}" not in ALLOWED
    ]
    for folder in ALLOWED:
        for file in sorted((ROOT / folder).rglob("*.[ch]")):
            for header in re.findall(r'^#\s*include [<"](.+?)[>"]', file.read_text(), re.MULTILINE):
                if not is_allowed(file, folder, header):
                    faults.append(f"{file.relative_to(ROOT)}: {folder} may not include {header}")
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
