"""Each bounds check of the built-in kernels, deleted in turn. They have no barriers.

The operations use their embedded source, so these runs lay out the arguments themselves.
"""

import json
import sys
from pathlib import Path

import pytest

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(sys.platform != "linux", reason="the sanitizer runs only on Linux"),
]

OPS = Path(__file__).resolve().parents[2] / "src" / "ops"
UINT32 = 7


def listed(values):
    return ",".join(map(str, values))


def dimension(size=1, from_stride=0, to_stride=0):
    shift = (size - 1).bit_length()
    magic = ((1 << shift) - size << 32) // size + 1
    division = {"size": size, "magic": magic, "shift": shift, "unused": 0}
    return division | {"from_stride": from_stride, "to_stride": to_stride}


def transfer(kernel, source_size, expected, dimensions, indices=(), **members):
    """A run of an indexing kernel from 0, 1, 2... into zeros, with threads to spare."""
    plan = dict.fromkeys(["indexes_target", "row_length", "unused", "from_start", "to_start"], 0)
    plan |= dict.fromkeys(["index_count", "has_index_per_item"], int(bool(indices)))
    plan |= {"from_scalar": UINT32, "to_scalar": UINT32, "rank": len(dimensions), "count": 1}
    for each in dimensions:
        plan["count"] *= each["size"]
    plan["dimensions"] = dimensions + [dict.fromkeys(dimension(), 0)] * (8 - len(dimensions))
    words = [kernel, f"from=iota:{source_size}", f"to=zeros:{len(expected)}", "--threads=64"]
    words += [f"plan={json.dumps(plan | members)}", f"--expect=to={listed(expected)}"]
    if kernel.startswith("convert"):
        return "indexing.metal", words
    array = {"start": 0, "extent": source_size, "stride": 1, "steps": [1] + [0] * 7}
    for n in range(8):
        words.append(f"words{n}={listed(indices) if indices and n == 0 else 'zeros:0'}")
        words.append(f"array{n}={json.dumps(array | {'scalar': UINT32, 'number': n})}")
    return "indexing.metal", [*words, "report=zeros:4"]


def product(kernel, m, n, k, threads):
    """A run of a matrix kernel on 0, 1, 2..., where `b` is column-major."""
    shape = {"m": m, "n": n, "k": k, "unused": 0, "alpha": 1, "beta": 0}
    for name, row, column in (("a", k, 1), ("b", 1, k), ("c", n, 1)):
        shape[name] = {"start": 0, "batch_stride": 0, "row_stride": row, "column_stride": column}
    c = [sum((i * k + x) * (j * k + x) for x in range(k)) for i in range(m) for j in range(n)]
    words = [kernel, f"a=iota:{m * k}", f"b=iota:{k * n}", f"c=zeros:{m * n}"]
    words += [f"product={json.dumps(shape)}", f"--threads={threads}", f"--expect=c={listed(c)}"]
    return "matmul.metal", words


# 16 threads share 35 items. Of the three rows of 70 words, the middle one is not aligned.
EVENS = range(0, 70, 2)
STRIDED = [dimension(16, 2, 1)]
INDEXED = [dimension(16, 0, 1)]
ROWS = [dimension(18, 4, 4), dimension(3, 70, 70)]
RUNS = {
    "copy": transfer("move_4", 69, EVENS, STRIDED, item_count=35),
    "add": transfer("accumulate_4", 69, EVENS, STRIDED, item_count=35),
    "convert": transfer("convert_4_4", 69, EVENS, [dimension(35, 2, 1)], item_count=35),
    "gather": transfer("move_4", 69, EVENS, INDEXED, EVENS, item_count=35),
    "bad_index": transfer("move_4", 68, [*EVENS[:-1], 0], INDEXED, EVENS, item_count=35),
    "rows": transfer("move_4", 210, range(210), ROWS, item_count=18, row_length=70),
    "tiles": product("tiles_float", 5, 9, 3, "3,3"),
    "dots": product("dots_float", 2, 3, 31, "4,3"),
}

READ, WRITE = "out-of-bounds-read", "out-of-bounds-write"

# The run, the check, what takes its place, and the kind that must be found.
NEEDED = [
    ("bad_index", "ulong(index) >= ulong(array.extent)", "false", READ),
    ("copy", "long(place.position[0]) + ahead < long(plan.item_count)", "true", READ),
    ("copy", "plan.index_count <= n", "false", READ),
    ("copy", "if (items.exists[k]) values[k] = *", "values[k] = *", READ),
    ("copy", "if (items.exists[k]) *", "*", WRITE),
    ("gather", "items.exists[k] ? long(k) * step : 0", "long(k) * step", READ),
    ("gather", "items.exists[k] && apply_index", "apply_index", WRITE),
    ("rows", "!items.exists[k] || ", "", READ),
    ("rows", "is_aligned && ", "", "misaligned"),
    ("rows", " && left >= lanes", "", READ),
    ("rows", "min(left, lanes)", "lanes", READ),
    ("add", "if (items.exists[k]) values[k] = from", "values[k] = from", READ),
    ("add", "if (items.exists[k]) add_to", "add_to", WRITE),
    ("tiles", "min(top + i, product.m - 1)", "top + i", READ),
    ("tiles", "min(left + j, product.n - 1)", "left + j", READ),
    ("tiles", "k < product.k", "k <= product.k", READ),
    ("tiles", "top + i >= product.m", "false", WRITE),
    ("tiles", "left + j >= product.n", "false", WRITE),
    ("dots", "at.y >= product.m", "false", READ),
    ("dots", "at.x >= product.n", "false", READ),
    ("dots", "left >= 16", "left >= 15", READ),
    ("dots", "i < left", "i <= left", READ),
]

# Without these, every access stays in bounds: spare threads wrap around and store the same values,
# unused dimensions have no strides, and a tile checks each element again.
ONLY_SAVE_WORK = [
    ("gather", "if (d >= plan.rank) break;"),
    ("copy", "if (id >= plan.count) return;"),
    ("convert", "if (id >= plan.count) return;"),
    ("tiles", "if (top >= product.m || left >= product.n) return;"),
]


@pytest.fixture
def run(galvan, tmp_path):
    """Gives the exit status, which a wrong result also sets, the kinds found and the messages."""

    def run(name, check="", replacement=""):
        file, words = RUNS[name]
        text = (OPS / file).read_text()
        assert check in text
        assert "barrier(" not in text
        (tmp_path / file).write_text(text.replace(check, replacement))
        sarif = tmp_path / "findings.sarif"
        result = galvan(
            *("run", tmp_path / file, *words, "-I", OPS, "-DHAS_FLOAT_ATOMICS=1"),
            *("--device", "cpu", "--sanitize", "--sarif", sarif),
            status=None,
        )
        assert sarif.exists(), result.stderr
        kinds = {found["ruleId"] for found in json.loads(sarif.read_text())["runs"][0]["results"]}
        return result.returncode, kinds, result.stderr

    return run


@pytest.mark.parametrize("name", RUNS)
def test_the_built_ins_are_right_and_clean(run, name):
    assert run(name) == (0, set(), "")


@pytest.mark.parametrize(("name", "check", "replacement", "kind"), NEEDED)
def test_each_check_deleted_from_a_built_in_is_caught(run, name, check, replacement, kind):
    _, kinds, messages = run(name, check, replacement)
    assert kind in kinds, messages


@pytest.mark.parametrize(("name", "check"), ONLY_SAVE_WORK)
def test_deleting_a_check_that_only_saves_work_is_no_fault(run, name, check):
    assert run(name, check) == (0, set(), "")


def test_adding_twice_with_atomics_shows_only_in_the_result(run):
    status, kinds, messages = run("add", "if (id >= plan.count) return;")
    assert (status != 0, kinds) == (True, set())
    assert "expected" in messages
