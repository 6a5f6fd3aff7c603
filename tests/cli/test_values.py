"""How values are read, printed, saved and compared."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest

KERNELS = Path(__file__).parent / "values.metal"
NAMES = ["f", "h", "bf", "c", "uc", "i", "l", "ul", "b", "v", "m", "s", "raw", "body"]
MIXED = {
    "flag": 200,
    "big": -(3 << 40),
    "weights": [1, 0.5],
    "inner": {"tag": -7, "position": [1, 2, 3]},
}
MIXED_SCALARS = f"200 {-(3 << 40)} 1 0.5 -7 1 2 3"
MIXED_BYTES = struct.pack("<B7xq2e12xh14x3f4x", 200, -(3 << 40), 1, 0.5, -7, 1, 2, 3)


@pytest.fixture
def keep(galvan, tmp_path):
    """Runs `keep` with the given values, and zeros for its other parameters."""

    def run(*options, status=0, **values):
        words = []
        for name in NAMES:
            value = values.get(name, "zeros:1")
            if isinstance(value, np.ndarray):
                np.save(tmp_path / f"{name}.npy", value)
                value = f"{name}.npy"
            words.append(f"{name}={value}")
        words += ["--threads", 1, "--device", "cpu", *options]
        return galvan("run", KERNELS, "keep", *words, status=status, cwd=tmp_path)

    return run


@pytest.fixture
def echo(keep):
    """What --print shows for one value."""

    def run(**value):
        (name,) = value
        return keep("--print", name, **value).stdout.removesuffix("\n")

    return run


@pytest.mark.parametrize(
    ("name", "given", "printed"),
    [
        ("f", "1, 2.5 ,-inf,0xff,nan,-0.0,0.1,1e-45", "1 2.5 -inf 255 nan -0 0.1 1.4013e-45"),
        ("f", " 1 2.5  -inf\n4\n", "1 2.5 -inf 4"),
        ("f", "16777217,3e9,3.4028235e38", "16777216 3000000000 3.4028235e+38"),
        ("f", "1.0000000596046447754", "1.0000001"),  # Through a double it would round to 1.
        ("h", "0.1,65504,2049", "0.099975586 65504 2048"),
        ("bf", "1.00390625,1.01171875,inf", "1 1.015625 inf"),
        ("c", "-128,127,0xff,010", "-128 127 -1 10"),
        ("i", "1e3,2.0,+4,-0x10", "1000 2 4 -16"),
        ("l", f"{-(2**63)},{2**63 - 1},{2**53 + 1}", f"{-(2**63)} {2**63 - 1} {2**53 + 1}"),
        ("ul", f"{2**64 - 1},0xfffffffffffffffe", f"{2**64 - 1} {2**64 - 2}"),
        ("b", "true,0,False,1", "1 0 0 1"),
        ("f", "zeros:0", ""),
        ("v", "iota:2", "0 1 2 3 4 5"),
        ("m", "iota:1", "0 1 2 3 4 5"),
        ("v", "[1, 2, 3]", "1 2 3"),
        ("v", "[[1, 2, 3], [4, 5, 6]]", "1 2 3 4 5 6"),
        ("f", '[1, NaN, "-inf", -Infinity]', "1 nan -inf -inf"),
        ("f", f"[-0, {10**30}, 1.0000000596046447754, true]", "-0 1e+30 1.0000001 1"),
        ("ul", f"[{2**64 - 1}]", str(2**64 - 1)),
        ("m", "[[1, 2, 3], [4, 5, 6]]", "1 2 3 4 5 6"),
        ("s", MIXED_SCALARS.replace(" ", ","), MIXED_SCALARS),
        ("s", json.dumps([MIXED, MIXED], indent=1), f"{MIXED_SCALARS} {MIXED_SCALARS}"),
        ("raw", "zeros:3", "0 0 0"),
    ],
)
def test_text(echo, name, given, printed):
    assert echo(**{name: given}) == printed


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("uc", "256", "256 does not fit in type 'uchar'"),
        ("uc", "-1", "-1 does not fit"),
        ("c", "128", "128 does not fit"),
        ("b", "2", "2 does not fit"),
        ("l", str(2**63), "does not fit"),
        ("ul", str(2**64), "does not fit"),
        ("l", "9007199254740993.0", "may have been rounded"),
        ("i", "1.5", "1.5 is not an integer"),
        ("i", "nan", "nan is not an integer"),
        ("f", "1e39", "1e39 does not fit"),
        ("h", "70000", "70000 does not fit in type 'half'"),
        ("f", "1,,2", "a number is missing"),
        ("f", "1,2x", "'2x' is not a number"),
        ("f", "1 2,3", "'1 2' is not a number"),
        ("f", "ones:4", "'ones:4' is not a value"),
        ("f", "zeros:-1", "needs a number of elements"),
        ("f", f"zeros:{2**62}", "no memory"),
        ("f", "absent.npy", "cannot read 'absent.npy'"),
        ("v", "1,2,3,4", "the list has 4 scalars, but each 'float3' has 3"),
        ("v", "[1, 2]", "a list of 3 for 'float3'"),
        ("f", "[[1]]", "expected a number"),
        ("f", "[1] 2", "end of file expected"),
        ("s", '{"flag": 1}', "member 'big' of 'Mixed' has no value"),
        ("s", '{"flga": 1}', "no member 'flga'; it has flag, big, weights, inner"),
        ("s", '{"flag": 1, "flag": 2}', "duplicate object key"),
        ("s", '{"inner": {"tag": 1e9}}', "in member 'tag'"),
        ("s", "{'flag': 1}", "no member ''flag''"),
        ("f", "[1, null]", "'null' is not a number\n  in item 1 of the list"),
        ("ul", f"[{2**64}]", "does not fit"),
        ("f", "[" * 5000, "maximum parsing depth"),
        ("s", '{"flag": 1', "near end of file"),
    ],
)
def test_bad_text(keep, name, given, message):
    result = keep(status=1, **{name: given})
    assert message in result.stderr
    assert f"'{name}'" in result.stderr


def test_printed_floats_read_back_exactly(echo):
    bits = np.random.default_rng(1).integers(0, 2**32, 5000, np.uint32)
    floats = bits.view(np.float32)[np.isfinite(bits.view(np.float32))]
    assert np.array(echo(f=floats).split(), np.float32).tobytes() == floats.tobytes()


def test_generators(keep, echo, tmp_path):
    assert echo(uc="iota:258").split()[-3:] == ["255", "0", "1"]
    keep("--save", "f=f.npy", "--save", "h=h.npy", f="random:9999", h="random:9999")
    f, h = np.load(tmp_path / "f.npy"), np.load(tmp_path / "h.npy")
    for values in (f, h):
        assert 0 <= values.min() < 0.01
        assert 0.99 < values.max() < 1
    assert abs(np.corrcoef(f, h)[0, 1]) < 0.05
    keep("--expect", "f=f.npy", f="random:9999")


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("byte_order", "<>")
def test_npy_forms(keep, tmp_path, version, order, byte_order):
    expected = np.arange(24).reshape(2, 3, 4) * 5 - 7
    types = {"f": "f4", "h": "f2", "c": "i1", "l": "i8"}
    for name, code in types.items():
        with open(tmp_path / f"{name}.npy", "wb") as file:
            np.lib.format.write_array(file, expected.astype(byte_order + code, order), version)
    saves = [f"--save={name}={name}-out.npy" for name in types]
    keep(*saves, **{name: f"{name}.npy" for name in types})
    for name, code in types.items():
        saved = np.load(tmp_path / f"{name}-out.npy")
        np.testing.assert_array_equal(saved, expected.astype(code), strict=True)


@pytest.mark.parametrize("array", [np.array(2.5, np.float32), np.zeros((0, 3), np.float32)])
def test_npy_edge_shapes(keep, tmp_path, array):
    keep("--save", "f=out.npy", f=array)
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), array, strict=True)


def npy_with_header(header, data=b""):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() + data


def test_npy_of_other_writers(echo, tmp_path):
    header = '{"shape":(2L,),"fortran_order":False,"descr":"f4"}'
    (tmp_path / "A.NPY").write_bytes(npy_with_header(header, struct.pack("<2f", 1, 2)))
    assert echo(f="A.NPY") == "1 2"


HEADER = "{'descr': '<f4', 'fortran_order': False, 'shape': (3,)}"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a file that numpy.save wrote"),
        (b"\x93NUMPY\x09\x00\0\0", "unknown .npy version 9"),
        (npy_with_header(HEADER)[:20], "ends inside its header"),
        (npy_with_header(HEADER, bytes(9)), "ends after 2 of its 3 items"),
        (npy_with_header(HEADER.replace("3,", f"{2**40}, {2**40}")), "malformed shape"),
        (npy_with_header(HEADER.replace("3,", "-3,")), "malformed shape"),
        (npy_with_header(HEADER.replace("<f4", "|O")), "instead of numbers"),
        (npy_with_header("{'descr': " + "[('a', " * 500), "malformed type"),
        (npy_with_header("{'descr': '<f4'}"), "malformed dictionary"),
    ],
    ids=range(9),
)
def test_bad_npy(keep, tmp_path, content, message):
    (tmp_path / "bad.npy").write_bytes(content)
    result = keep(f="bad.npy", status=1)
    assert message in result.stderr
    assert "bad.npy" in result.stderr


@pytest.mark.parametrize(
    ("name", "array", "message"),
    [
        ("f", np.zeros(2), "'f' is 'device float*' but f.npy holds float64; save it as float32"),
        ("i", np.zeros(2, np.uint32), "holds uint32; save it as int32"),
        ("f", np.zeros(8, np.uint8), "holds uint8"),
        ("f", np.zeros(2, np.complex64), "holds complex64"),
        ("uc", np.zeros(2, np.float32), "pass its bytes in a .bin file"),
        ("c", np.zeros(2), "save it as float32"),
        ("s", np.zeros(16, np.float32), "the struct's fields"),
        ("s", np.zeros(1, "i4,f4"), "other fields"),
        ("bf", np.array([0.1], np.float32), "which is no bfloat"),
        ("v", np.zeros(12, np.float32), "must have 3 items for each 'float3', or 4"),
    ],
)
def test_wrong_arrays(keep, name, array, message):
    assert message in keep(status=1, **{name: array}).stderr


def test_vectors_with_padding(keep, echo, tmp_path):
    rows = np.arange(8, dtype=np.float32).reshape(2, 4)
    assert echo(v=rows) == echo(v=rows[:, :3]) == "0 1 2 4 5 6"
    keep("--save", "v=v.bin", "--save", "v=v.npy", v="1,2,3,4,5,6")
    assert np.fromfile(tmp_path / "v.bin", np.float32).tolist() == [1, 2, 3, 0, 4, 5, 6, 0]
    assert np.load(tmp_path / "v.npy").tolist() == [[1, 2, 3], [4, 5, 6]]


def test_bfloat_arrays(keep, echo, tmp_path):
    floats = np.array([1.015625, -3, np.inf], np.float32)
    bits = (floats.view(np.uint32) >> 16).astype(np.uint16)
    for array in (floats, bits, bits.view("V2")):
        assert echo(bf=array) == "1.015625 -3 inf"
    keep("--save", "bf=out.npy", bf=bits)
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), floats, strict=True)


def test_structs_in_files(keep, echo, tmp_path):
    keep("--save", "s=s.bin", "--save", "s=bytes.npy", s=json.dumps(MIXED))
    assert (tmp_path / "s.bin").read_bytes() == MIXED_BYTES
    assert np.load(tmp_path / "bytes.npy").tobytes() == MIXED_BYTES
    (tmp_path / "s.json").write_text(json.dumps(MIXED, indent=2), "utf-8-sig", newline="\r\n")
    assert echo(s="s.bin") == echo(s="bytes.npy") == echo(s="s.json") == MIXED_SCALARS
    fields = [("a", "u1"), ("b", ">i8"), ("c", "f2", 2), ("d", [("e", "i2"), ("f", ">f4", 3)])]
    for align in (False, True):
        records = np.array(
            [(200, -(3 << 40), (1, 0.5), (-7, (1, 2, 3)))] * 2, np.dtype(fields, align=align)
        )
        assert echo(s=records) == f"{MIXED_SCALARS} {MIXED_SCALARS}"


def test_short_bin(keep, tmp_path):
    (tmp_path / "x.bin").write_bytes(bytes(7))
    assert "x.bin holds 7 bytes, but each 'float' takes 4" in keep(f="x.bin", status=1).stderr


@pytest.mark.parametrize("name", ["raw", "c"])
def test_void_and_char_take_the_arrays_type(keep, echo, name):
    value = {name: np.array([1.5, 2], np.float32)}
    assert echo(**value) == "1.5 2"
    keep("--expect", f"{name}=1.5,2", **value)


@pytest.mark.parametrize("length", [3, 100_000])
def test_constant_arguments_of_any_size(galvan, device, length):
    values = [f"s={json.dumps(MIXED)}", f"1=iota:{length}", f"at={length - 1}", "o=zeros:6"]
    result = galvan(
        "run", KERNELS, "spread", *values, "--threads=1", "--print=3", "--device", device
    )
    assert result.stdout == f"200 -3 0.5 -7 3 {length - 1}\n"


def test_pointers_to_other_arguments(galvan, device):
    values = ['links={"from": "&a", "to": "&b"}', "a=4,5", "b=0"]
    result = galvan(
        "run", KERNELS, "follow", *values, "--threads=1", "--print=b", "--device", device
    )
    assert result.stdout == "5\n"


@pytest.mark.parametrize(
    ("name", "actual", "expected", "tolerance", "matches"),
    [
        ("f", "nan,inf,-inf,-0", "nan,inf,-inf,0", 0, True),
        ("f", "nan", "1", 1e30, False),
        ("f", "1", "nan", 1e30, False),
        ("f", "inf", "-inf", 1e30, False),
        ("f", "3e38", "inf", 1e30, False),
        ("f", "1.0000001", "1", 0, False),
        ("f", "1000.5,0.0005", "1000,0", 1e-3, True),
        ("f", "1002", "1000", 1e-3, False),
        ("f", "0.002", "0", 1e-3, False),
        ("l", str(2**62), str(2**62 + 1), 1e-3, False),
        ("l", str(-(2**63)), str(2**63 - 1), 1, False),
        ("i", "-1", "1", 2, True),
        ("f", "1,2,3", "1,2", 0, False),
    ],
)
def test_expect(keep, name, actual, expected, tolerance, matches):
    options = ["--expect", f"{name}={expected}", "--tolerance", tolerance]
    result = keep(*options, status=0 if matches else 1, **{name: actual})
    assert matches or "--expect" in result.stderr
    assert result.stdout == ""


def test_expect_names_the_difference_and_still_saves(keep, tmp_path):
    expected = "s=" + ",".join(["0"] * 15 + ["2.5"])
    result = keep(
        "--expect", expected, "--expect", "i=1", "--save", "s=s.bin", s="zeros:2", status=1
    )
    assert "in 1 of 16 scalars\n  s[1].inner.position[2] is 0, expected 2.5\n" in result.stderr
    assert "i[0] is 0, expected 1" in result.stderr
    assert (tmp_path / "s.bin").read_bytes() == bytes(128)


def test_save_reports_failure_and_follows_links(keep, tmp_path):
    assert "cannot write 'absent/f.npy'" in keep("--save", "f=absent/f.npy", status=1).stderr
    (tmp_path / "link.npy").symlink_to("real.npy")
    keep("--save", "f=link.npy", f="7")
    assert np.load(tmp_path / "real.npy").tolist() == [7]


def test_decimal_commas_are_not_taken_for_separators(keep):
    assert "'5 2' is not a number" in keep(f="1,5 2,5", status=1).stderr


def test_rows_without_padding_are_not_taken_for_one_with(echo):
    """A Body has 4 floats in the room of 8."""
    assert echo(body=np.arange(8, dtype=np.float32).reshape(2, 4)) == "0 1 2 3 4 5 6 7"
    assert echo(body=np.arange(8, dtype=np.float32).reshape(1, 8)) == "0 1 2 4"


@pytest.mark.parametrize("name", ["c", "raw"])
def test_json_expects_the_scalars_of_an_untyped_array(keep, name):
    given = {name: np.array([-1, 300], np.int32)}
    keep("--expect", f"{name}=[-1, 300]", **given)
    assert "expected 255" in keep("--expect", f"{name}=[255, 300]", **given, status=1).stderr


def test_a_json_error_gives_its_line(keep):
    assert "in line 3 of the JSON" in keep(f="[1,\n2,\n]", status=1).stderr


@pytest.mark.parametrize("value", ["2,5", "[2, 5]", "iota:2", "two.npy", "double.bin"])
def test_a_constant_scalar_takes_only_one(galvan, tmp_path, value):
    np.save(tmp_path / "two.npy", np.array([2, 5], np.float32))
    (tmp_path / "double.bin").write_bytes(struct.pack("<d", 2))
    words = [galvan.root / "examples/saxpy.metal", "saxpy", "x=1", "y=1", f"a={value}"]
    result = galvan("run", *words, "--threads=1", "--device=cpu", cwd=tmp_path, status=1)
    assert "room for one scalar" in result.stderr


@pytest.mark.parametrize(("names", "status"), [("ab", 0), ("xy", 0), ("ba", 1), ("xa", 1)])
def test_a_field_named_after_a_member_must_be_in_its_place(galvan, tmp_path, names, status):
    source = "struct Pair { float a, b; };\nkernel void k(device Pair* p) { p[1].b += p[0].a; }"
    (tmp_path / "k.metal").write_text(source)
    np.save(tmp_path / "p.npy", np.array([(1, 2), (3, 4)], [(name, "f4") for name in names]))
    words = ["k.metal", "k", "p=p.npy", "--threads=1", "--print=p", "--device=cpu"]
    result = galvan("run", *words, cwd=tmp_path, status=status)
    assert "out of place" in result.stderr if status else result.stdout == "1 2 3 5\n"


@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_json_escapes_are_decoded(galvan, tmp_path, ensure_ascii):
    names = ["gr\xf6\xdfe", "\u5927", "\U00020000"]  # The last is written as a surrogate pair.
    source = f"""struct P {{ int {", ".join(names)}; device int* to; }};
    kernel void k(constant P& p, device int* \xf6) {{ *p.to = p.{" + p.".join(names)}; }}"""
    value = {**dict(zip(names, [1, 20, 300], strict=True)), "to": "&\xf6"}
    text = json.dumps(value, ensure_ascii=ensure_ascii).replace("&", "\\u0026")
    words = ["-", "k", f"p={text}", "1=0", "--threads=1", "--print=1", "--device=cpu"]
    assert galvan("run", *words, stdin=source).stdout == "321\n"


def test_json_gives_one_member_of_a_union(galvan):
    source = "union U { int i; float f; };\nkernel void k(device U* u) {}"
    words = ["run", "-", "k", "--threads=1", "--print=u", "--device=cpu"]
    assert galvan(*words, 'u={"f": 1}', stdin=source).stdout == f"{0x3F800000}\n"
    result = galvan(*words, 'u={"i": 2, "f": 1}', stdin=source, status=1)
    assert "'i' and 'f' of 'U' share their bytes" in result.stderr
