"""Seeded kernels for what the cpu back end decides by cost or when a kernel runs, against NumPy.

Loops run with their lanes in step or one lane after another. Atomic updates of one address are
combined. Threadgroup memory is permuted where a run of lanes stays near.
"""

import random

import numpy as np
import pytest

SEEDS = [pytest.param(seed, marks=[pytest.mark.full] if seed else []) for seed in range(12)]
GROUPS, ROW, PARTS = 3, 40, 6


class Kernel:
    """Each part leaves a number for each thread in `out`."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.size = self.random.choice([32, 64, 100, 128])
        self.i = np.arange(GROUPS * self.size)
        self.t = self.i % self.size
        self.x = np.random.default_rng(seed).integers(0, 2**32, len(self.i) * ROW, np.uint32)
        self.numbers, self.parts, self.expected = [], [], []

    def number(self, value):
        """Either a literal or one that the compiler cannot see."""
        self.numbers.append(value)
        return self.random.choice([f"{value}u", f"numbers[{len(self.numbers) - 1}]"])

    def add(self, text, values):
        place = f"out[{len(self.parts) * len(self.i)} + i]"
        self.parts.append(f"{{ uint r = 0; {text} {place} = r; }}")
        self.expected.append(values)

    def check(self, run_kernel, folder):
        source = f"""#include <metal_stdlib>
using namespace metal;
kernel void k(device const uint* x, device uint* out, device atomic_uint* totals,
              constant uint* numbers, uint i [[thread_position_in_grid]],
              uint t [[thread_position_in_threadgroup]]) {{
  threadgroup uint tile[512];
  {chr(10).join(self.parts)}
}}"""
        self.x.tofile(folder / "x.bin")
        run_kernel(
            *(source, "--threads", len(self.i), "--group-size", self.size, "x=x.bin"),
            *(f"out=zeros:{PARTS * len(self.i)}", f"totals=zeros:{PARTS}"),
            "numbers=" + ",".join(map(str, [*self.numbers, 0])),
            *("--save", "out=out.npy", "--save", "totals=totals.npy"),
        )
        out = np.load(folder / "out.npy").reshape(PARTS, -1)
        for text, actual, expected in zip(self.parts, out, self.expected, strict=True):
            if expected is not None:
                np.testing.assert_array_equal(actual, expected, text)
        return out, np.load(folder / "totals.npy").ravel()


def add_loop(k):
    turns = k.random.randint(0, ROW)
    bound, counts = k.random.choice(
        [(k.number(turns), np.full(len(k.i), turns)), (f"x[i] % {ROW}", k.x[k.i] % ROW)]
    )
    place, index = k.random.choice(
        [
            (f"i * {k.number(ROW)} + j", lambda j: k.i * ROW + j),
            (f"j * {len(k.i)} + i", lambda j: j * len(k.i) + k.i),
            (f"x[i * {ROW} + j] % 99", lambda j: k.x[k.i * ROW + j] % 99),
        ]
    )
    step, fold = k.random.choice(
        [
            ("r += v;", np.add),
            ("r = max(r, v);", np.maximum),
            ("r = r * 31 ^ v;", lambda r, v: r * 31 ^ v),
            ("if (v & 1) r -= v / (r | 1);", lambda r, v: r - (v & 1) * (v // (r | 1))),
        ]
    )
    r = np.zeros(len(k.i), np.uint32)
    for j in range(ROW):
        r = np.where(j < counts, fold(r, k.x[index(j)]), r)
    k.add(f"for (uint j = 0; j < {bound}; j++) {{ uint v = x[{place}]; {step} }}", r)


def add_exchange(k):
    step, t = k.random.choice([1, 2, 4, 8, 16, 32, 5, 19]), k.t
    k.numbers.append(step)
    s = f"numbers[{len(k.numbers) - 1}]"
    places = [
        (f"t ^ {s}", t ^ step),
        (f"2 * t - (t & ({s} - 1)) % 2", 2 * t - (t & step - 1) % 2),
        (f"t / 18 * 18 + t % 18 + {s} * 16", t + step * 16 if step < 20 else None),
        (f"t * ({s} | 1) % 256", t * (step | 1) % 256),
    ]
    (to, written), (origin, read) = k.random.choices([p for p in places if p[1] is not None], k=2)
    condition, active = k.random.choice(
        [("true", t >= 0), ("t % 3", t % 3 != 0), ("t >= 21", t >= 21), ("t < 10", t < 10)]
    )
    tiles = np.tile(np.arange(512, dtype=np.uint32), (GROUPS, 1))
    tiles[k.i[active] // k.size, written[active]] = k.x[k.i[active]]
    wait = "threadgroup_barrier(mem_flags::mem_threadgroup);"
    k.add(
        f"""{wait} for (uint j = t; j < 512; j += {k.size}) tile[j] = j;
        {wait} if ({condition}) tile[{to}] = x[i];
        {wait} r = tile[{origin}]; if ({condition}) r += tile[({to}) ^ 1];""",
        tiles[k.i // k.size, read] + active * tiles[k.i // k.size, written ^ 1],
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("add", [add_loop, add_exchange])
def test_each_thread_gets_its_own_result(run_kernel, tmp_path, add, seed):
    k = Kernel(seed)
    for _ in range(PARTS):
        add(k)
    k.check(run_kernel, tmp_path)


@pytest.mark.parametrize("seed", SEEDS)
def test_atomic_updates_take_turns(run_kernel, tmp_path, seed):
    k = Kernel(seed)
    folds = {"or": np.bitwise_or, "xor": np.bitwise_xor, "max": np.maximum, "add": np.add}
    names = ["add", *k.random.choices(list(folds), k=PARTS - 1)]
    active = k.x[k.i] % k.random.choice([2, 7]) != 0
    k.x[k.i] = np.where(active, k.x[k.i] >> 12 | 1, 0)
    for part, name in enumerate(names):
        update = f"atomic_fetch_{name}_explicit(totals + {part}, x[i], memory_order_relaxed)"
        k.add(f"if (x[i]) {'' if part else 'r = '}{update};", None)
    out, totals = k.check(run_kernel, tmp_path)
    operands = k.x[k.i[active]]
    assert totals.tolist() == [folds[name].reduce(operands) for name in names]
    order = out[0][active].argsort()
    np.testing.assert_array_equal(out[0][active][order], operands[order].cumsum() - operands[order])
