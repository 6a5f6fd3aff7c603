"""Evaluates many MSL expressions over arrays, in one kernel.

An array of shape (rows,) is a column of scalars and one of shape (rows, n) a column of vectors.
Thread i evaluates each expression with a, b, c and d set to row i of its arguments.
"""

from dataclasses import dataclass

import ml_dtypes
import numpy as np
import pytest
from support.msl_types import SCALARS

bfloat = ml_dtypes.bfloat16
half = np.float16
single = np.float32

NAMES = {np.dtype(dtype): name for name, dtype in SCALARS.items()}

PROLOGUE = """
#include <metal_stdlib>
using namespace metal;
template <class T, class U> void put(device uchar* column, uint row, U value) {
  static_assert(is_same_v<T, U>, "the expression has the wrong type");
  ((device T*)column)[row] = value;
}
"""


@dataclass
class Case:
    expression: str
    arguments: tuple
    expected: np.ndarray
    accept: object  # Maps the result to one bool for each element.
    statements: str


def type_name(array):
    name = NAMES[array.dtype]
    return name if array.ndim == 1 else f"vec<{name}, {array.shape[1]}>"


def padded(array):
    """The array as it lies in memory, where a 3-vector has four slots."""
    is_triple = array.ndim == 2 and array.shape[1] == 3
    return np.concatenate([array, array[:, :1]], axis=1) if is_triple else array


def is_floating(array):
    return array.dtype in (half, bfloat, single)


def identical(actual, expected):
    """Bit for bit, except that any NaN matches any other."""
    if not is_floating(expected):
        return actual == expected
    bits = f"u{expected.itemsize}"
    return (actual.view(bits) == expected.view(bits)) | (np.isnan(actual) & np.isnan(expected))


class Table:
    def __init__(self, rows, math="safe", group_size=256, prologue=""):
        self.rows, self.math, self.group_size, self.prologue = rows, math, group_size, prologue
        self.cases = {}

    def add(self, expression, arguments, expected, accept=None, statements=""):
        """`expected` gives the result's type and, without `accept`, its exact value."""
        name = f"{statements}{expression} [{', '.join(map(type_name, arguments))}]"
        assert name not in self.cases
        assert all(len(column) == self.rows for column in (*arguments, expected))
        accept = accept or (lambda actual: identical(actual, expected))
        self.cases[name] = Case(expression, tuple(arguments), expected, accept, statements)

    def run(self, galvan, device, folder):
        """Returns each case's result by name."""
        inputs, offsets, places, lines, size = bytearray(), {}, {}, [], 0
        for name, case in self.cases.items():
            lines.append("  {")
            for variable, column in zip("abcd", case.arguments, strict=False):
                if id(column) not in offsets:
                    offsets[id(column)] = len(inputs)
                    inputs += padded(column).tobytes()
                    inputs += bytes(-len(inputs) % 64)
                kind, offset = type_name(column), offsets[id(column)]
                lines.append(f"    {kind} {variable} = ((device const {kind}*)(x + {offset}))[i];")
            lines.append(f"    {case.statements}")
            lines.append(f"    put<{type_name(case.expected)}>(o + {size}, i, {case.expression});")
            lines.append("  }")
            places[name] = size
            size += -(-padded(case.expected).nbytes // 64) * 64

        head = "kernel void k(device uchar* o, device const uchar* x, "
        head += "uint i [[thread_position_in_grid]]) {"
        (folder / "k.metal").write_text("\n".join([PROLOGUE, self.prologue, head, *lines, "}"]))
        (folder / "x.bin").write_bytes(inputs)
        galvan(
            *("run", "k.metal", "k", f"o=zeros:{size}", "x=x.bin", "--save", "o=o.npy"),
            *("--threads", self.rows, "--group-size", self.group_size),
            *("--math", self.math, "--device", device),
            cwd=folder,
        )
        output = np.load(folder / "o.npy").ravel()
        return {name: self.column(output[at:], name) for name, at in places.items()}

    def column(self, output, name):
        expected = self.cases[name].expected
        layout = padded(expected)
        values = output[: layout.nbytes].view(layout.dtype).reshape(layout.shape)
        return values if values.ndim == 1 else values[:, : expected.shape[1]].copy()

    def failure(self, name, actual):
        """Describes the first wrong rows of a case, or returns None."""
        case = self.cases[name]
        wrong = np.flatnonzero(~case.accept(actual).reshape(self.rows, -1).all(axis=1))
        examples = [
            f"  row {row}: {[column[row].tolist() for column in case.arguments]} gave "
            f"{actual[row].tolist()}, not {case.expected[row].tolist()}"
            for row in wrong[:3]
        ]
        return "\n".join([f"{name}: {len(wrong)} wrong", *examples]) if len(wrong) else None

    def check(self, galvan, device, folder):
        assert self.cases
        results = self.run(galvan, device, folder)
        failures = [self.failure(name, actual) for name, actual in results.items()]
        if any(failures):
            pytest.fail("\n".join(filter(None, failures)), pytrace=False)


def all_values(dtype):
    return np.arange(1 << 16, dtype=np.uint16).view(dtype)


def with_edges(edges, fill, count):
    """`count` columns that start with every combination of the edges, and go on as `fill()`."""
    columns = []
    for grid in np.meshgrid(*[edges] * count):
        column = fill()
        column[: grid.size] = grid.ravel()
        columns.append(column)
    return columns


def unless_flushed(operands, expected):
    """Accepts any result where a float, or a bfloat, loses its subnormals."""
    is_tiny = [(x != 0) & (abs(x.astype(float)) < 2.0**-126) for x in operands]
    # The least normal value can be a subnormal one that was rounded up.
    is_tiny.append((expected != 0) & (abs(expected.astype(float)) <= 2.0**-126))
    return lambda actual: identical(actual, expected) | np.any(is_tiny, axis=0)
