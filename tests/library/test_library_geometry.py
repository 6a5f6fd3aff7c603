"""Geometric, matrix and packing functions."""

import numpy as np
import pytest

from .expression_table import NAMES, Table, half, single

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

ROWS = 1024


def add_near(table, expression, arguments, exact, tolerance, statements=""):
    expected = exact.astype(arguments[0].dtype)
    table.add(expression, arguments, expected, lambda x: abs(x - exact) <= tolerance, statements)


def dot(a, b):
    return (a * b).sum(axis=1, keepdims=True)


def refract(incident, normal, eta):
    k = 1 - eta**2 * (1 - dot(normal, incident) ** 2)
    return np.where(k < 0, 0, eta * incident - (eta * dot(normal, incident) + np.sqrt(k)) * normal)


def add_geometric(table, dtype, width, rng):
    # Multiples of 1/8 have exact products, so no sign below depends on rounding.
    columns = [(rng.integers(-8, 9, (ROWS, width)) / 8).astype(dtype) for _ in range(3)]
    columns[0][:, 0] += dtype(2)
    a, b, c = (column.astype(float) for column in columns)
    cases = {
        "dot(a, b)": dot(a, b)[:, 0],
        "length(a)": np.linalg.norm(a, axis=1),
        "length_squared(a)": dot(a, a)[:, 0],
        "distance(a, b)": np.linalg.norm(a - b, axis=1),
        "distance_squared(a, b)": dot(a - b, a - b)[:, 0],
        "normalize(a)": a / np.sqrt(dot(a, a)),
        "faceforward(a, b, c)": np.where(dot(c, b) < 0, a, -a),
        "reflect(b, a)": b - 2 * dot(a, b) / dot(a, a) * a,
        "refract(b, c, 1.5f)": refract(b, c, 1.5),
        **({"cross(a, b)": np.cross(a, b)} if width == 3 else {}),
    }
    if dtype == single:
        cases["fast::length(a)"] = cases["length(a)"]
        cases["precise::normalize(a)"] = cases["normalize(a)"]
    for call, exact in cases.items():
        add_near(table, call, columns, exact, 4 * float(np.finfo(dtype).eps) * (1 + abs(exact)))


def add_matrices(table, dtype, columns, rows, rng):
    """Small whole numbers, so that every result is exact."""
    name = NAMES[np.dtype(dtype)]
    arguments = [rng.integers(-3, 4, (ROWS, rows)).astype(dtype) for _ in range(4)]
    m = np.stack(arguments[:columns], axis=2).astype(float)
    v = np.arange(1.0, columns + 1)
    make = f"{name}{columns}x{rows} m({', '.join('abcd'[:columns])});"
    make += f" {name}{columns} v({', '.join(map(str, range(1, columns + 1)))});"
    cases = {
        "m * v": m @ v,
        "d * m": np.einsum("nr,nrc->nc", arguments[3].astype(float), m),
        "transpose(m)[1]": m[:, 1, :],
        "(m * transpose(m))[1]": (m @ m.transpose(0, 2, 1))[:, :, 1],
        "(2 * m + m * 3 - m)[0]": 4 * m[:, :, 0],
        "(m += decltype(m)(5))[1]": (m + 5 * np.eye(rows, columns))[:, :, 1],
        **({"determinant(m)": np.rint(np.linalg.det(m))} if rows == columns else {}),
    }
    for expression, exact in cases.items():
        add_near(table, expression, arguments, exact, 0, make)


@pytest.mark.parametrize(
    ("vectors", "matrices"),
    [
        ([(single, 3)], [(single, 4, 4)]),
        pytest.param(
            [(single, 2), (single, 4), (half, 3), (half, 4)],
            [(single, 2, 2), (single, 3, 3), (single, 2, 4), (half, 4, 3), (half, 3, 3)],
            marks=pytest.mark.full,
        ),
    ],
    ids=["common", "other"],
)
def test_geometry(galvan, device, tmp_path, vectors, matrices):
    table, rng = Table(ROWS), np.random.default_rng(1)
    for shape in vectors:
        add_geometric(table, *shape, rng)
    for shape in matrices:
        add_matrices(table, *shape, rng)
    table.check(galvan, device, tmp_path)


FORMATS = {
    "unorm4x8": (8, 8, 8, 8),
    "snorm4x8": (8, 8, 8, 8),
    "unorm2x16": (16, 16),
    "snorm2x16": (16, 16),
    "unorm10a2": (10, 10, 10, 2),
    "unorm565": (5, 6, 5),
    "srgb": (8, 8, 8, 8),
}


def on_colours(curve, values):
    return np.concatenate([curve(values[:, :3]), values[:, 3:]], axis=1)


def encode_srgb(x):
    return np.where(x < 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)


def decode_srgb(x):
    return np.where(x <= 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4)


def add_packing(table, dtype, form, rng):
    name, widths, signed = NAMES[np.dtype(dtype)], np.array(FORMATS[form]), form.startswith("sn")
    shifts, scale = np.cumsum(widths) - widths, (1 << widths - signed) - 1
    word = np.uint16 if widths.sum() == 16 else np.uint32

    def fields(packed):
        raw = packed.astype(np.int64)[:, None] >> shifts & (1 << widths) - 1
        return np.where(raw > scale, raw - (1 << widths), raw)

    values = rng.uniform(-1.2, 1.2, (ROWS, len(widths))).astype(dtype)
    values[:6] = np.array([np.nan, np.inf, -np.inf, 0, 1, -1])[:, None]
    limited = np.clip(np.nan_to_num(values.astype(float)), -signed, 1)
    exact = (on_colours(encode_srgb, limited) if form == "srgb" else limited) * scale
    packed = (np.rint(exact).astype(np.int64) % (1 << widths) << shifts).sum(axis=1).astype(word)
    call = f"pack_{name}_to_{'srgb_unorm4x8' if form == 'srgb' else form}(a)"
    table.add(call, [values], packed, lambda x: abs(fields(x) - exact) <= 0.51)

    words = rng.integers(0, 1 << 32, ROWS).astype(word)
    words[:3] = np.array([0, 0xFFFFFFFF, 0x80808000]).astype(word)
    unit = np.maximum(fields(words) / scale, -1)
    unit = on_colours(decode_srgb, unit) if form == "srgb" else unit
    units = np.where(abs(unit) == 1, 0, 8 if form == "srgb" and dtype == single else 1.5)
    call = f"unpack_{'unorm4x8_srgb' if form == 'srgb' else form}_to_{name}(a)"
    expected = unit.astype(dtype)
    table.add(call, [words], expected, lambda x: abs(x - unit) <= units * np.spacing(abs(expected)))


def test_packing(galvan, device, tmp_path):
    table, rng = Table(ROWS), np.random.default_rng(2)
    for form in FORMATS:
        add_packing(table, single, form, rng)
        add_packing(table, half, form, rng)
    table.check(galvan, device, tmp_path)
