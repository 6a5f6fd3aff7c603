"""In a kernel with a barrier or a loop, cpu has other code for vectors of four, max and min."""

import operator

import numpy as np
import pytest

from .expression_table import Table, half, single, unless_flushed
from .test_library_math import FUNCTIONS, ROWS, add_function, arity, samples

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

BARRIER = "threadgroup_barrier(mem_flags::mem_none); "
LOOP = "for (uint turn = 0; turn < i % 2; turn++) {} "
REAL = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
WHOLE = {"+": operator.add, "-": operator.sub, "*": operator.mul}
WHOLE |= {"&": operator.and_, "|": operator.or_, "^": operator.xor}


def in_fours(columns):
    return [column.reshape(-1, 4) for column in columns]


@pytest.mark.parametrize(
    "shape", [BARRIER, pytest.param(LOOP, marks=pytest.mark.full)], ids=["barrier", "loop"]
)
def test_operators_and_conversions(galvan, device, tmp_path, shape):
    table, rng = Table(ROWS // 4), np.random.default_rng(1)
    for dtype, other, name in ((single, half, "half4"), (half, single, "packed_float4")):
        a, b = in_fours(samples(dtype, 2)[2])
        for symbol, apply in REAL.items():
            exact = apply(a, b)
            accept = unless_flushed((a, b), exact) if dtype == single else None
            table.add(f"a {symbol} b", (a, b), exact, accept)
        column = in_fours(samples(dtype, 3)[1])[0]
        table.add(f"+{name}(a)", (column,), column.astype(other), statements=shape)
    for dtype in (np.int32, np.uint32):
        a, b = rng.integers(0, 1 << 32, (2, table.rows, 4)).astype(dtype)
        for symbol, apply in WHOLE.items():
            table.add(f"a {symbol} b", (a, b), apply(a, b))
        table.add("a << b", (a, b), a << (b & 31))
        table.add("a >> uchar4(b)", (a, b), a >> (b & 31))
        table.add("7 - a", (a,), 7 - a)
    a, b = rng.integers(-1000, 1000, (2, table.rows, 4)).astype(single)
    table.add("dot(a, b)", (a, b), (a * b).sum(axis=1))
    table.check(galvan, device, tmp_path)


USUAL = ["exp(a)", "log(a)", "tanh(a)", "saturate(a)", "max(a, b)", "min(a, b)", "clamp(a, b, c)"]


@pytest.mark.parametrize(
    "calls", [USUAL, pytest.param(FUNCTIONS, marks=pytest.mark.full)], ids=["usual", "all"]
)
def test_functions(galvan, device, tmp_path, calls):
    table = Table(ROWS // 4)
    columns = {count: in_fours(each) for count, each in samples(single, 4).items()}
    for call in calls:
        reference, units = FUNCTIONS[call]
        add_function(table, call, reference, columns[arity(call)], units, statements=BARRIER)
    table.check(galvan, device, tmp_path)
