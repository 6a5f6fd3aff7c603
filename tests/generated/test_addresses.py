"""Seeded kernels whose addresses follow the thread's position in many ways, against NumPy.

The CPU back end guesses which lanes' addresses lie side by side. Each guess must be checked, so the
expressions here wrap round, cross rows and straddle multiples. GALVAN_ADDRESS_KERNELS sets how many
kernels run.
"""

import os
import random

import numpy as np
import pytest

LENGTH = 4096  # Elements of each buffer.
ACCESSES = 10
INTEGERS = {"uint": "u4", "int": "i4", "ushort": "u2", "short": "i2", "uchar": "u1", "long": "i8"}
ELEMENTS = [("uchar", 1), ("ushort", 1), ("uint", 1), ("uint", 1), ("long", 1), ("uchar", 2)]
ELEMENTS += [("uchar", 4), ("ushort", 2), ("packed_ushort", 3), ("uint", 2), ("packed_uint", 3)]
ELEMENTS += [("uint", 4)]
GRIDS = [((96, 1), (64, 1)), ((150, 1), (100, 1)), ((32, 6), (16, 4)), ((20, 9), (8, 8))]
GRIDS += [((70, 3), (32, 2)), ((40, 1), (1, 1))]
CHOSEN_KERNELS = int(os.environ.get("GALVAN_ADDRESS_KERNELS", "0"))
SEEDS = [
    pytest.param(seed, marks=[] if CHOSEN_KERNELS or seed < 2 else [pytest.mark.full])
    for seed in range(CHOSEN_KERNELS or 40)
]


def wrap(values, name):
    return np.asarray(values).astype(INTEGERS[name]).astype(np.int64)


def quotient(a, b):
    return np.sign(a) * (abs(a) // b)


OPERATORS = {
    "+": (np.add, [1, 3, 16, 100, 240]),
    "-": (np.subtract, [1, 5, 32]),
    "*": (np.multiply, [2, 3, 4, 9]),
    "/": (quotient, [2, 3, 4, 16, 32, 48]),
    "%": (lambda a, b: a - quotient(a, b) * b, [4, 7, 16, 32, 80]),
    ">>": (np.right_shift, [1, 2, 4, 5]),
    "<<": (np.left_shift, [1, 2]),
    "&": (np.bitwise_and, [3, 15, 28, 31, 252, 255]),
    "|": (np.bitwise_or, [1, 64]),
    "^": (np.bitwise_xor, [1, 6, 33]),
    "min": (np.minimum, [20, 63]),
    "max": (np.maximum, [0, 17]),
}


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.threads, self.group = self.random.choice(GRIDS)
        y, x = np.indices(self.threads[::-1]).reshape(2, -1)
        self.inputs = {"p.x": x, "p.y": y}
        if self.random.random() < 0.7:
            width = np.minimum(self.group[0], self.threads[0] - x + x % self.group[0])
            index = y % self.group[1] * width + x % self.group[0]
            self.inputs |= {"t": index, "lane": index % 32, "in_group.x": x % self.group[0]}
        self.numbers = []
        self.data = np.random.default_rng(seed).integers(0, 256, LENGTH * 16, np.uint8)
        self.written = np.zeros((ACCESSES, LENGTH * 16), np.uint8)
        self.sums = np.zeros(len(x), np.int64)
        self.body = "\n  ".join(self.access(number) for number in range(ACCESSES))

    def expression(self, name, depth):
        """Text and values. Every step is converted to the type `name`."""
        if depth == 0:
            text = self.random.choice(list(self.inputs))
            return f"{name}({text})", wrap(self.inputs[text], name)
        inner = name if self.random.random() < 0.8 else self.random.choice(list(INTEGERS))
        text, values = self.expression(inner, depth - 1)
        text, values = f"{name}({text})", wrap(values, name)
        if self.random.random() < 0.25:
            sign = self.random.choice("+-")
            other_text, other = self.expression(name, self.random.randrange(depth))
        else:
            sign = self.random.choice(list(OPERATORS))
            other = self.random.choice(OPERATORS[sign][1])
            other_text = f"{name}({other})"
            if self.random.random() < 0.3:
                other_text = f"{name}(numbers[{len(self.numbers)}])"
                self.numbers.append(other)
        text = f"{sign}({text}, {other_text})" if sign.isalpha() else f"{text} {sign} {other_text}"
        return f"{name}({text})", wrap(OPERATORS[sign][0](values, other), name)

    def access(self, number):
        name = self.random.choice(list(INTEGERS))
        text, index = self.expression(name, self.random.randint(0, 3))
        scalar, width = self.random.choice(ELEMENTS)
        element = scalar + (str(width) if width > 1 else "")
        dtype = INTEGERS[scalar.removeprefix("packed_")]
        condition, active = f"ulong(i) < {LENGTH}", (index >= 0) & (index < LENGTH)
        if self.random.random() < 0.3:
            condition, active = condition + " && p.x % 5", active & (self.inputs["p.x"] % 5 != 0)

        def elements(buffer):
            return buffer.view(dtype)[: LENGTH * width].reshape(LENGTH, width)

        values = elements(self.data)[index[active]]
        self.sums[active] = self.sums[active] * 3 + values.astype(np.int64) @ (1 + np.arange(width))
        elements(self.written[number])[index[active]] = values
        parts = [f"{1 + k} * long(v{f'[{k}]' if width > 1 else ''})" for k in range(width)]
        return f"""if ({name} i = {text}; {condition}) {{
    {element} v = ((device const {element}*)data)[i];
    sum = sum * 3 + {" + ".join(parts)};
    ((device {element}*)(written + {number * LENGTH * 16}))[i] = v;
  }}"""

    def source(self):
        inputs = """, uint t [[thread_index_in_threadgroup]],
              uint lane [[thread_index_in_simdgroup]],
              uint2 in_group [[thread_position_in_threadgroup]]"""
        return f"""#include <metal_stdlib>
using namespace metal;
kernel void k(device const uchar* data, device uchar* written, device long* sums,
              constant int* numbers, uint2 p [[thread_position_in_grid]]{inputs}) {{
  long sum = 0;
  {self.body}
  sums[p.y * {self.threads[0]} + p.x] = sum;
}}
"""


@pytest.mark.parametrize("seed", SEEDS)
def test_each_lane_reaches_its_own_address(run_kernel, tmp_path, seed):
    program = Program(seed)
    program.data.tofile(tmp_path / "data.bin")
    run_kernel(
        program.source(),
        *("--threads", "{},{}".format(*program.threads)),
        *("--group-size", "{},{}".format(*program.group)),
        *("data=data.bin", f"written=zeros:{program.written.size}"),
        *(
            f"sums=zeros:{program.sums.size}",
            f"numbers={','.join(map(str, [*program.numbers, 0]))}",
        ),
        *("--save", "written=written.npy", "--save", "sums=sums.npy"),
    )
    np.testing.assert_array_equal(np.load(tmp_path / "sums.npy").ravel(), program.sums)
    np.testing.assert_array_equal(
        np.load(tmp_path / "written.npy").ravel(), program.written.ravel()
    )
