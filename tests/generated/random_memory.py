"""Expressions that depend on address spaces, on implicit conversions, or on how a call is spelled.

Each thread has a cell of bytes in each address space. Only integers are stored there, so any
load has a fixed value.
"""

import numpy as np

from .random_expressions import (
    INTEGERS,
    NUMBERS,
    UINT,
    Expression,
    Expressions,
    Type,
    across_lanes,
    combine,
    variable,
)

CELL_SIZE = 128
CELLS = {"thread": "own", "device": "far", "threadgroup": "near", "constant": "fixed"}

PROLOGUE = """
template <class T> T as_argument(T x) { return x; }
template <class T, class U> T as_result(U x) { return x; }
template <class T, class U> T as_member(U x) {
  struct { T value; } holder;
  holder.value = x;
  return holder.value;
}
uint draw(thread uint& state) { return state = state * 1664525 + simd_max(state); }

uint by_function(const thread uchar* p, uint x) { return p[0] + simd_sum(x); }
uint by_function(const device uchar* p, uint x) { return p[0] + simd_max(x); }
uint by_function(const threadgroup uchar* p, uint x) { return p[0] + simd_min(x); }
uint by_function(constant uchar* p, uint x) { return p[0] + simd_xor(x); }
struct Cell {
  uchar first;
  uint by_method(uint x) const thread { return first + simd_sum(x); }
  uint by_method(uint x) const device { return first + simd_max(x); }
  uint by_method(uint x) const threadgroup { return first + simd_min(x); }
  uint by_method(uint x) constant { return first + simd_xor(x); }
};
template <class P> uint by_template(P p, uint x) {
  auto copy = &p[0];
  return by_function(copy, x);
}

uint partner_byte(const threadgroup uchar* near, uint lane, uint mask, uint offset) {
  const int distance = int(partner_or_own(lane, lane, mask) - lane);
  simdgroup_barrier(mem_flags::mem_threadgroup);
  const uint value = near[distance * 128 + int(offset % 128)];
  simdgroup_barrier(mem_flags::mem_threadgroup);
  return value;
}

struct Lanes { uint value; };
uint operator%(Lanes a, uint b) {
  if (a.value & 1) return simd_sum(b);
  return simd_max(b);
}
struct Chosen {
  uint value;
  Chosen(uint a, uint b) : value(a & 1 ? simd_sum(b) : simd_max(b)) {}
  operator uint() const { return value; }
};
uint descend(uint x, uint depth) { return depth ? simd_sum(descend(x + 1, depth - 1)) + x : x; }
"""

# What the overload for each space does across lanes.
REDUCTIONS = {
    "thread": np.add,
    "device": np.maximum,
    "threadgroup": np.minimum,
    "constant": np.bitwise_xor,
}


def reduced(function, x):
    return function.reduce(x, dtype=x.dtype)


def converts_implicitly(source, target):
    return target != "bfloat" and (source != "bfloat" or target == "float")


class Place:
    """An integer or a vector of them in a thread's cell, at an offset that differs by thread."""

    def __init__(self, rng, space, kind, selector):
        self.cell, self.kind, self.selector = CELLS[space], kind, selector
        self.size = kind.dtype.itemsize * kind.width
        is_packed = kind.width == 3 or (kind.width > 1 and rng.random() < 0.3)
        self.step = kind.dtype.itemsize if is_packed else self.size
        name = f"packed_{kind}" if is_packed else kind
        self.text = f"(*({space} {name}*)({self.cell} + ({selector.text} & 3) * {self.step}))"

    def indices(self, variables, active):
        offsets = (self.selector.evaluate(variables, active) & 3).astype(int) * self.step
        return offsets + np.arange(self.size)

    def load(self, variables, active):
        indices = self.indices(variables, active)
        return np.take_along_axis(variables[self.cell], indices, 1).view(self.kind.dtype)

    def store(self, variables, active, values):
        indices, cells = self.indices(variables, active), variables[self.cell].copy()
        np.put_along_axis(cells, indices, values.copy(order="C").view(np.uint8), 1)
        variables[self.cell] = np.where(active[:, None], cells, variables[self.cell])


class KernelExpressions(Expressions):
    """The forms for a kernel's own body, which has the cells and `state`."""

    def other_forms(self):
        forms = [self.load, self.implicit, self.by_space, self.spelled]
        return [*forms, self.rng.choice([self.draw, self.recursion, self.partner_byte])]

    def place(self, spaces, width, depth):
        kind = Type(self.rng.choice(INTEGERS), width)
        return Place(self.rng, self.rng.choice(spaces), kind, self.make(UINT, depth))

    def load(self, kind, depth):
        place = self.place(list(CELLS), kind.width, depth)
        return Expression(f"{place.kind}{place.text}", place.kind, place.load)

    def convertible(self, kind, depth):
        """A value that converts to `kind` without a cast: a scalar of another type, if any does."""
        scalars = [scalar for scalar in NUMBERS if converts_implicitly(scalar, kind.scalar)]
        if not scalars or (kind.width > 1 and self.rng.random() < 0.7):
            return self.make(kind, depth)
        return self.make(Type(self.rng.choice([*scalars, "float", "float"])), depth)

    def implicit(self, kind, depth):
        function = self.rng.choice(["as_argument", "as_result", "as_member"])
        value = self.convertible(kind, depth)
        return combine(f"{function}<{kind}>({{}})", kind, lambda x: x, value)

    def draw(self, *_):
        """Has a side effect, so it shows the order of operands."""
        state = variable("state", UINT)
        following = across_lanes("", UINT, lambda _, x: x * 1664525 + x.max(), state)

        def evaluate(variables, active):
            values = following.evaluate(variables, active)
            variables["state"] = np.where(active[:, None], values, variables["state"])
            return values

        return Expression("draw(state)", UINT, evaluate)

    def by_space(self, _, depth):
        space = self.rng.choice(list(CELLS))
        cell = variable(CELLS[space], None)
        calls = [
            "by_function({}, {})",
            "by_template({}, {})",
            f"(({space} Cell*){{}})->by_method({{}})",
        ]

        def function(_, cells, x):
            return cells[:, :1] + reduced(REDUCTIONS[space], x)

        return across_lanes(self.rng.choice(calls), UINT, function, cell, self.make(UINT, depth))

    def partner_byte(self, _, depth):
        mask = self.rng.randint(1, 31)

        def function(lanes, cells, offsets):
            rows = {lane: row for row, lane in enumerate(lanes.tolist())}
            partners = [rows.get(lane ^ mask, row) for lane, row in rows.items()]
            return cells[partners, offsets[:, 0] % CELL_SIZE][:, None]

        operands = variable("near", None), self.make(UINT, depth)
        return across_lanes(f"partner_byte({{}}, lane, {mask}, {{}})", UINT, function, *operands)

    def spelled(self, _, depth):
        """One divergent pair of calls, hidden in an operator, a constructor or a lambda."""
        body = "if (a & 1) return simd_sum(b); else return simd_max(b);"
        spellings = ["(Lanes{{{}}} % {})", "Chosen({}, {}).value", "uint(Chosen({}, {}))"]
        spellings.append("[](uint a, uint b) {{ " + body + " }}({}, {})")

        def function(_, a, b):
            is_odd = a & 1 == 1
            return np.where(is_odd, reduced(np.add, b[is_odd]), b[~is_odd].max(initial=0))

        operands = self.make(UINT, depth), self.make(UINT, depth)
        return across_lanes(self.rng.choice(spellings), UINT, function, *operands)

    def recursion(self, _, depth):
        def descend(x, depths):
            goes_on, result = depths[:, 0] > 0, x.copy()
            if goes_on.any():
                result[goes_on] += reduced(np.add, descend(x[goes_on] + 1, depths[goes_on] - 1))
            return result

        operands = self.make(UINT, depth), self.make(UINT, depth)
        return across_lanes(
            "descend({}, {} & 3)", UINT, lambda _, x, n: descend(x, n & 3), *operands
        )
