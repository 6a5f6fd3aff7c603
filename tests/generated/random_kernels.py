"""Random kernels with their expected output.

A kernel holds many cases, one for each row of its grid. A case declares variables from the input,
runs random statements over them, and stores them all. It is interpreted for all threads at once,
under a mask of those that are active, which is how the lanes of a SIMD-group behave.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .random_expressions import (
    BOOL,
    FLOATING,
    UINT,
    Expressions,
    Type,
    cast,
    combine,
    convert,
    variable,
)

VARIABLES = 4
SLOTS = 4 * VARIABLES + 1  # Of output for each thread: every component, and the checksum.

PROLOGUE = """#include <metal_stdlib>
#pragma METAL fp contract(off)
using namespace metal;

template <class T> T partner_or_own(T value, uint lane, uint mask) {
  const T other = simd_shuffle_xor(value, mask);
  return (ulong(simd_active_threads_mask()) >> (lane ^ mask) & 1) ? other : value;
}
ulong canonical(float x) { return x != x ? 1 : x == 0 ? 0 : as_type<uint>(x); }
"""


class Statement(NamedTuple):
    lines: list
    execute: Callable  # Takes a Frame and the active threads; returns those that fall through.


@dataclass
class Frame:
    variables: dict
    # For each enclosing loop, the threads that have met `break` and `continue`.
    jumps: list = field(default_factory=list)


def indented(statement):
    return ["  " + line for line in statement.lines]


def sequence(statements):
    def execute(frame, active):
        for statement in statements:
            active = statement.execute(frame, active)
        return active

    return Statement([line for statement in statements for line in statement.lines], execute)


def assignment(name, value, columns=slice(None), text=None):
    def execute(frame, active):
        values = value.evaluate(frame.variables, active)
        target = frame.variables.get(name, np.zeros_like(values)).copy()
        target[:, columns] = np.where(active[:, None], values, target[:, columns])
        frame.variables[name] = target
        return active

    return Statement([text or f"{name} = {value.text};"], execute)


def declaration(name, value):
    return assignment(name, value, text=f"{value.type} {name} = {value.text};")


class Statements:
    """Makes the body of one function. `leave` is the statement that returns from it."""

    def __init__(self, rng, variables, helpers, leave):
        self.rng, self.variables, self.leave = rng, variables, leave
        self.expressions = Expressions(rng, [*variables, variable("lane", UINT)], helpers)
        self.loops = 0

    def block(self, depth, count=None):
        forms = [self.assign] * 3 + [self.mix_in]
        forms += [self.branch, self.branch, self.loop, self.switch, self.jump] if depth else []
        count = count or self.rng.randint(1, 2)
        return sequence([self.rng.choice(forms)(depth - 1) for _ in range(count)])

    def assign(self, _):
        target = self.rng.choice(self.variables)
        name, kind = target.text, target.type
        if kind.width == 1 or self.rng.random() < 0.4:
            return assignment(name, self.expressions.make(kind, 2))
        columns = self.rng.sample(range(kind.width), self.rng.randint(1, kind.width))
        place = f"{name}.{''.join('xyzw'[i] for i in columns)}"
        value = self.expressions.make(Type(kind.scalar, len(columns)), 2)
        if self.rng.random() < 0.5:
            return assignment(name, value, columns, f"{place} = {value.text};")
        symbol, function = ("-", np.subtract) if kind.scalar in FLOATING else ("^", np.bitwise_xor)
        result = combine("", value.type, lambda x, y: function(x[:, columns], y), target, value)
        return assignment(name, result, columns, f"{place} {symbol}= {value.text};")

    def mix_in(self, _):
        """Later assignments cannot hide what has gone into the checksum."""
        value = self.expressions.group_function(UINT, 1)
        total = combine("{} * 31 + {}", UINT, lambda x, y: x * 31 + y, variable("sum", UINT), value)
        return assignment("sum", total)

    def branch(self, depth, taken=None):
        condition = self.expressions.make(BOOL, self.rng.randint(1, 2))
        other = self.block(depth) if not taken and self.rng.random() < 0.5 else sequence([])
        taken = taken or self.block(depth)

        def execute(frame, active):
            holds = condition.evaluate(frame.variables, active)[:, 0]
            return taken.execute(frame, active & holds) | other.execute(frame, active & ~holds)

        lines = [f"if ({condition.text}) {{", *indented(taken)]
        lines += ["} else {", *indented(other)] if other.lines else []
        return Statement([*lines, "}"], execute)

    def switch(self, depth):
        selector = self.expressions.make(UINT, 1)
        loops, self.loops = self.loops, 0  # A `break` in an arm would not leave the loop.
        arms = [self.block(depth, 1) for _ in range(3)]
        self.loops = loops

        def execute(frame, active):
            chosen = np.minimum(selector.evaluate(frame.variables, active)[:, 0] & 3, 2)
            ends = [arm.execute(frame, active & (chosen == i)) for i, arm in enumerate(arms)]
            return np.any(ends, axis=0)

        lines = [f"switch ({selector.text} & 3) {{"]
        for label, arm in zip(["case 0", "case 1", "default"], arms, strict=True):
            lines += [f"{label}: {{", *indented(arm), "  break;", "}"]
        return Statement([*lines, "}"], execute)

    def loop(self, depth):
        count = self.expressions.make(UINT, 1)
        self.loops += 1
        body = sequence([self.block(depth), self.jump(0), self.mix_in(0)])
        self.loops -= 1

        def execute(frame, active):
            counts = count.evaluate(frame.variables, active)[:, 0] % 5
            finished = np.zeros_like(active)
            for iteration in range(5):
                finished |= active & (counts == iteration)
                active = active & (counts > iteration)
                frame.jumps.append({word: np.zeros_like(active) for word in ("break", "continue")})
                active = body.execute(frame, active)
                jumps = frame.jumps.pop()
                finished |= jumps["break"]
                active = active | jumps["continue"]
            return finished

        name = f"n{depth}"
        head = f"for (uint {name} = {count.text} % 5; {name} > 0; --{name}) {{"
        return Statement([head, *indented(body), "}"], execute)

    def jump(self, _):
        word = self.rng.choice(["break", "continue", "return"] if self.loops else ["return"])

        def execute(frame, active):
            if word != "return":
                frame.jumps[-1][word] |= active
            return np.zeros_like(active)

        jump = Statement([self.leave if word == "return" else f"{word};"], execute)
        return self.branch(0, sequence([self.mix_in(0), jump]))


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
    body = Statements(rng, variables, helpers, "o[0] = sum; return;").block(2, 3)

    threads = len(inputs)
    frame = Frame({f"x[{i}]": inputs[:, i] for i in range(VARIABLES)})
    frame.variables["lane"] = (np.arange(threads, dtype=np.uint32) % 32)[:, None]
    frame.variables["sum"] = np.ones((threads, 1), np.uint32)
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

    lines, helpers, expected = [PROLOGUE], [], []
    for name in ("first", "second"):
        source, call = make_helper(rng, name)
        lines += source
        helpers.append((name, call))
    lines += [
        "kernel void k(device ulong* output, device const ulong4* input,",
        "              uint2 p [[thread_position_in_grid]],",
        "              uint lane [[thread_index_in_simdgroup]]) {",
        f"  device ulong* o = output + (p.y * {threads} + p.x) * {SLOTS};",
        f"  device const ulong4* x = input + p.x * {VARIABLES};",
        "  uint sum = 1;",
    ]
    for case in range(case_count):
        with np.errstate(all="ignore"):
            body, values = make_case(rng, helpers, inputs)
        lines += [f"  if (p.y == {case}) {{", *["    " + line for line in body], "  }"]
        expected.append(values)
    lines += ["  o[0] = sum;", "}", ""]
    return Kernel("\n".join(lines), inputs, np.array(expected), group_size)
