"""Seeded integer expressions on edge values, against Python's integers.

Each is short and reads its operands afresh, which is where a compiler's peephole rules apply.
GALVAN_INTEGER_KERNELS sets how many kernels run.
"""

import operator
import os
import random

import numpy as np
import pytest

THREADS = 512
EXPRESSIONS = 120
BITS = {"char": 8, "short": 16, "int": 32, "long": 64}
TYPES = [*BITS, *(f"u{name}" for name in BITS)]
EDGES = [
    sign * value
    for value in (0, 1, 2, 7, 300, *(2**n + d for n in (7, 8, 15, 16, 31, 32, 63) for d in (-1, 0)))
    for sign in (1, -1)
]
CHOSEN_KERNELS = int(os.environ.get("GALVAN_INTEGER_KERNELS", "0"))
SEEDS = [
    pytest.param(seed, marks=[] if CHOSEN_KERNELS or seed == 0 else [pytest.mark.full])
    for seed in range(CHOSEN_KERNELS or 6)
]


def width(name):
    return BITS[name.removeprefix("u")]


def bounds(name):
    low = 0 if name[0] == "u" else -(2 ** (width(name) - 1))
    return low, low + 2 ** width(name) - 1


def wrap(values, name):
    low, _ = bounds(name)
    return (values - low) % 2 ** width(name) + low


def towards_zero(a, b):
    return np.where((a < 0) == (b < 0), abs(a) // abs(b), -(abs(a) // abs(b)))


# A form, where U is an unsigned type in which nothing overflows, and its value in the type t.
FORMS = [
    *[("min({a}, {b})", lambda a, b, t: np.minimum(a, b))] * 3,
    *[("max({a}, {b})", lambda a, b, t: np.maximum(a, b))] * 3,
    *[("{U}(0) - {U}({a})", lambda a, b, t: -a)] * 2,
    ("abs({a})", lambda a, b, t: abs(a)),
    ("{U}({a}) + {U}({b})", lambda a, b, t: a + b),
    ("{U}({a}) - {U}({b})", lambda a, b, t: a - b),
    ("{U}({a}) * {U}({b})", lambda a, b, t: a * b),
    ("{a} & {b}", lambda a, b, t: a & b),
    ("{a} ^ ~{b}", lambda a, b, t: a ^ ~b),
    ("{a} >> ({b} & 7)", lambda a, b, t: a >> (b & 7)),
    ("{a} >> 7", lambda a, b, t: a >> 7),
    ("{U}({a}) << 4", lambda a, b, t: a << 4),
    ("{a} / (({b} & 63) + 1)", lambda a, b, t: towards_zero(a, (b & 63) + 1)),
    ("{a} % 10", lambda a, b, t: a - 10 * towards_zero(a, 10)),
    ("{a} < 0 ? 0 : {a} > 127 ? 127 : {a}", lambda a, b, t: np.clip(a, 0, 127)),
    ("{a} > {b} ? {b} : {a}", lambda a, b, t: np.where(a > b, b, a)),
    ("absdiff({a}, {b})", lambda a, b, t: abs(a - b)),
    ("addsat({a}, {b})", lambda a, b, t: np.clip(a + b, *bounds(t))),
    ("subsat({a}, {b})", lambda a, b, t: np.clip(a - b, *bounds(t))),
    ("hadd({a}, {b})", lambda a, b, t: (a + b) >> 1),
    ("mulhi({a}, {b})", lambda a, b, t: a * b >> width(t)),
    *[
        (f"{{a}} {sign} {{b}}", lambda a, b, t, test=test: test(a, b).astype(int).astype(object))
        for sign, test in (("==", operator.eq), ("!=", operator.ne), ("<", operator.lt))
    ],
]


def expression(choose, name, depth, inputs):
    """The text of an expression of the type `name`, and its value in each thread."""
    if depth == 0 and choose.random() < 0.3:
        value = choose.choice([0, 0, 0, 1, -1, 127, 255, -128, 32767, 65535])
        # On cuda, only the assembler folds a conversion.
        text = choose.choice([str(value), f"int({value}.0f)"])
        values = np.full(THREADS, value, object)
    elif depth == 0:
        index = choose.randrange(len(inputs))
        text, values = f"v{index}", inputs[index]
    elif choose.random() < 0.1:
        text, values = expression(choose, choose.choice(TYPES), depth, inputs)
    else:
        operands = [
            expression(choose, name, d, inputs) for d in (depth - 1, choose.randrange(depth))
        ]
        choose.shuffle(operands)
        (a, first), (b, second) = operands
        form, compute = choose.choice(FORMS)
        text = form.format(a=a, b=b, U="ulong" if width(name) == 64 else "uint")
        values = compute(first, second, name)
    return f"{name}({text})", wrap(values, name)


@pytest.mark.parametrize("seed", SEEDS)
def test_integer_expressions(galvan, device, tmp_path, seed):
    choose = random.Random(seed)
    numbers = [
        choose.choice(EDGES) if choose.random() < 0.7 else choose.getrandbits(choose.randint(1, 64))
        for _ in range(3 * THREADS)
    ]
    inputs = wrap(np.array(numbers, object).reshape(3, THREADS), "long")
    texts, expected = zip(
        *(
            expression(
                choose, choose.choice(["int", "short"] * 2 + TYPES), choose.randint(2, 4), inputs
            )
            for _ in range(EXPRESSIONS)
        ),
        strict=True,
    )
    reads = ", ".join(f"v{k} = x[i + {k * THREADS}]" for k in range(3))
    (tmp_path / "k.metal").write_text(
        "#include <metal_stdlib>\nusing namespace metal;\n"
        "kernel void k(device volatile long* x, device long* o,\n"
        "              uint i [[thread_position_in_grid]]) {\n"
        + "".join(
            f"  {{ long {reads}; o[i + {k * THREADS}] = {text}; }}\n"
            for k, text in enumerate(texts)
        )
        + "}\n"
    )
    np.save(tmp_path / "x.npy", inputs.astype(np.int64))
    galvan(
        *("run", "k.metal", "k", "x=x.npy", f"o=zeros:{EXPRESSIONS * THREADS}", "--device", device),
        *("--threads", THREADS, "--save", "o=o.npy"),
        cwd=tmp_path,
    )
    actual = np.load(tmp_path / "o.npy").reshape(EXPRESSIONS, THREADS)
    wanted = wrap(np.array(expected), "long").astype(np.int64)
    wrong = [
        f"{texts[k]} of {inputs[:, i]} is {actual[k, i]}, not {wanted[k, i]}"
        for k, i in dict(np.argwhere(actual != wanted).tolist()).items()
    ]
    assert not wrong, min(wrong, key=len)
