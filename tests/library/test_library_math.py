"""Math functions against float64, within the bounds of the specification's tables 8.1 to 8.3."""

import itertools
from fractions import Fraction

import numpy as np
import pytest

from .expression_table import Table, all_values, half, identical, single, with_edges

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

ROWS = 1 << 16
MAGNITUDES = [0, 1e-45, 1e-39, 2.0**-126, 2.0**-24, 2.0**-14, 0.49999997, 0.5, 1, 1.5, 2, 2.5, 3]
MAGNITUDES += [65504, 2.0**23 + 1, 3.4028235e38, np.inf]
EDGES = np.array([*MAGNITUDES, *(-np.array(MAGNITUDES)), np.nan])


def sinpi(x):
    nearest = np.rint(x)
    return np.sin(np.pi * (x - nearest)) * (1 - 2 * (nearest % 2))


def cospi(x):
    return sinpi(np.fmod(x, 2) + 0.5)


def powr(x, y):
    return np.exp2(y * np.log2(x))


def fdim(x, y):
    return np.where(x <= y, 0, x - y)


def median(x, y, z):
    ordered = np.sort([x, y, z], axis=0)
    return np.where(np.isnan(ordered[2]), np.nan, ordered[1])


# name: reference, and the precise float form's bound in units in the last place. Half a unit means
# correctly rounded.
FUNCTIONS = {
    "acos(a)": (np.arccos, 4),
    "acosh(a)": (np.arccosh, 4),
    "asin(a)": (np.arcsin, 4),
    "asinh(a)": (np.arcsinh, 4),
    "atan(a)": (np.arctan, 5),
    "atan2(a, b)": (np.arctan2, 6),
    "atanh(a)": (np.arctanh, 5),
    "cos(a)": (np.cos, 4),
    "cosh(a)": (np.cosh, 4),
    "cospi(a)": (cospi, 4),
    "divide(a, b)": (np.divide, 0.5),
    "exp(a)": (np.exp, 4),
    "exp10(a)": (lambda x: 10**x, 4),
    "exp2(a)": (np.exp2, 4),
    "fdim(a, b)": (fdim, 0.5),
    "fmod(a, b)": (np.fmod, 0),
    "log(a)": (np.log, 4),
    "log10(a)": (np.log10, 4),
    "log2(a)": (np.log2, 4),
    "pow(a, b)": (np.power, 16),
    "powr(a, b)": (powr, 16),
    "rsqrt(a)": (lambda x: 1 / np.sqrt(x), 0.5),
    "sin(a)": (np.sin, 4),
    "sinh(a)": (np.sinh, 4),
    "sinpi(a)": (sinpi, 4),
    "sqrt(a)": (np.sqrt, 0.5),
    "tan(a)": (np.tan, 6),
    "tanh(a)": (np.tanh, 5),
    "tanpi(a)": (lambda x: sinpi(x) / (cospi(x) + 0.0), 6),
    "abs(a)": (np.abs, 0),
    "fabs(a)": (np.abs, 0),
    "ceil(a)": (np.ceil, 0),
    "floor(a)": (np.floor, 0),
    "trunc(a)": (np.trunc, 0),
    "rint(a)": (np.rint, 0),
    "round(a)": (lambda x: np.trunc(x + np.copysign(0.5, x)), 0),
    "saturate(a)": (lambda x: np.fmin(np.fmax(x, 0), 1), 0),
    "copysign(a, b)": (np.copysign, 0),
    "clamp(a, b, c)": (lambda x, low, high: np.fmin(np.fmax(x, low), high), 0),
    **{f"{f}max(a, b)": (np.fmax, 0) for f in ("", "f")},
    **{f"{f}min(a, b)": (np.fmin, 0) for f in ("", "f")},
    **{f"{f}max3(a, b, c)": (lambda *x: np.fmax.reduce(x), 0) for f in ("", "f")},
    **{f"{f}min3(a, b, c)": (lambda *x: np.fmin.reduce(x), 0) for f in ("", "f")},
}


def relative_to_power(x, y):
    return 2.0**-21 * (1 + abs(y)) * (1 + abs(np.log2(abs(x)))) * abs(x) ** y


def near_one(x, bound):
    return np.where((x >= 0.5) & (x <= 2), bound, 0)


def on_turn(x, limit=np.pi):
    """2^-13 within one turn, growing in proportion outside it."""
    return 2.0**-13 * np.maximum(1, abs(x) / limit)


# The fast forms with a looser bound: units in the last place, and an absolute error beside them.
# Where the specification gives a formula, the bound is what that formula's steps allow.
FAST_BOUNDS = {
    "acos(a)": lambda x: (5, 0),
    "asin(a)": lambda x: (5, 0),
    "cos(a)": lambda x: (0, on_turn(x)),
    "sin(a)": lambda x: (0, on_turn(x)),
    "cospi(a)": lambda x: (0, on_turn(x, 1)),
    "sinpi(a)": lambda x: (0, on_turn(x, 1)),
    "tan(a)": lambda x: (0, 2 * on_turn(x) / np.maximum(abs(np.cos(x)) - on_turn(x), 0) ** 2),
    "tanpi(a)": lambda x: (8, 0),
    "tanh(a)": lambda x: (5, 2.0**-21),
    "divide(a, b)": lambda x, y: (2.5, np.where(abs(y) > 2.0**126, np.inf, 0)),
    "exp(a)": lambda x: (3 + np.floor(abs(2 * x)), 0),
    "exp2(a)": lambda x: (3 + np.floor(abs(2 * x)), 0),
    "exp10(a)": lambda x: (3 + np.floor(abs(7 * x)), 0),
    "log(a)": lambda x: (3, near_one(x, 2.0**-21)),
    "log2(a)": lambda x: (2, near_one(x, 2.0**-22)),
    "log10(a)": lambda x: (4, near_one(x, 2.0**-22)),
    "pow(a, b)": lambda x, y: (4, relative_to_power(x, y)),
    "powr(a, b)": lambda x, y: (4, relative_to_power(x, y)),
    "rsqrt(a)": lambda x: (2, 0),
    "sqrt(a)": lambda x: (3, 0),
}


def flushed(x):
    return np.where(abs(x) < 2.0**-126, 0 * x, x)


def within(reference, arguments, units, absolute=0):
    """Accepts results near the reference. Subnormal floats may count as zero, going in or out."""

    def is_near(actual, exact):
        info = np.finfo(actual.dtype)
        wide = actual.astype(float)
        exponent = np.frexp(np.maximum(abs(exact), float(info.tiny)))[1]
        allowed = units * np.ldexp(float(info.eps), exponent - 1) + absolute
        # Infinity stands for the first power of two that does not fit.
        error = abs(np.clip(wide, -(2.0**info.maxexp), 2.0**info.maxexp) - exact)
        rounded = exact.astype(actual.dtype)
        near = (actual == rounded) | identical(actual, rounded)
        near |= np.isfinite(exact) & (error <= allowed)
        near |= np.isposinf(absolute)  # Metal sets no bound there.
        if actual.dtype == single:
            near |= (wide == 0) & (abs(exact) - allowed < info.tiny)
        return near

    def accept(actual):
        wide = [x.astype(float) for x in arguments]
        choices = [(x, flushed(x)) if actual.dtype == single else (x,) for x in wide]
        return np.any([is_near(actual, reference(*x)) for x in itertools.product(*choices)], axis=0)

    return accept


def add_function(table, expression, reference, arguments, *bound, statements=""):
    expected = reference(*[x.astype(float) for x in arguments]).astype(arguments[0].dtype)
    table.add(expression, arguments, expected, within(reference, arguments, *bound), statements)


def samples(dtype, seed):
    """Columns for one, two and three arguments: edges, then a mix of ranges."""
    rng = np.random.default_rng(seed)

    def fill():
        anything = rng.integers(0, 1 << 32, ROWS).astype(f"u{np.dtype(dtype).itemsize}")
        ranges = [
            np.nan_to_num(anything.view(dtype).astype(float)),
            rng.uniform(-1, 1, ROWS),
            rng.uniform(-4, 4, ROWS),
            rng.uniform(-160, 160, ROWS),
            rng.integers(-20, 20, ROWS) / 2,
            1 + rng.normal(0, 1e-3, ROWS),
            rng.integers(1, 1 << 20, ROWS) * np.pi / 2,
        ]
        return np.choose(rng.integers(0, len(ranges), ROWS), ranges).astype(dtype)

    columns = {count: with_edges(EDGES.astype(dtype), fill, count) for count in (1, 2, 3)}
    if dtype == half:
        # Signalling NaNs become quiet ones, which is all that NumPy's fmax and fmin drop.
        columns[1] = [np.where(np.isnan(all_values(half)), half(np.nan), all_values(half))]
    else:
        # Of all floats, these lie nearest to multiples of pi / 2.
        columns[1][0][-3:] = [
            float.fromhex("0x1.f37c8ap+95"),
            float.fromhex("0x1.47d0fep+34"),
            252.89821,
        ]
    return columns


def arity(expression):
    return expression.count(",") + 1


def test_precise_float(galvan, device, tmp_path):
    """In fast mode, which `precise::` must not feel."""
    table, columns = Table(ROWS, math="fast"), samples(single, 1)
    for call, (reference, units) in FUNCTIONS.items():
        add_function(table, f"precise::{call}", reference, columns[arity(call)], units)
    table.check(galvan, device, tmp_path)


@pytest.mark.full
def test_safe_mode_is_precise(galvan, device, tmp_path):
    table, columns = Table(ROWS), samples(single, 2)
    for call, (reference, units) in FUNCTIONS.items():
        add_function(table, call, reference, columns[arity(call)], units)
    table.check(galvan, device, tmp_path)


@pytest.mark.parametrize(
    ("math", "space"), [("fast", ""), pytest.param("safe", "fast::", marks=pytest.mark.full)]
)
def test_fast_float(galvan, device, tmp_path, math, space):
    table, columns = Table(ROWS, math=math), samples(single, 3)
    for call, (reference, units) in FUNCTIONS.items():
        arguments = columns[arity(call)]
        wide = [x.astype(float) for x in arguments]
        bound = FAST_BOUNDS[call](*wide) if call in FAST_BOUNDS else (units,)
        add_function(table, space + call, reference, arguments, *bound)
    table.check(galvan, device, tmp_path)


@pytest.mark.parametrize("math", ["fast", pytest.param("safe", marks=pytest.mark.full)])
def test_half(galvan, device, tmp_path, math):
    table, columns = Table(ROWS, math=math), samples(half, 4)
    for call, (reference, units) in FUNCTIONS.items():
        add_function(table, call, reference, columns[arity(call)], min(units, 1))
    table.check(galvan, device, tmp_path)


def fused(x, y, z, dtype):
    """x * y + z, rounded once: the float64 sum is nudged off a tie by its exact remainder."""
    x, y, z = (column.astype(float) for column in (x, y, z))
    total = x * y + z
    for i in np.flatnonzero(np.isfinite(total) & (total.view(np.uint64) % 2 == 0)):
        lost = Fraction(x[i] * y[i]) + Fraction(z[i]) - Fraction(total[i])
        if lost:
            total[i] = np.nextafter(total[i], np.inf if lost > 0 else -np.inf)
    return total.astype(dtype)


def add_structural(table, dtype, rng):
    """The functions that take a number apart, or have exact results."""
    columns, info = samples(dtype, 5), np.finfo(dtype)
    (x,), pair, triple = columns[1], columns[2], columns[3]
    wide, finite = x.astype(float), np.isfinite(x)
    fraction, exponent = np.frexp(wide)
    exponent = np.where(finite, exponent, 0).astype(np.int32)
    table.add("frexp(a, e)", [x], fraction.astype(dtype), statements="int e;")
    table.add("e", [x], exponent, statements="int e; frexp(a, e);")
    ilogb = np.where(finite & (x != 0), exponent - 1, np.where(np.isinf(x), 2**31 - 1, -(2**31)))
    table.add("ilogb(a)", [x], ilogb.astype(np.int32))
    table.add("nextafter(a, b)", pair, np.where(pair[0] == pair[1], pair[1], np.nextafter(*pair)))

    shifts = rng.integers(-2 * info.maxexp - 40, 2 * info.maxexp + 40, ROWS).astype(np.int32)
    scaled = within(lambda x: np.ldexp(x, shifts), [x], 0.5)
    table.add("ldexp(a, b)", [x, shifts], np.ldexp(wide, shifts).astype(dtype), scaled)

    other = "decltype(a) r;"
    add_function(table, "modf(a, r)", lambda x: np.modf(x)[0], [x], 0, statements=other)
    add_function(table, "r", np.trunc, [x], 0, statements=f"{other} modf(a, r);")
    add_function(table, "sincos(a, r)", np.sin, [x], 4 if dtype == single else 1, statements=other)
    add_function(
        table, "r", np.cos, [x], 4 if dtype == single else 1, statements=f"{other} sincos(a, r);"
    )
    below_one = 1 - float(info.epsneg)
    add_function(table, "fract(a)", lambda x: np.minimum(x - np.floor(x), below_one), [x], 0.5)
    add_function(table, "sign(a)", lambda x: np.nan_to_num(np.sign(x)), [x], 0)
    add_function(table, "step(a, b)", lambda edge, x: np.where(x < edge, 0.0, 1.0), pair, 0)

    normal = [np.where(abs(c) < 2.0**-40, dtype(0), c) for c in triple]
    table.add("fma(a, b, c)", normal, fused(*normal, dtype))
    ordered = [np.where(np.isnan(c), dtype(7), c) for c in triple]
    add_function(table, "median3(a, b, c)", median, ordered, 0)
    add_function(table, "fmedian3(a, b, c)", median, ordered, 0)

    unit = [rng.uniform(low, low + 1, ROWS).astype(dtype) for low in (-1.2, 0.2, -0.1)]
    add_function(table, "mix(a, b, c)", lambda x, y, t: x + (y - x) * t, unit, 0, 2 * info.eps)
    add_function(table, "smoothstep(a, b, c)", smoothstep, unit, 0, 4 * info.eps)

    table.add("isfinite(a)", [x], finite)
    table.add("isinf(a)", [x], np.isinf(x))
    table.add("isnan(a)", [x], np.isnan(x))
    table.add("isnormal(a)", [x], finite & (abs(x) >= info.tiny))
    table.add("signbit(a)", [x], np.signbit(x))
    table.add("isunordered(a, b)", pair, np.isnan(pair).any(axis=0))
    table.add("isordered(a, b)", pair, ~np.isnan(pair).any(axis=0))


def smoothstep(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def test_structural_functions(galvan, device, tmp_path):
    table, rng = Table(ROWS), np.random.default_rng(6)
    add_structural(table, single, rng)
    add_structural(table, half, rng)
    table.check(galvan, device, tmp_path)


@pytest.mark.full
def test_vector_forms(galvan, device, tmp_path):
    table, rng = Table(256), np.random.default_rng(7)
    for dtype, width in ((single, 3), (half, 2)):
        columns = [rng.uniform(-2, 2, (256, width)).astype(dtype) for _ in range(3)]
        for call, (reference, units) in FUNCTIONS.items():
            add_function(table, call, reference, columns[: arity(call)], units)
    table.check(galvan, device, tmp_path)
