"""Integer functions and vector operators against Python's unbounded integers."""

import operator

import numpy as np
import pytest
from support.msl_types import INTEGERS

from .expression_table import Table, with_edges

ROWS = 2048


def references(info):
    bits, mask = info.bits, (1 << info.bits) - 1

    def saturate(x):
        return min(max(x, info.min), info.max)

    def digits(x):
        return format(x & mask, f"0{bits}b")

    def rotate(x, count):
        return int(digits(x)[count % bits :] + digits(x)[: count % bits], 2)

    return {
        "abs(a)": abs,
        "addsat(a, b)": lambda a, b: saturate(a + b),
        "subsat(a, b)": lambda a, b: saturate(a - b),
        "madsat(a, b, c)": lambda a, b, c: saturate(a * b + c),
        "clamp(a, b, c)": lambda a, b, c: min(max(a, b), c),
        "clz(a)": lambda a: bits - len(digits(a).lstrip("0")),
        "ctz(a)": lambda a: bits - len(digits(a).rstrip("0")),
        "popcount(a)": lambda a: digits(a).count("1"),
        "reverse_bits(a)": lambda a: int(digits(a)[::-1], 2),
        "rotate(a, b)": rotate,
        "hadd(a, b)": lambda a, b: (a + b) >> 1,
        "rhadd(a, b)": lambda a, b: (a + b + 1) >> 1,
        "mulhi(a, b)": lambda a, b: a * b >> bits,
        "madhi(a, b, c)": lambda a, b, c: (a * b >> bits) + c,
        "max(a, b)": max,
        "min(a, b)": min,
        "max3(a, b, c)": max,
        "min3(a, b, c)": min,
        "median3(a, b, c)": lambda *values: sorted(values)[1],
    }


def apply(function, columns, dtype):
    """The function of each set of elements, wrapped around to the type."""
    values = map(function, *(column.ravel().tolist() for column in columns))
    wrapped = np.array([value % (1 << 64) for value in values], np.uint64)
    return wrapped.astype(dtype).reshape(columns[0].shape)


def samples(dtype, rng, width=None):
    info = np.iinfo(dtype)
    edges = [0, 1, 2, info.bits, info.max // 2, info.max // 2 + 1, info.max - 1, info.max]
    edges += [-1, info.min, info.min + 1] if info.min else []

    def fill():
        anything = rng.integers(info.min, info.max, ROWS, dtype, endpoint=True)
        return anything >> rng.integers(0, info.bits, ROWS).astype(dtype)

    columns = with_edges(np.array(edges, dtype), fill, 3)
    if width:
        return [np.stack([np.roll(c, 5 * i) for i in range(width)], axis=1) for c in columns]
    return columns


def add_functions(table, dtype, columns):
    info = np.iinfo(dtype)
    for call, reference in references(info).items():
        arguments = columns[: call.count(",") + 1]
        table.add(call, arguments, apply(reference, arguments, dtype))
    pair = columns[:2]
    table.add("absdiff(a, b)", pair, apply(lambda a, b: abs(a - b), pair, f"u{info.bits // 8}"))
    if info.bits == 32:
        small = [column >> 8 for column in columns]
        table.add("mul24(a, b)", small[:2], apply(operator.mul, small[:2], dtype))
        table.add("mad24(a, b, c)", small, apply(lambda a, b, c: a * b + c, small, dtype))


def add_bit_fields(table, dtype, columns, rng):
    info = np.iinfo(dtype)
    count = rng.integers(0, info.bits + 1, ROWS).astype(np.uint32)
    offset = rng.integers(0, info.bits + 1 - count).astype(np.uint32)
    spread = [np.broadcast_to(x, columns[0].T.shape).T for x in (offset, count)]

    def extract(x, offset, count):
        field = x >> offset & (1 << count) - 1
        return field - (1 << count) if info.min and count and field >> count - 1 else field

    def insert(base, x, offset, count):
        field = (1 << count) - 1 << offset
        return base & ~field | x << offset & field

    for call, function, values in (
        ("extract_bits(a, b, c)", extract, columns[:1]),
        ("insert_bits(a, b, c, d)", insert, columns[:2]),
    ):
        table.add(call, [*values, offset, count], apply(function, [*values, *spread], dtype))


@pytest.mark.parametrize("width", [None, pytest.param(2, marks=pytest.mark.full)])
def test_functions(galvan, device, tmp_path, width):
    table, rng = Table(ROWS), np.random.default_rng(1)
    for dtype in INTEGERS.values():
        columns = samples(dtype, rng, width)
        add_functions(table, dtype, columns)
        add_bit_fields(table, dtype, columns, rng)
    table.check(galvan, device, tmp_path)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def add_operators(table, dtype, a, b):
    info = np.iinfo(dtype)
    operators = {
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "&": operator.and_,
        "|": operator.or_,
        "^": operator.xor,
        "<<": lambda a, b: a << b % info.bits,
        ">>": lambda a, b: a >> b % info.bits,
    }
    for symbol, function in operators.items():
        table.add(f"a {symbol} b", [a, b], apply(function, [a, b], dtype))
    table.add("~a", [a], ~a)
    table.add("-a", [a], -a)
    table.add("a - b[0]", [a, b], a - b[:, :1])
    table.add("a", [a, b], a ^ b, statements="a ^= b;")

    # Where the quotient is undefined any value will do, but the kernel must survive.
    is_undefined = (b == 0) | ((a == info.min) & (b.astype(float) == -1))
    divisor = np.where(is_undefined, dtype(1), b)
    for symbol, function in (("/", quotient), ("%", lambda a, b: a - b * quotient(a, b))):
        expected = apply(function, [a, divisor], dtype)
        table.add(f"a {symbol} b", [a, b], expected, lambda x, e=expected: (x == e) | is_undefined)

    for symbol, function in (("<", operator.lt), (">=", operator.ge), ("==", operator.eq)):
        table.add(f"a {symbol} b", [a, b], function(a, b))
    table.add("(a && b) || !a", [a, b], (a == 0) | (b != 0))
    if a.shape[1] > 4:  # The functions have no such overloads.
        return
    table.add("select(a, b, a > b)", [a, b], np.minimum(a, b))
    table.add("all(a <= b)", [a, b], (a <= b).all(axis=1))
    table.add("any(a != b)", [a, b], (a != b).any(axis=1))


@pytest.mark.parametrize(
    "shapes",
    [
        {"char": 4, "uint": 3},
        pytest.param({"uchar": 8, "short": 3, "ushort": 2}, marks=pytest.mark.full),
        pytest.param({"int": 4, "long": 2, "ulong": 4}, marks=pytest.mark.full),
    ],
    ids="-".join,
)
def test_vector_operators(galvan, device, tmp_path, shapes):
    table, rng = Table(ROWS), np.random.default_rng(2)
    for name, width in shapes.items():
        a, b, _ = samples(INTEGERS[name], rng, width)
        add_operators(table, INTEGERS[name], a, b)
    table.check(galvan, device, tmp_path)
