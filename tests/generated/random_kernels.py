"""Random kernels with their expected output.

A kernel holds many cases, one for each row of its grid. A case declares variables from the input,
runs random statements over them, and stores them all.
"""

import random
from typing import NamedTuple

import numpy as np

from . import random_memory
from .random_expressions import (
    FLOATING,
    UINT,
    Expressions,
    Type,
    cast,
    combine,
    convert,
    variable,
)
from .random_memory import CELL_SIZE, CELLS
from .random_statements import Frame, KernelStatements, Statements, declaration, indented, sequence

VARIABLES = 4
SLOTS = (
    4 * VARIABLES + 2
)  # Of each thread's output: the checksum, every component, and memory's sum.

PROLOGUE = """#include <metal_stdlib>
#pragma METAL fp contract(off)
using namespace metal;

template <class T> T partner_or_own(T value, uint lane, uint mask) {
  const T other = simd_shuffle_xor(value, mask);
  return (ulong(simd_active_threads_mask()) >> (lane ^ mask) & 1) ? other : value;
}
template <class P> ulong total(P cell) {
  ulong sum = 0;
  for (uint i = 0; i < 128; ++i) sum += ulong(cell[i]) << i % 8 * 8;
  return sum;
}
ulong canonical(float x) { return x != x ? 1 : x == 0 ? 0 : as_type<uint>(x); }
"""


def make_helper(rng, name):
    """Returns the source and the model of `uint name(uint sum, uint lane)`."""
    statements = Statements(rng, [variable("sum", UINT)], [], "return sum;")
    body = sequence([statements.jump(0), statements.mix_in(0)])

    def call(argument, lane, active):
        frame = Frame({"sum": argument, "lane": lane})
        body.execute(frame, active)
        return frame.variables["sum"]

    return [f"uint {name}(uint sum, uint lane) {{", *indented(body), "  return sum;", "}"], call


def canonical(values):
    if values.dtype.kind in "iu":
        return values.astype(np.uint64)
    wide = convert(values, "float")
    return np.where(np.isnan(wide), 1, np.where(wide == 0, 0, wide.view(np.uint32)))


def make_input(rng, kind, slot):
    """Whole numbers take all the input's bits; floating ones are small and have a fraction."""
    source = variable(f"x[{slot}]", Type("ulong", 4))
    bits = combine(
        "{}." + "xyzw"[: kind.width],
        Type("ulong", kind.width),
        lambda x: x[:, : kind.width],
        source,
    )
    if kind.scalar in FLOATING or rng.random() < 0.3:
        whole = cast(Type("float", kind.width), cast(Type("short", kind.width), bits))
        bits = combine("({} / 128)", whole.type, lambda x: x / 128, whole)
    return cast(kind, bits)


def make_case(rng, helpers, inputs):
    """Returns the lines of one case, and the output that each thread must write."""
    kinds = [Expressions(rng, [], []).any_type() for _ in range(VARIABLES)]
    variables = [variable(f"v{i}", kind) for i, kind in enumerate(kinds)]
    start = [declaration(f"v{i}", make_input(rng, kind, i)) for i, kind in enumerate(kinds)]
    body = KernelStatements(rng, variables, helpers, "o[0] = sum; return;").block(2, 3)

    threads = len(inputs)
    frame = Frame({f"x[{i}]": inputs[:, i] for i in range(VARIABLES)})
    frame.variables["lane"] = (np.arange(threads, dtype=np.uint32) % 32)[:, None]
    frame.variables["sum"] = np.ones((threads, 1), np.uint32)
    frame.variables["state"] = frame.variables["lane"]
    frame.variables |= dict.fromkeys(CELLS.values(), inputs.reshape(threads, -1).view(np.uint8))
    program = sequence([*start, body])
    survivors = program.execute(frame, np.ones(threads, bool))

    expected, lines = np.zeros((threads, SLOTS), np.uint64), list(program.lines)
    expected[:, 0] = frame.variables["sum"][:, 0]
    for i, kind in enumerate(kinds):
        values = canonical(frame.variables[f"v{i}"])
        expected[survivors, 1 + 4 * i : 1 + 4 * i + kind.width] = values[survivors]
        for j in range(kind.width):
            value = f"v{i}[{j}]" if kind.width > 1 else f"v{i}"
            stored = f"canonical({value})" if kind.scalar in FLOATING else value
            lines.append(f"o[{1 + 4 * i + j}] = {stored};")

    cells = sum(frame.variables[name].view(np.uint64).sum(1) for name in CELLS.values())
    expected[survivors, -1] = (cells + frame.variables["state"][:, 0])[survivors]
    lines.append(f"o[{SLOTS - 1}] = state + {' + '.join(f'total({c})' for c in CELLS.values())};")
    return lines, expected


class Kernel(NamedTuple):
    source: str
    inputs: np.ndarray  # By thread, variable and component.
    expected: np.ndarray  # By case, thread and slot.
    group_size: int


def make_kernel(seed, case_count):
    """The last threadgroup of each case is partial, and so is its last SIMD-group."""
    rng = random.Random(seed)
    group_size = rng.choice([32, 64, 96])
    threads = group_size + 32 * rng.randrange(group_size // 32) + rng.randint(1, 31)
    words = [rng.getrandbits(64) for _ in range(threads * VARIABLES * 4)]
    inputs = np.array(words, np.uint64).reshape(threads, VARIABLES, 4)

    lines, helpers, expected = [PROLOGUE, random_memory.PROLOGUE], [], []
    for name in ("first", "second"):
        source, call = make_helper(rng, name)
        lines += source
        helpers.append((name, call))
    lines += [
        "kernel void k(device ulong* output, device const ulong4* input,",
        "              device uchar* cells, constant uchar* table,",
        "              uint local [[thread_index_in_threadgroup]],",
        "              uint2 p [[thread_position_in_grid]],",
        "              uint lane [[thread_index_in_simdgroup]]) {",
        f"  device ulong* o = output + (p.y * {threads} + p.x) * {SLOTS};",
        f"  device const ulong4* x = input + p.x * {VARIABLES};",
        f"  ulong4 own_cell[{VARIABLES}];",
        f"  threadgroup ulong4 near_cells[{group_size}][{VARIABLES}];",
        "  thread uchar* own = (thread uchar*)own_cell;",
        "  threadgroup uchar* near = (threadgroup uchar*)near_cells[local];",
        f"  device uchar* far = cells + (p.y * {threads} + p.x) * {CELL_SIZE};",
        f"  constant uchar* fixed = table + p.x * {CELL_SIZE};",
        f"  for (uint i = 0; i < {CELL_SIZE}; ++i) own[i] = near[i] = far[i] = fixed[i];",
        "  uint sum = 1, state = lane;",
    ]
    for case in range(case_count):
        with np.errstate(all="ignore"):
            body, values = make_case(rng, helpers, inputs)
        lines += [f"  if (p.y == {case}) {{", *["    " + line for line in body], "  }"]
        expected.append(values)
    lines += ["  o[0] = sum;", "}", ""]
    return Kernel("\n".join(lines), inputs, np.array(expected), group_size)
