"""SPIR-V from glslang and from the assembler, against NumPy models and against Mesa's lavapipe."""

import json
import struct

import numpy as np
import pytest


def whole(arrays, names=None):
    """The steps that bind each array by its name, or else by its position."""
    return [("bind", names[i] if names else i, i, 0, a.nbytes) for i, a in enumerate(arrays)]


def reversed_in_groups(values, size, count):
    padded = np.zeros(size * count, np.float32)
    padded[: len(values)] = values
    return padded.reshape(count, size)[:, ::-1].ravel()


@pytest.mark.parametrize(
    ("constants", "size", "factor", "shift"),
    [
        ({}, 8, 2, 0),
        ({"4": 20, "gain": -0.375, "negate": "true", "shift": -3}, 20, 0.375, -3),
    ],
)
def test_interface(tools, replay, constants, size, factor, shift):
    values = np.arange(1, 38, dtype=np.float32)
    arrays = [values, np.float32([0.5]), np.zeros(2 + 39, np.float32)]
    _, _, target = replay(
        arrays,
        ("module", tools.build("interface.comp")),
        *(("constant", *constant) for constant in constants.items()),
        *whole(arrays, ["values", "settings", "target"]),
        ("push", np.float32([3])),
        ("dispatch", "main", 40 // size, 1, 1),
    )
    assert target[:2].view(np.uint32).tolist() == [37, 39]
    expected = reversed_in_groups(values, size, 40 // size) * factor * 3 + 0.5 + shift
    np.testing.assert_array_equal(target[2:], expected[:39])


def test_types(tools, replay):
    def scalars(half, short, byte):
        return np.frombuffer(struct.pack("<eHbx", half, short, byte), np.uint8)

    rng = np.random.default_rng(1)
    b, s = rng.integers(-128, 128, 32, np.int8), rng.integers(0, 65536, 32, np.uint16)
    longs, h = rng.integers(-(2**31), 2**31, 32), rng.integers(-99, 99, 32).astype(np.float16)
    arrays = [b, s, longs, h, scalars(0.25, 301, -7)]
    results = replay(
        arrays,
        ("module", tools.build("types.comp")),
        *whole(arrays),
        ("push", scalars(1.5, 40000, 100)),
        ("dispatch", "main", 2, 1, 1),
    )
    np.testing.assert_array_equal(results[0], (b * np.int8(-7) + np.int8(100)) >> 1)
    np.testing.assert_array_equal(results[1], (s * np.uint16(301) + np.uint16(40000)) >> 1)
    np.testing.assert_array_equal(results[2], longs * 4000000007 + (longs >> 3))
    np.testing.assert_array_equal(results[3], h / 4 + 1.5)


def model_subgroup(x, index):
    lane = np.arange(32)
    i, odd = 32 * index + lane, x & 1
    set_lanes = np.flatnonzero(odd)
    return [
        32,
        2000 + 100 * index + lane,
        lane == 0,
        all(i < 40) + 2 * any(i > 40),
        len(set(i // 40)) == 1,
        x.sum(),
        np.prod(x | 1, dtype=np.uint32),
        x.min(),
        x.max(),
        np.bitwise_xor.reduce(x),
        np.bitwise_and.reduce(x | 0x50) + np.bitwise_or.reduce(x & 0x1000),
        x.cumsum(),
        x.cumsum() - x,
        (odd << lane).sum(),
        odd.sum(),
        odd.cumsum() - odd,
        set_lanes[0] * 100 + set_lanes[-1],
        odd,
        (1 << lane) - 1,
        x[5],
        x[0],
        x[::-1],
        x[lane ^ 9],
        np.roll(x, 3) * (lane >= 3),
        np.roll(x, -2) * (lane < 30),
        x[lane & ~3 | 2],
        x[lane ^ 1],
        x[lane ^ 2],
        x[lane ^ 3],
        odd * (odd * x).sum(),
    ]


def test_subgroups(tools, replay):
    values = np.random.default_rng(2).integers(0, 100_000, (2, 32), np.uint32)
    models = [model_subgroup(values[index], index) for index in range(2)]
    arrays = [values, np.zeros((len(models[0]), 2, 32), np.uint32)]
    module = tools.build("subgroups.comp")
    _, rows = replay(arrays, ("module", module), *whole(arrays), ("dispatch", "main", 1, 1, 1))
    if rows[0, 0, 0] != 32:
        pytest.skip("the model is of subgroups of 32")
    for index, model in enumerate(models):
        for row, expected in enumerate(model):
            np.testing.assert_array_equal(rows[row, index], expected, f"row {row}")


@pytest.mark.parametrize("byte_order", "<>")
def test_variable_pointers_and_entry_points(tools, replay, tmp_path, byte_order):
    module = tmp_path / "module"
    words = np.fromfile(tools.build("pointers.spvasm", target="vulkan1.0"), "<u4")
    words.astype(f"{byte_order}u4").tofile(module)
    arrays = [np.zeros(8, np.uint32), np.zeros(8, np.uint32)]
    even, odd = replay(
        arrays,
        *(("module", module), *whole(arrays, [0, 3]), ("dispatch", "choose", 2, 1, 1)),
        *(("module", module), ("bind", "binding3", 1, 0, 32), ("dispatch", "share.twice", 3, 1, 1)),
    )
    assert even.tolist() == [70, 0, 72, 0, 74, 0, 76, 0]
    assert odd.tolist() == [1, 141, 70, 73, 0, 75, 0, 77]


def test_each_advertised_capability_has_a_shader(galvan, tools):
    declared = ""
    for name in ("types.comp", "subgroups.comp", "pointers.spvasm", "images.comp"):
        command = ["spirv-dis", "module.spv", "-o", "text"]
        folder = tools.generate(command, {"module.spv": tools.build(name).read_bytes()})
        declared += (folder / "text").read_text()
    declared = declared.replace("UniformAndStorageBuffer16BitAccess", "StorageUniform16")
    env = json.loads(galvan("target-env", "--profile", "metal3", "--format", "json").stdout)
    assert [name for name in env["capabilities"] if f"OpCapability {name}\n" not in declared] == []


@pytest.mark.full
@pytest.mark.parametrize(("name", "row_count"), [("floats", 13), ("integers", 7)])
def test_matches_lavapipe(galvan, tools, replay, name, row_count):
    bits = np.random.default_rng(3).integers(-(2**31), 2**31, (64, 4), np.int32)
    inputs = (bits / 2**30).astype(np.float32) if name == "floats" else bits
    arrays = [inputs, np.zeros((row_count, 64, 4), inputs.dtype)]
    module = tools.build(f"{name}.comp")
    files = {"module": module.read_bytes(), "in": inputs.tobytes(), "out": arrays[1].tobytes()}
    oracle = tools.generate(
        [galvan.build / "tests/spirv_vulkan", "module", "2", "in", "out"], files
    )
    expected = np.fromfile(oracle / "out", inputs.dtype).reshape(arrays[1].shape)
    _, rows = replay(arrays, ("module", module), *whole(arrays), ("dispatch", "main", 2, 1, 1))
    tolerance = 1e-4 if name == "floats" else 0
    for row in range(row_count):
        assert expected[row].any()
        np.testing.assert_allclose(
            rows[row], expected[row], tolerance, tolerance, err_msg=f"row {row}"
        )
