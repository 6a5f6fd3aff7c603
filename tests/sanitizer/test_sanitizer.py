"""The sanitizer, through `galvan run --sanitize`. The kernels' own comments mark their faults."""

import json
import re
import resource
import runpy
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sanitizer runs only on Linux")

FOLDER = Path(__file__).parent
BUGS = FOLDER / "bugs.metal"
KINDS = FOLDER / "kinds.metal"
EXAMPLES = FOLDER.parent.parent / "examples"
WARNINGS = {"const-write", "non-portable", "overflow"}

BAD_READS = {"out-of-bounds-read", "uninitialized"}

ALONE = "alone o=zeros:256 input=zeros:64 one=1 --threads 64 --group-size 64"
TOGETHER = "together o=zeros:256 --threads 128 --group-size 64"


@dataclass
class Outcome:
    status: int
    stderr: str
    results: list

    def kinds(self):
        return {result["ruleId"] for result in self.results}

    def uses(self):
        return {
            place["physicalLocation"]["region"]["startLine"]
            for result in self.results
            for place in result.get("relatedLocations", [])
            if result["ruleId"] in BAD_READS
        }

    def lines(self, kind=None):
        return {
            place["physicalLocation"]["region"]["startLine"]
            for result in self.results
            for place in result["locations"] + result.get("relatedLocations", [])
            if kind in (None, result["ruleId"])
        }


@pytest.fixture
def check(galvan, tmp_path):
    def run(path, arguments):
        sarif = tmp_path / "findings.sarif"
        sarif.unlink(missing_ok=True)
        result = galvan(
            *("run", path, *shlex.split(arguments), "--device", "cpu"),
            *("--sanitize", "--sarif", sarif),
            status=None,
        )
        results = json.loads(sarif.read_text())["runs"][0]["results"] if sarif.exists() else []
        return Outcome(result.returncode, result.stderr, results)

    return run


def marked_lines(path, mark):
    lines = path.read_text().splitlines()
    return {number for number, line in enumerate(lines, 1) if line.endswith(f"// finds: {mark}")}


def assert_clean(outcome):
    assert (outcome.status, outcome.stderr, outcome.results) == (0, "", [])


def assert_finds(outcome, mark, lines):
    kind, _, fate = mark.partition(" ")
    is_error = kind not in WARNINGS and fate != "dropped"
    assert lines
    # Where a bad value is used need not be marked.
    assert outcome.lines(kind) == outcome.lines() == lines | outcome.uses(), outcome.stderr
    assert lines <= outcome.lines()
    assert outcome.status == is_error, outcome.stderr


def arguments_of(case):
    return f"{ALONE if int(case) < 30 else TOGETHER} which={case}"


@pytest.mark.parametrize(
    ("case", "kind"), dict(re.findall(r"// finds: (\d+) (.+)", KINDS.read_text())).items()
)
def test_each_kind_is_found_at_its_line(check, case, kind):
    outcome = check(KINDS, arguments_of(case))
    assert_finds(outcome, kind, marked_lines(KINDS, f"{case} {kind}"))


def cases_in(path):
    """Each kernel, the arguments in the comment before it, and the kinds that its lines name."""
    text = path.read_text()
    for arguments, kernel in re.findall(r"^// run: (.*)\nkernel void (\w+)", text, re.MULTILINE):
        kinds = set(re.findall(rf"// finds: {kernel} (.+)$", text, re.MULTILINE))
        yield pytest.param(path, kernel, arguments, kinds, id=kernel)


@pytest.mark.parametrize(
    ("path", "kernel", "arguments", "kinds"),
    [case for path in sorted((FOLDER / "cases").glob("*.metal")) for case in cases_in(path)],
)
def test_a_case_has_only_the_findings_that_it_marks(check, path, kernel, arguments, kinds):
    outcome = check(path, f"{kernel} {arguments}")
    if not kinds:
        assert_clean(outcome)
    for kind in kinds:
        assert_finds(outcome, kind, marked_lines(path, f"{kernel} {kind}"))


@pytest.mark.parametrize("case", [0, 20, 21, 22, 23, 50, 51, 52, 53, 54])
def test_what_only_looks_like_a_fault_is_clean(check, case):
    assert_clean(check(KINDS, arguments_of(case)))


SHIPPED = {
    "missing_barrier": ("data-race", "x=iota:256 --threads 256 --group-size 256"),
    "slots_overwritten": ("data-race", "x=iota:64 --threads 64 --group-size 64"),
    "block_reused": (
        "data-race",
        "x=iota:64 --threadgroup-memory block=128 --threads 64 --group-size 64",
    ),
    "across_groups": ("data-race", "cache=zeros:64 o=zeros:64 --groups 2 --group-size 32"),
    "early_load": ("out-of-bounds-read dropped", "x=iota:30 o=zeros:30 n=30 --threads 32"),
    "rows_past_end": ("out-of-bounds-write", "o=zeros:7 rows=7 --groups 2 --group-size 32"),
    "wide_load": ("misaligned", "data=iota:72 o=zeros:4 --threads 4"),
    "signed_index": ("overflow", "o=zeros:4 stride=1000000000 --threads 4"),
    "unsigned_index": ("wrap", "o=zeros:4 stride=2000000000 --threads 4"),
    "short_position": ("wrap", "o=zeros:4 first=32766 --threads 4"),
}


@pytest.mark.parametrize("kernel", SHIPPED)
def test_bugs_that_shipped_are_found_and_their_twins_are_clean(check, kernel):
    kind, arguments = SHIPPED[kernel]
    if kind == "wrap":
        arguments += " --sanitize-level wrap:error"
    outcome = check(BUGS, f"{kernel} {arguments} fixed=0")
    assert_finds(outcome, kind, marked_lines(BUGS, kernel))
    assert_clean(check(BUGS, f"{kernel} {arguments} fixed=1"))


@pytest.mark.full
@pytest.mark.parametrize(
    ("kernel", "wrong", "right", "message"),
    [
        ("any_size", "--group-size 1025", "--group-size 1024", "1024"),
        ("own_limit", "--group-size 128", "--group-size 64", "64"),
        ("fill_shuffle", "--profile mac2", "--profile apple8", "simd_shift_and_fill"),
    ],
)
def test_limits_that_shipped_broken_are_refused(check, kernel, wrong, right, message):
    arguments = f"{kernel} o=zeros:2048 --threads {32 if kernel == 'fill_shuffle' else 2048}"
    outcome = check(BUGS, f"{arguments} {wrong}")
    assert outcome.status != 0
    assert message in outcome.stderr
    assert_clean(check(BUGS, f"{arguments} {right}"))


def test_a_missing_binding_is_refused(check):
    outcome = check(BUGS, "early_load x=iota:4 n=4 fixed=1 --threads 4")
    assert outcome.status != 0
    assert "'o'" in outcome.stderr


def test_a_read_of_an_absent_constant_is_out_of_bounds(check, tmp_path):
    path = tmp_path / "absent.metal"
    path.write_text("""
        constant bool has_scale [[function_constant(0)]];
        struct Scale { float bias, factor; };
        kernel void k(device float* o, constant Scale* scale [[function_constant(has_scale)]]) {
          o[0] = scale->factor;
        }""")
    outcome = check(path, "k o=zeros:1 --constant has_scale=false --threads 1")
    assert_finds(outcome, "out-of-bounds-read", {5})
    assert "at offset 4 of 'scale', which has 0 bytes" in outcome.stderr


def test_a_profile_reports_the_dispatchs_needs(check):
    arguments = "early_load x=iota:70 o=zeros:70 n=70 fixed=1 --threads 70 --group-size 64"
    outcome = check(BUGS, f"{arguments} --profile apple3")
    assert (outcome.status, outcome.kinds()) == (1, {"profile"})
    assert "the family apple3 lacks the feature nonuniform_threadgroups" in outcome.stderr
    assert_clean(check(BUGS, f"{arguments} --profile apple4"))


def test_a_report_names_the_place_the_threads_and_the_count(check):
    text = check(KINDS, arguments_of(7)).stderr
    assert "error: out-of-bounds read of 4 bytes at offset 256 of 'input'" in text
    assert "which has 256 bytes" in text
    assert "value = input[l + one];" in text
    assert "in kernel 'alone': read by thread (63,0,0) of threadgroup (0,0,0)\n" in text
    assert "note: its value reaches this write by thread (63,0,0)" in text

    text = check(KINDS, arguments_of(36)).stderr
    assert "error: data race at offset 512 of 'o'" in text
    assert "write by thread (0,0,0) of threadgroup (1,0,0)" in text
    assert "other side is this write by thread (0,0,0) of threadgroup (0,0,0)" in text

    text = check(KINDS, arguments_of(12)).stderr
    assert text.count("uninitialized read") == 1
    assert "64 times" in text

    assert "at index 4 of an array of 4 in 'local'" in check(KINDS, arguments_of(4)).stderr


@pytest.mark.parametrize(
    ("file", "kernel", "message"),
    [
        ("bounds", "through_pointer", "write of 4 bytes at offset 16 of the 16 bytes in 'sums'"),
        ("bounds", "inner_index", "write at index 8 of an array of 8 in 'tile'"),
        ("bounds", "member_array", "read at index 2 of an array of 2 in 'blocks'"),
        ("bounds", "chosen_table", "at offset 8 of 'short_table', which has 8 bytes"),
        ("arithmetic", "least_by_minus_one", "overflow of 'long' in a division"),
        ("arithmetic", "narrowed_argument", "overflow of 'uchar' in an implicit conversion"),
    ],
)
def test_a_report_uses_the_sources_names(check, file, kernel, message):
    path = FOLDER / "cases" / f"{file}.metal"
    (arguments,) = (case.values[2] for case in cases_in(path) if case.id == kernel)
    assert message in check(path, f"{kernel} {arguments}").stderr


def test_a_report_quotes_the_header_that_has_the_fault(check, tmp_path):
    (tmp_path / "put.h").write_bytes(
        b"// \xc3\xa9\r\nvoid put(device int* to) {\r\n\tto[1] = 0;\r\n}"
    )
    path = tmp_path / "k.metal"
    path.write_text('#include "put.h"\nkernel void k(device int* o) { put(o); }')
    text = check(path, "k o=0 --threads 1").stderr
    assert "put.h:3:8: error: out-of-bounds write of 4 bytes at offset 4 of 'o'" in text
    assert "    3 | \tto[1] = 0;\n      | \t      ^\n" in text


@pytest.mark.parametrize(
    ("case", "rules", "levels"),
    [
        (7, ["out-of-bounds-read:warning"], ["warning"]),
        (7, ["warnings:off"], ["error"]),
        (13, ["uninitialized:error"], ["error"]),
        (13, ["warnings:error"], ["error"]),
        (13, ["warnings:off"], []),
        (7, ["warnings:error", "al*/out-of-bounds-read:off"], []),
        (7, ["other/out-of-bounds-read:off"], ["error"]),
        (10, ["alone/data-race:warning"], ["warning"]),
    ],
)
def test_levels_change_by_kind_and_kernel(check, case, rules, levels):
    options = "".join(f" --sanitize-level {rule}" for rule in rules)
    outcome = check(KINDS, arguments_of(case) + options)
    assert [result["level"] for result in outcome.results] == levels
    assert outcome.status == ("error" in levels)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("races:off", "no kind of finding is named 'races'; choose from out-of-bounds-write"),
        ("data-race", "is not [KERNEL/]KIND:LEVEL"),
        ("out-of-bounds-write:off", "always an error"),
    ],
)
def test_a_bad_rule_is_explained(check, rule, message):
    outcome = check(KINDS, f"{arguments_of(0)} --sanitize-level {rule}")
    assert outcome.status != 0
    assert message in outcome.stderr


def test_compiling_warns_of_what_needs_no_run(galvan, tmp_path):
    path, sarif = tmp_path / "k.metal", tmp_path / "k.sarif"
    path.write_text("""float f(int x) { if (x) return 1; }
        template <class T> kernel void k(device T* o) {
          T sum, pair[2] = {};
          sum += pair[2];
          o[0] = sum + f(1);
        }
        template [[host_name("a")]] kernel void k(device float*);
        template [[host_name("b")]] kernel void k(device half*);""")
    text = galvan("compile", path, "--sarif", sarif).stderr
    outcome = Outcome(0, text, json.loads(sarif.read_text())["runs"][0]["results"])
    assert outcome.lines("uninitialized") == {1, 4}
    assert outcome.lines("out-of-bounds-read") == {4}
    assert text.count("k.metal:4:11: warning: variable 'sum' is uninitialized") == 1


def test_a_fault_in_a_normal_run_gets_its_line(galvan, tmp_path):
    path = tmp_path / "k.metal"
    path.write_text("kernel void k(device int* o) {\n  o[1l << 44] = 1;\n}")
    text = galvan("run", path, "k", "o=0", "--threads", 1, "--device", "cpu", status=1).stderr
    assert "try --sanitize" in text
    assert "k.metal:2:15: error: out-of-bounds write" in text


# Sizes at which every barrier and every bounds check of the example is needed.
EXAMPLE_RUNS = {
    "histogram": "histogram bytes=random:1001 bins=zeros:256 n=1001 --threads 500 --group-size 96",
    "reduction": "sum x=iota:1001 total=0 n=1001 --threads 300 --group-size 128",
    "softmax": "softmax x=random:202 y=zeros:202 columns=101 --groups 2 --group-size 96",
    "matmul": "matmul_float a=random:2590 b=random:2450 c=zeros:1295 --groups 2,2 --group-size 128 "
    """'shape={"m": 37, "n": 35, "k": 70}'""",
}

# What to put in place of each barrier, of each guard of an access, and of each loop's bound.
DELETIONS = {
    r"threadgroup_barrier\([^)]*\);": ";",
    r"all\(at < extent\)|lane < simdgroups|at\.[xy] < shape\.[mn]": "true",
    r" < (?=(n|columns|simdgroups); )": " <= ",
}


def mutants():
    for name in EXAMPLE_RUNS:
        text = (EXAMPLES / f"{name}.metal").read_text()
        for pattern, replacement in DELETIONS.items():
            for match in re.finditer(pattern, text):
                mutant = text[: match.start()] + replacement + text[match.end() :]
                line = text.count("\n", 0, match.start()) + 1
                yield pytest.param(name, mutant, id=f"{name}:{line}")


@pytest.mark.full
@pytest.mark.parametrize("name", EXAMPLE_RUNS)
def test_the_examples_are_clean(check, name):
    assert_clean(check(EXAMPLES / f"{name}.metal", EXAMPLE_RUNS[name]))


@pytest.mark.full
@pytest.mark.parametrize(("name", "mutant"), list(mutants()))
def test_each_barrier_and_check_deleted_from_an_example_is_caught(check, tmp_path, name, mutant):
    path = tmp_path / f"{name}.metal"
    path.write_text(mutant)
    outcome = check(path, f"{EXAMPLE_RUNS[name]} --sanitize-level warnings:error")
    assert outcome.results, outcome.stderr
    assert outcome.status == 1


def test_a_race_that_gpus_forgive_is_forgiven_here_but_reported(galvan, check):
    arguments = "pace o=zeros:4 --threads 128 --group-size 128 --expect o=10,10,10,10"
    galvan("run", FOLDER / "pace.metal", *arguments.split(), "--device", "cpu")
    assert "data-race" in check(FOLDER / "pace.metal", arguments).kinds()


@pytest.mark.full
def test_shadow_memory_follows_the_bytes_touched(check, tmp_path):
    path = tmp_path / "touch.metal"
    path.write_text("kernel void k(device uint* o, uint i [[thread_position_in_grid]]) { o[i]++; }")
    mebibyte = 1 << 20

    def bytes_faulted_in(size, touched):
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt
        assert_clean(check(path, f"k o=zeros:{size // 4} --threads {touched // 4}"))
        faults = resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt - before
        return faults * resource.getpagesize()

    bytes_faulted_in(4, 4)  # Compiles.
    small, idle = bytes_faulted_in(4, 4), bytes_faulted_in(64 * mebibyte, 4)
    if not small:
        pytest.skip("this system does not count page faults")
    # The program may fill the buffer and copy it. A shadow of it all would be four times its size.
    assert idle - small < 3 * 64 * mebibyte
    # Each word has a write and a read, of 8 bytes each, and a page can fault once for either use.
    for touched in (4 * mebibyte, 16 * mebibyte):
        assert 0 < bytes_faulted_in(64 * mebibyte, touched) - idle < 12 * touched


LANGUAGE_RUNS = runpy.run_path(str(FOLDER.parent / "language" / "test_language.py"))["RUNS"]

# These files make misaligned accesses on purpose, because ggml relies on them.
LANGUAGE_RULES = dict.fromkeys(
    ["members.metal", "misaligned_vector.metal", "misaligned.metal"],
    "&sanitize_levels=misaligned:warning",
)


@pytest.mark.full
@pytest.mark.parametrize("run", [run for run in LANGUAGE_RUNS if run.values[0].status == 0])
def test_language_tests_have_no_errors(galvan, run):
    if run.path.name == "stray_local_store.metal":
        with pytest.raises((AssertionError, pytest.fail.Exception), match="out-of-bounds"):
            run.check(galvan, "cpu://?sanitize=1")
        return
    run.check(galvan, "cpu://?sanitize=1" + LANGUAGE_RULES.get(run.path.name, ""))
