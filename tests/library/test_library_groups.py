"""SIMD-group and quad-group functions, and SIMD-group matrices."""

import numpy as np
import pytest

from .expression_table import NAMES, Table, bfloat, half, single

ROWS = 256
WIDTHS = {"simd": 32, "quad": 4}


def each_group(function, width, values, active):
    """Applies `function` to the active lanes of each group. Other lanes get zeros."""
    result = None
    for start in range(0, len(values), width):
        lanes = start + np.flatnonzero(active[start : start + width])
        if len(lanes):
            found = np.asarray(function(values[lanes], lanes - start))
            result = np.zeros(values.shape, found.dtype) if result is None else result
            result[lanes] = found
    return result


def exclusive(scan, first):
    return lambda x, _: np.concatenate([np.full_like(x[:1], first), scan(x, 0, x.dtype)[:-1]])


def combiners(is_integer):
    bitwise = {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}
    reductions = {"sum": np.add, "product": np.multiply, "min": np.fmin, "max": np.fmax}
    reductions |= bitwise if is_integer else {}
    return {
        **{name: lambda x, _, f=f: f.reduce(x, 0, x.dtype) for name, f in reductions.items()},
        "prefix_inclusive_sum": lambda x, _: np.cumsum(x, 0, x.dtype),
        "prefix_inclusive_product": lambda x, _: np.cumprod(x, 0, x.dtype),
        "prefix_exclusive_sum": exclusive(np.cumsum, 0),
        "prefix_exclusive_product": exclusive(np.cumprod, 1),
        "broadcast_first": lambda x, _: x[0],
    }


def add_combining(table, prefix, values, active):
    for name, function in combiners(values.dtype.kind != "f").items():
        expected = each_group(function, WIDTHS[prefix], values, active)
        call = f"b ? {prefix}_{name}(a) : decltype(a)(0)"
        table.add(call, [values, active], expected, lambda x, e=expected: x == e)


def add_shuffles(table, prefix, a, b, rng):
    width = WIDTHS[prefix]
    row = np.arange(ROWS)
    lane, start = row % width, row - row % width
    source = rng.integers(0, width, ROWS).astype(np.uint16)
    # The other arguments must be uniform in a SIMD-group.
    delta = np.repeat(np.array([0, 1, 2, 3, 5, 16, 30, 31], np.uint16) % width, 32)
    table.add(f"{prefix}_shuffle(a, b)", [a, source], a[start + source])
    table.add(f"{prefix}_broadcast(a, b)", [a, delta], a[start + delta])
    table.add(f"{prefix}_shuffle_xor(a, b)", [a, delta], a[row ^ delta])
    for way, sign in (("down", 1), ("up", -1)):
        wanted = lane + sign * delta.astype(int)
        kept = np.where((wanted >= 0) & (wanted < width), start + wanted, row)
        table.add(f"{prefix}_shuffle_{way}(a, b)", [a, delta], a[kept])
        table.add(f"{prefix}_shuffle_rotate_{way}(a, b)", [a, delta], a[start + wanted % width])
        for modulo, rest in ((width, ""), (width // 2, f", {width // 2}")):
            step = delta % modulo
            wanted = row % modulo + sign * step.astype(int)
            is_outside = (wanted < 0) | (wanted >= modulo)
            expected = np.stack([a, b])[
                is_outside.astype(int), row - row % modulo + wanted % modulo
            ]
            table.add(f"{prefix}_shuffle_and_fill_{way}(a, b, c{rest})", [a, b, step], expected)


def add_votes(table, prefix, votes, active):
    def bits(x, lanes):
        return np.uint64(sum(1 << int(lane) for lane in lanes[x]))

    vote_t = f"{prefix}_vote::vote_t"
    cases = {
        f"{prefix}_all(a)": lambda x, _: x.all(),
        f"{prefix}_any(a)": lambda x, _: x.any(),
        f"{prefix}_is_first()": lambda _, lanes: lanes == lanes[0],
        f"{prefix}_ballot(a).any()": lambda x, _: x.any(),
        f"{prefix}_ballot(a).all()": lambda x, _: x.sum() == WIDTHS[prefix],
        f"ulong({vote_t}({prefix}_ballot(a)))": bits,
        f"ulong({vote_t}({prefix}_active_threads_mask()))": lambda x, lanes: bits(x | True, lanes),
    }
    for call, function in cases.items():
        expected = each_group(function, WIDTHS[prefix], votes, active)
        table.add(f"b ? {call} : false", [votes, active], expected)


def operands(dtype, shape, rng):
    """Floating values whose sums and products are exact in any order."""
    if np.dtype(dtype).kind == "f":
        return rng.choice([-1, 1, 2, 0.5, -2], shape, p=[0.4, 0.4, 0.07, 0.07, 0.06]).astype(dtype)
    return (rng.integers(0, 1 << 32, shape) | (rng.random(shape) < 0.9)).astype(dtype)


@pytest.mark.parametrize(
    ("prefix", "shapes"),
    [
        ("simd", [(np.uint32,), (single,)]),
        ("quad", [(np.int16,)]),
        pytest.param("simd", [(np.int8,), (half,), (single, 3)], marks=pytest.mark.full),
        pytest.param("simd", [(np.int32,), (np.uint16, 2)], marks=pytest.mark.full),
        pytest.param("quad", [(single,), (half, 4), (np.uint8,)], marks=pytest.mark.full),
    ],
)
def test_group_functions(galvan, device, tmp_path, prefix, shapes):
    table, rng = Table(ROWS, group_size=64), np.random.default_rng(1)
    active = rng.random(ROWS) < np.repeat([1, 1, 0.9, 0.5, 0.5, 0.1, 0, 1], 32)
    add_votes(table, prefix, rng.random(ROWS) < np.repeat([1, 0, 1, 0.5] * 2, 32), active)
    for dtype, *width in shapes:
        add_combining(table, prefix, operands(dtype, (ROWS, *width), rng), active)
        a, b = (rng.integers(0, 2000, (ROWS, *width)).astype(dtype) for _ in range(2))
        add_shuffles(table, prefix, a, b, rng)
    table.check(galvan, device, tmp_path)


LANE = np.arange(32)
LANE_ROW = 4 * (LANE >> 4) + (LANE >> 1 & 3)
LANE_COLUMN = 4 * (LANE >> 3 & 1) + 2 * (LANE & 1)

MATRIX_HELPERS = """
template <class T> simdgroup_matrix<T, 8, 8> from(vec<T, 2> v) {
  simdgroup_matrix<T, 8, 8> m;
  m.thread_elements()[0] = v.x;
  m.thread_elements()[1] = v.y;
  return m;
}
template <class T> vec<T, 2> to(simdgroup_matrix<T, 8, 8> m) {
  return vec<T, 2>(m.thread_elements()[0], m.thread_elements()[1]);
}
"""


def fragments(matrices):
    """Each lane's two elements, for one matrix to a SIMD-group."""
    pair = [matrices[:, LANE_ROW, LANE_COLUMN + i] for i in range(2)]
    return np.stack(pair, axis=2).reshape(-1, 2)


def add_products(table, operand, total, rng):
    a, b = (rng.normal(0, 1, (ROWS // 32, 8, 8)).astype(operand) for _ in range(2))
    c = rng.normal(0, 1, a.shape).astype(total)
    arguments = [fragments(x) for x in (a, b, c)]
    a, b, c = (x.astype(float) for x in (a, b, c))
    epsilon = {single: 2.0**-23, half: 2.0**-10, bfloat: 2.0**-7}[total]
    bound = fragments(4 * epsilon * (abs(a) @ abs(b) + abs(c)))
    for call, exact in (
        ("simdgroup_multiply_accumulate(m, from(a), from(b), m);", fragments(a @ b + c)),
        ("simdgroup_multiply(m, from(a), from(b));", fragments(a @ b)),
    ):
        table.add(
            "to(m)",
            arguments,
            exact.astype(total),
            lambda x, exact=exact: abs(x.astype(float) - exact) <= bound,
            f"auto m = from(c); {call}",
        )


def add_memory(table, dtype, rng):
    """A matrix goes to memory by one route and comes back by another."""
    name = NAMES[np.dtype(dtype)]
    a = rng.integers(0, 200, (ROWS // 32, 8, 8)).astype(dtype)
    start = f"threadgroup {name} t[11 * 13]; auto m = from(a);"
    wait = "simdgroup_barrier(mem_flags::mem_threadgroup);"
    routes = {
        ("t", "t, 8, 0, true"): a.transpose(0, 2, 1),
        ("t, 13, ulong2(5, 2)", "t + 2 * 13 + 5, 13"): a,
        ("t, 13, ulong2(3, 1), true", "t + 13 + 3, 13"): a.transpose(0, 2, 1),
        ("t + 13 + 4, 13", "t, 13, ulong2(4, 1), true"): a.transpose(0, 2, 1),
    }
    for (store, load), expected in routes.items():
        statements = f"{start} simdgroup_store(m, {store}); {wait} simdgroup_load(m, {load});"
        table.add("to(m)", [fragments(a)], fragments(expected), statements=statements)
    statements = f"{start} simdgroup_store(m, t); {wait}"
    table.add("t[2 * (i % 32) + 1]", [fragments(a)], a.ravel()[1::2].copy(), statements=statements)
    diagonal = np.broadcast_to(3 * np.eye(8), a.shape).astype(dtype)
    table.add(f"to(simdgroup_{name}8x8({name}(3)))", [], fragments(diagonal))
    filled = np.full((ROWS, 2), 5, dtype)
    table.add(f"to(make_filled_simdgroup_matrix<{name}, 8, 8>({name}(5)))", [], filled)


def test_simdgroup_matrices(galvan, device, tmp_path):
    table, rng = Table(ROWS, group_size=32, prologue=MATRIX_HELPERS), np.random.default_rng(2)
    for dtype in (single, half, bfloat):
        add_memory(table, dtype, rng)
        for total in dict.fromkeys([dtype, single]):
            add_products(table, dtype, total, rng)
    table.check(galvan, device, tmp_path)
