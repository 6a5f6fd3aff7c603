"""What the parts share."""

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

import galvan
from bench.measure import REST_SECONDS, Row, Runner, compare

Call = Callable[[], object]

SOURCE = """
struct Step { uint count; float a; };
kernel void saxpy(device const float* x, device float* y, constant float& a,
                  uint i [[thread_position_in_grid]]) { y[i] += a * x[i]; }
kernel void by_vector(device const float* x, device float* y, constant float2& a,
                      uint i [[thread_position_in_grid]]) { y[i] += a.y * x[i]; }
kernel void by_struct(device const float* x, device float* y, constant Step& step,
                      uint i [[thread_position_in_grid]]) { y[i] += step.a * x[i]; }
"""


def installed(module: str) -> Any:
    """None if it is not."""
    try:
        return importlib.import_module(module)
    except ImportError:
        return None


def race(
    device: galvan.Device,
    name: str,
    ours: Call,
    peer: str,
    theirs: Call,
    rest: float = REST_SECONDS,
) -> Row:
    torch = installed("torch") if device.driver == "cuda" else None
    wait = torch.cuda.synchronize if torch else device.synchronize
    runners = (Runner(call, wait, lambda: np.empty(0)) for call in (ours, theirs))
    return Row("", name, peer, *compare(*runners, rest=rest))
