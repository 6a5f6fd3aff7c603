"""Seeded kernels of interleaved loads and stores that alias, against a model that keeps order.

A driver may join and reorder neighbouring accesses. Each thread has memory of its own, so the
result must not change. GALVAN_ACCESS_KERNELS sets how many kernels run.
"""

import os
import random

import numpy as np
import pytest

THREADS = 64
REGION = 256  # Bytes of device memory for each thread.
ROWS = 32  # Elements of threadgroup memory for each thread.
RUNS = 24
SCALARS = {"uchar": "u1", "char": "i1", "ushort": "u2", "short": "i2", "uint": "u4", "long": "i8"}
CHOSEN_KERNELS = int(os.environ.get("GALVAN_ACCESS_KERNELS", "0"))
SEEDS = [
    pytest.param(seed, marks=[] if CHOSEN_KERNELS or seed == 0 else [pytest.mark.full])
    for seed in range(CHOSEN_KERNELS or 6)
]


class Program:
    """The kernel's text, and the state of each thread after it."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        numbers = np.random.default_rng(seed)
        self.memory = numbers.integers(0, 256, (THREADS, REGION), np.uint8)
        self.starts = numbers.integers(0, 4, (THREADS, RUNS), np.uint32)
        self.first_memory = self.memory.copy()
        self.shared_type = self.random.choice(["ushort", "uint"])
        self.shared = np.zeros((THREADS, ROWS), SCALARS[self.shared_type])
        self.back = self.random.choice([0, 3, 4])
        self.hash = np.arange(THREADS, dtype=np.uint32)
        self.lines = []
        for first in range(0, RUNS, 2):
            self.interleave([self.choose_run(first), self.choose_run(first + 1)])

    def choose_run(self, number):
        return self.column_run() if self.random.random() < 0.25 else self.device_run(number)

    def interleave(self, runs):
        switches = self.random.choice([0, 0.1, 0.5])
        while runs:
            if next(runs[0], None) is None:
                runs.pop(0)
            elif self.random.random() < switches:
                runs.reverse()

    def fold(self, text, values):
        if values.itemsize <= 2 and self.random.random() < 0.5:
            text = f"int(float({text}) * 0.5f)"
            values = np.trunc(values * 0.5).astype(np.int64)
        self.lines.append(f"h = h * 31 + uint(long({text})) + uint(long({text}) >> 32);")
        wide = values.astype(np.int64)
        self.hash = self.hash * 31 + wide.astype(np.uint32) + (wide >> 32).astype(np.uint32)

    def device_run(self, number):
        scalar, width = self.random.choice(list(SCALARS)), self.random.choice([1, 1, 1, 2, 4])
        name = scalar + (str(width) if width > 1 else "")
        view = self.memory.view(SCALARS[scalar]).reshape(THREADS, -1, width)
        order = list(range(self.random.randint(2, min(18, view.shape[1] - 4))))
        if self.random.random() < 0.3:
            self.random.shuffle(order)
        stores = self.random.choice([0, 0, 0.1, 1])
        self.lines.append(f"device {name}* p{number} = (device {name}*)own + starts[{number}];")
        for index in order:
            place = (np.arange(THREADS), self.starts[:, number] + index)
            if self.random.random() < stores:
                self.lines.append(f"p{number}[{index}] = {name}({scalar}(h + {index}));")
                view[place] = (self.hash + index).astype(view.dtype)[:, None]
            else:
                for part in range(width):
                    text = f"p{number}[{index}]" + (f"[{part}]" if width > 1 else "")
                    self.fold(text, view[place][:, part])
            yield True

    def column_run(self):
        count, turn = self.random.randint(4, 20), self.random.randint(4, 20)
        for index in range(count):
            row = index - self.back * (index >= turn)
            text = f"column[8 * ({index} - back * {int(index >= turn)})]"
            self.lines.append(f"{text} = {self.shared_type}(h + {index});")
            self.shared[:, row] = (self.hash + index).astype(self.shared.dtype)
            yield True
        for row in range(count):
            self.fold(f"column[8 * ({row} + back - known_back)]", self.shared[:, row])
            yield True

    def source(self):
        body = "\n  ".join(self.lines)
        return f"""
kernel void k(device uchar* memory, device const uint* all_starts, device uint* hashes,
              constant int& back, uint i [[thread_index_in_threadgroup]]) {{
  constexpr int known_back = {self.back};
  threadgroup {self.shared_type} tiles[{THREADS * (ROWS + 8)}];
  threadgroup {self.shared_type}* column = tiles + i / 8 * {8 * (ROWS + 8)} + i % 8;
  for (int row = 0; row < {ROWS}; row++) column[8 * row] = 0;
  device uchar* own = memory + i * {REGION};
  device const uint* starts = all_starts + i * {RUNS};
  uint h = i;
  {body}
  hashes[i] = h;
}}
"""


@pytest.mark.parametrize("seed", SEEDS)
def test_accesses_keep_their_order(run_kernel, tmp_path, seed):
    program = Program(seed)
    program.first_memory.tofile(tmp_path / "memory.bin")
    program.starts.tofile(tmp_path / "starts.bin")
    run_kernel(
        *(program.source(), "--threads", THREADS, "--group-size", THREADS),
        *("memory=memory.bin", "all_starts=starts.bin", f"hashes=zeros:{THREADS}"),
        *(f"back={program.back}", "--save", "memory=memory.npy", "--save", "hashes=hashes.npy"),
    )
    np.testing.assert_array_equal(np.load(tmp_path / "hashes.npy").ravel(), program.hash)
    np.testing.assert_array_equal(np.load(tmp_path / "memory.npy").ravel(), program.memory.ravel())
