"""Element types, as NumPy dtypes, and what the runtime and DLPack call them."""

import functools
from typing import Any, TypeAlias

import numpy as np

DType: TypeAlias = np.dtype[Any]
NDArray: TypeAlias = np.ndarray[Any, DType]

# Indexed by galvan_scalar_t.
SCALARS = (
    *("", "bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"),
    *("float16", "bfloat16", "float32"),
)
BOOL, INT64, FLOAT16, BFLOAT16, FLOAT32 = 1, 8, 10, 11, 12

_DLPACK_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
_DLPACK_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}


@functools.cache
def named(name: str) -> DType:
    if name != "bfloat16":
        return np.dtype(name)
    try:
        import ml_dtypes
    except ImportError:
        return np.dtype([("bfloat16", "u2")])  # NumPy alone can only carry the bits.
    dtype: DType = np.dtype(ml_dtypes.bfloat16)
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
    if lanes != 1 or bits % 8:
        raise TypeError(f"its elements of {lanes} x {bits} bits are not supported")
    kind = _DLPACK_KINDS.get(code)
    if kind is None or (kind, bits) == ("complex", 32):
        return np.dtype(f"V{bits // 8}")  # Such as float8, which kernels read as bytes.
    return named(kind if kind == "bool" else f"{kind}{bits}")


def to_dlpack(dtype: DType) -> tuple[int, int, int]:
    if name_of(dtype) == "bfloat16":
        return 4, 16, 1
    if dtype.kind not in _DLPACK_CODES or not dtype.isnative:
        raise BufferError(f"DLPack cannot describe the dtype {dtype}")
    return _DLPACK_CODES[dtype.kind], 8 * dtype.itemsize, 1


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
