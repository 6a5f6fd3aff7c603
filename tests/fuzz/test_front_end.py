"""Seeded changes to the language tests' sources, which the compiler must accept or refuse.

It may not crash, hang or use its own words. GALVAN_MUTANTS sets how many sources are tried.
"""

import os
import random
import re
from pathlib import Path

import pytest

LANGUAGE = Path(__file__).parent.parent / "language"
SOURCES = [path for path in sorted(LANGUAGE.rglob("*.metal")) if path.stat().st_size < 3000]
TOKEN = re.compile(r"\s+|\w+|\[\[|\]\]|::|->|.")
KINDS = [
    "device constant threadgroup thread const volatile static constexpr kernel inline",
    "void bool char ushort int uint long half bfloat float auto float3 half4 uint2 bool2 "
    "packed_float3 float2x2 atomic_uint simdgroup_float8x8 simd_vote",
    "+ - * / % & | ^ << >> < > == && || , = += . ->",
    "0 1 31 32 -1 0x80000000 4294967296 0.5f 1.0h nullptr true this",
    "buffer threadgroup id function_constant host_name thread_position_in_grid "
    "thread_index_in_simdgroup max_total_threads_per_threadgroup",
    "if while switch break continue return sizeof decltype struct union enum template",
]
OWN_WORDS = re.compile(
    r"crashed|internal error|\b_Z\d|__galvan|address_space|\b__(global|local|private|constant)\b"
    r"|ext_vector_type|_Float16|__bf16|OpenCL"
)
CHOSEN = int(os.environ.get("GALVAN_MUTANTS", "0"))
SEEDS = [
    pytest.param(seed, marks=[] if CHOSEN or seed < 40 else [pytest.mark.full])
    for seed in range(CHOSEN or 400)
]


def mutate(choose, text):
    """Most changes put a word in the place of another of its kind, and so get past the parser."""
    tokens = TOKEN.findall(re.sub(r"//.*", "", text))
    places = [i for i, token in enumerate(tokens) if not token.isspace()]
    for _ in range(choose.randint(1, 3)):
        words = choose.choice(KINDS).split()
        alike = [i for i in places if tokens[i] in words]
        here, there = choose.choice(places), choose.choice(places)
        if alike and choose.random() < 0.75:
            tokens[choose.choice(alike)] = choose.choice(words)
        else:
            copied = "".join(tokens[there : there + choose.randint(1, 12)])
            tokens[here] = choose.choice(["", copied, f"{choose.choice(words)} {tokens[here]}"])
    return "".join(tokens)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_changed_source_compiles_or_is_refused(galvan, tmp_path, seed):
    choose = random.Random(seed)
    original = choose.choice(SOURCES)
    path = tmp_path / "k.metal"
    path.write_text(mutate(choose, original.read_text()))
    result = galvan(
        *("compile", path, "-I", original.parent, "--target", choose.choice(["cpu", "cuda"])),
        status=None,
        env={"GALVAN_CACHE_DIR": tmp_path / "cache"},
        timeout=60,
    )
    assert result.returncode in (0, 1), result.stderr
    assert result.returncode == 0 or "error" in result.stderr
    assert not OWN_WORDS.search(result.stderr), result.stderr
