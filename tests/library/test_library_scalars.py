"""Conversions, and arithmetic on half and bfloat."""

import operator
from functools import partial

import numpy as np
import pytest
from support.msl_types import INTEGERS

from .expression_table import (
    NAMES,
    Table,
    all_values,
    bfloat,
    half,
    single,
    unless_flushed,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

ROWS = 1 << 16
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
COMPARISONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}


def saturated(values, dtype):
    info = np.iinfo(dtype)
    whole = np.nan_to_num(values.astype(float), posinf=1e30, neginf=-1e30)
    return np.array([min(max(int(x), info.min), info.max) for x in whole.tolist()], dtype)


def around_midpoints(dtype):
    """Floats on, just below and just above the point halfway from each value to the next."""
    values = all_values(dtype).astype(float)
    top = 2.0**16 if dtype == half else 2.0**128
    following = np.clip(np.roll(values, -1), -top, top)
    middle = ((values + following) / 2).astype(single)
    return middle, np.nextafter(middle, single(0)), np.nextafter(middle, middle * 2)


def test_conversions(galvan, device, tmp_path):
    table, rng = Table(ROWS), np.random.default_rng(1)
    floats = rng.integers(0, 1 << 32, ROWS, dtype=np.uint32).view(single)
    powers = np.ldexp(single(1), np.arange(66))
    edges = np.concatenate([powers, np.nextafter(powers, single(0)), [np.inf, np.nan, 0]])
    floats[: 2 * len(edges)] = np.concatenate([edges, -edges])

    for dtype, other in ((half, bfloat), (bfloat, half)):
        name, values = NAMES[np.dtype(dtype)], all_values(dtype)
        table.add("float(a)", [values], values.astype(single))
        table.add(f"{NAMES[np.dtype(other)]}(a)", [values], values.astype(single).astype(other))
        table.add(f"{name}(a)", [floats], floats.astype(dtype))
        near = np.stack([*around_midpoints(dtype), values.astype(single)], axis=1)
        table.add(f"{name}4(a)", [near], near.astype(dtype))
        for integers in (all_values(np.int16), all_values(np.uint16)):
            table.add(f"{name}(a)", [integers], integers.astype(single).astype(dtype))
    table.add("bool(a)", [all_values(half)], all_values(half) != 0)

    for values in (floats, all_values(half), all_values(bfloat)):
        for name, dtype in INTEGERS.items():
            table.add(f"{name}(a)", [values], saturated(values, dtype))
    table.check(galvan, device, tmp_path)


def as_near(accept, exact, expected, actual):
    return accept(actual) | (
        abs(actual.astype(single) - exact) == abs(expected.astype(single) - exact)
    )


def test_narrow_arithmetic(galvan, device, tmp_path):
    table, rng = Table(ROWS), np.random.default_rng(2)
    whole = rng.integers(-3000, 3000, ROWS).astype(np.int32)
    floats = rng.normal(0, 10, ROWS).astype(single)
    for dtype in (half, bfloat):
        a = all_values(dtype)
        nearby = (a.view(np.uint16) + rng.integers(-2000, 2000, ROWS)).astype(np.uint16).view(dtype)
        b = np.where(rng.random(ROWS) < 0.5, nearby, rng.permutation(a))
        quads = [np.stack([np.roll(x, i * 777) for i in range(4)], axis=1) for x in (a, b)]

        def add(expression, arguments, expected, statements=""):
            accept = unless_flushed(arguments, expected)
            table.add(expression, arguments, expected, accept, statements)

        def rounded(function, x, y, dtype=dtype):
            return function(x.astype(single), y.astype(single)).astype(dtype)

        for symbol, function in ARITHMETIC.items():
            add(f"a {symbol} b", [a, b], rounded(function, a, b))
            add(f"a {symbol} b", quads, rounded(function, *quads))
            add(
                f"a {symbol} b",
                [whole, a],
                rounded(function, whole.astype(single).astype(dtype), a),
            )
            add(f"a {symbol} b", [a, floats], rounded(function, a, floats, single))
            add("a", [a, floats], rounded(function, a, floats), f"a {symbol}= b;")
        for symbol, function in COMPARISONS.items():
            add(f"a {symbol} b", [a, b], rounded(function, a, b, bool))
        add("-a", [a], -a)
        wide = quads[0].astype(single)
        table.add("isnan(a) || isinf(a)", quads[:1], ~np.isfinite(wide))
        table.add("signbit(a)", quads[:1], np.signbit(wide))
        add("++a", [a], rounded(operator.add, a, np.ones(ROWS)))
        product = rounded(operator.mul, a, b)
        total = rounded(lambda x, y: x * y + x, a, b)
        # A sum that is halfway in float can still be nearer to the other neighbour.
        wide_total, accept = (
            rounded(lambda x, y: x * y + x, a, b, single),
            unless_flushed([a, b, product], total),
        )
        table.add("a * b + a", [a, b], total, partial(as_near, accept, wide_total, total))
    table.check(galvan, device, tmp_path)
