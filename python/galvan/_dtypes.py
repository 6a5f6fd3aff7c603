"""Element types, as NumPy dtypes, and what the runtime and DLPack call them."""

import functools
import importlib
from typing import Any, TypeAlias

import numpy as np

from galvan import _core

DType: TypeAlias = np.dtype[Any]
NDArray: TypeAlias = np.ndarray[Any, DType]

SCALARS = tuple(_core.SCALARS)  # Indexed by galvan_scalar_t.
BOOL, INT64, FLOAT16, BFLOAT16, FLOAT32 = map(
    SCALARS.index, ("bool", "int64", "float16", "bfloat16", "float32")
)

_FLOAT8S = ("e3m4", "e4m3", "e4m3b11fnuz", "e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0fnu")

# DLPack's code and bits for each type.
_DLPACK_TYPES = {
    **{f"int{bits}": (0, bits) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (1, bits) for bits in (8, 16, 32, 64)},
    **{f"float{bits}": (2, bits) for bits in (16, 32, 64)},
    "bfloat16": (4, 16),
    **{f"complex{bits}": (5, bits) for bits in (64, 128)},
    "bool": (6, 8),
    **{f"float8_{name}": (code, 8) for code, name in enumerate(_FLOAT8S, 7)},
}
_DLPACK_NAMES = {pair: name for name, pair in _DLPACK_TYPES.items()}


@functools.cache
def named(name: str) -> DType:
    if name not in _DLPACK_TYPES or not name.startswith(("bfloat", "float8")):
        return np.dtype(name)
    try:
        dtype: DType = np.dtype(getattr(importlib.import_module("ml_dtypes"), name))
    except (ImportError, AttributeError):  # NumPy alone can only carry the bits.
        return np.dtype([("bfloat16", "u2")] if name == "bfloat16" else "V1")
    return dtype


def resolve(dtype: Any) -> DType:
    """The dtype for one of NumPy's, PyTorch's, MLX's or JAX's, or for a name."""
    if isinstance(dtype, np.dtype):
        return dtype
    if type(dtype).__module__.partition(".")[0] in ("torch", "mlx"):
        dtype = str(dtype).rpartition(".")[2]
    if dtype is None:  # NumPy would take it for float64.
        raise TypeError("None is not a dtype")
    resolved: DType = named(dtype) if isinstance(dtype, str) else np.dtype(dtype)
    return resolved


@functools.lru_cache(maxsize=256)
def name_of(dtype: DType) -> str:
    return "bfloat16" if dtype.names == ("bfloat16",) else str(dtype)


def is_structured(dtype: DType) -> bool:
    return dtype.names not in (None, ("bfloat16",))


def scalar_of(dtype: DType) -> int:
    """The galvan_scalar_t, which is 0 for a type that Metal lacks."""
    name = name_of(dtype)
    return SCALARS.index(name) if name in SCALARS else 0


def integer_range(scalar: int) -> tuple[int, int]:
    if scalar == BOOL:
        return 0, 1
    bits = 8 * named(SCALARS[scalar]).itemsize
    return (0, 2**bits - 1) if SCALARS[scalar][0] == "u" else (-(2**bits) // 2, 2**bits // 2 - 1)


def from_dlpack(code: int, bits: int, lanes: int) -> DType:
    if lanes == 1 and (code, bits) in _DLPACK_NAMES:
        return named(_DLPACK_NAMES[code, bits])
    size, rest = divmod(bits * lanes, 8)
    if rest or not size:
        raise TypeError(f"its elements of {lanes} x {bits} bits are not whole bytes")
    return np.dtype(f"V{size}")  # Such as pairs of float4, which kernels read as bytes.


def to_dlpack(dtype: DType) -> tuple[int, int, int]:
    if name_of(dtype) not in _DLPACK_TYPES:
        raise BufferError(f"DLPack cannot describe the dtype {dtype}")
    return *_DLPACK_TYPES[name_of(dtype)], 1


def is_numpys(dtype: DType) -> bool:
    """False for the types that ml_dtypes adds, which NumPy's own notations get wrong."""
    return dtype.type.__module__ == "numpy"


@functools.lru_cache(maxsize=256)
def has_buffer_format(dtype: DType) -> bool:
    """Whether the buffer protocol's text gives the dtype back. It drops a struct's last padding."""
    try:
        return bool(np.asarray(np.empty(1, dtype).data).dtype == dtype)
    except (RuntimeError, ValueError):
        return False


def convert(data: Any, dtype: DType) -> NDArray:
    """As numpy.asarray, and also to and from bfloat16 without ml_dtypes."""
    is_array = isinstance(data, np.ndarray)
    if is_array and data.dtype != dtype and data.dtype.names == ("bfloat16",):
        data = np.asarray(data.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    if dtype.names != ("bfloat16",) or (is_array and data.dtype == dtype):
        return np.asarray(data, dtype)
    floats = np.asarray(data, np.float32)
    bits = floats.view(np.uint32).astype(np.uint64)
    nearest_even = (bits + 0x7FFF + (bits >> np.uint64(16) & np.uint64(1))) >> np.uint64(16)
    return np.where(np.isnan(floats), 0x7FC0, nearest_even).astype(np.uint16).view(dtype)
