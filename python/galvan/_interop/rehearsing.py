"""Results with the right shapes and no values, for PyTorch to trace while no work is done."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from galvan import _dtypes


def empty(inputs: Sequence[Any], shape: Any, dtype: Any) -> Any:
    """A tensor where work on these inputs would leave it."""
    torch = sys.modules["torch"]
    tensors = [value for value in inputs if isinstance(value, torch.Tensor)]
    device = max(tensors, key=lambda tensor: not tensor.is_cpu).device if tensors else "cpu"
    element = getattr(torch, _dtypes.name_of(_dtypes.resolve(dtype)))
    return torch.empty(shape, dtype=element, device=device)


def _shape(array: Any) -> tuple[Any, ...]:
    return tuple(array.shape if hasattr(array, "shape") else np.shape(array))


def gather(x: Any, indices: tuple[Any, ...]) -> Any:
    """As in NumPy, the indices' shape comes first if a whole dimension lies between them."""
    indexed = [i for i, index in enumerate(indices) if not isinstance(index, slice)]
    kept = [extent for i, extent in enumerate(x.shape) if i not in indexed]
    chosen = sys.modules["torch"].broadcast_shapes(*(_shape(indices[i]) for i in indexed))
    at = indexed[0] if indexed and indexed[-1] - indexed[0] < len(indexed) else 0
    return empty([x, *indices], (*kept[:at], *chosen, *kept[at:]), x.dtype)


def matmul(a: Any, b: Any, transpose_a: bool, transpose_b: bool) -> Any:
    batches = sys.modules["torch"].broadcast_shapes(a.shape[:-2], b.shape[:-2])
    rows = [a.shape[-1 if transpose_a else -2]] if len(a.shape) > 1 else []
    columns = [b.shape[-2 if transpose_b else -1]] if len(b.shape) > 1 else []
    return empty([a, b], (*batches, *rows, *columns), a.dtype)
