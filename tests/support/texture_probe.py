"""Runs one call of a texture's method at many points."""

import functools

import numpy as np

import galvan

SOURCE = """
#include <metal_stdlib>
using namespace metal;

kernel void probe(TEXTURE t, sampler s, const device float4* points, const device float4* extras,
                  device float4* out, uint i [[thread_position_in_grid]]) {
  const float4 p = points[i], q = extras[i];
  out[i] = float4(CALL);
}
"""


@functools.cache
def _kernel(device, type_, call):
    return galvan.compile(SOURCE, device=device, defines={"TEXTURE": type_, "CALL": call}).probe


def probe(texture, call, sampler, points, extras=None, element="float"):
    """`call` is MSL in which t is the texture, s the sampler, p a point and q its extras."""
    name = "depth" if texture.format == "depth32Float" else "texture"
    kernel = _kernel(texture.device, f"{name}{texture.type}<{element}>", call)
    out = np.empty_like(points)
    kernel(texture, sampler, points, points if extras is None else extras, out, threads=len(points))
    return out


def random_points(random, low, high, count=1000):
    return random.uniform(low, high, (count, 4)).astype(np.float32)


def is_off_edges(positions):
    """Whether rounding cannot move each point, given in texels, into another texel."""
    return (abs(positions - np.rint(positions)) > 1 / 128).all(-1)
