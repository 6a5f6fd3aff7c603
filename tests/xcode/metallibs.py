"""Writes a .metallib, from the format that docs/xcode.md describes. As a program, a small one."""

import hashlib
import struct
import sys

KERNEL, FRAGMENT, BOOL, INT = 2, 1, 53, 29


def tagged(**tags):
    body = b"".join(
        name.encode() + struct.pack("<H", len(data)) + data for name, data in tags.items()
    )
    return struct.pack("<I", len(body) + 8) + body + b"ENDT"


def metallib(bitcode, functions, constants=(), version=2):
    """`functions` has each name's stage. A constant is its name, type and index."""
    listed = b"".join(name.encode() + struct.pack("<xBHB", *rest, 1) for name, *rest in constants)
    metadata = tagged(CNST=struct.pack("<H", len(constants)) + listed)
    entries = b"".join(
        tagged(
            NAME=name.encode() + b"\0",
            TYPE=bytes([stage]),
            HASH=hashlib.sha256(bitcode).digest(),
            OFFT=bytes(24),
            VERS=struct.pack("<4H", version, 6, 3, 1),
            MDSZ=struct.pack("<Q", len(bitcode)),
        )
        for name, stage in functions.items()
    )
    at_metadata = 92 + len(entries)
    at_bitcode = at_metadata + len(metadata)
    sections = 88, len(entries), at_metadata, len(metadata), at_bitcode, 0, at_bitcode, len(bitcode)
    header = struct.pack("<4s12x9QI", b"MTLB", at_bitcode + len(bitcode), *sections, len(functions))
    return header + entries + metadata + bitcode


if __name__ == "__main__":
    sys.stdout.buffer.write(metallib(b"code", {"a": KERNEL, "b": FRAGMENT}, [("c", BOOL, 1)]))
