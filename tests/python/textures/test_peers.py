"""Seeded random sampling against PoCL's images and against lavapipe, through wgpu.

With GALVAN_TEST_ANSWERS set to a folder, the peers' answers are kept there. A machine that lacks
the peers can then run these tests from a copy of it.
"""

import functools
import os
from pathlib import Path

import numpy as np
import pytest
from support.pixel_formats import Format
from support.texture_probe import is_off_edges, probe, random_points

import galvan

pytestmark = pytest.mark.full


def answer(name, ask):
    folder = os.environ.get("GALVAN_TEST_ANSWERS")
    if not folder:
        return ask()
    path = Path(folder, f"{name}.npy")
    if not path.exists():
        np.save(path, ask())
    return np.load(path)


# PoCL ---------------------------------------------------------------------------------------------

POCL_FORMATS = {
    "rgba8Unorm": ("RGBA", "UNORM_INT8"),
    "bgra8Unorm": ("BGRA", "UNORM_INT8"),
    "rgba16Unorm": ("RGBA", "UNORM_INT16"),
    "rgba8Snorm": ("RGBA", "SNORM_INT8"),
    "rgba16Float": ("RGBA", "HALF_FLOAT"),
    "rgba32Float": ("RGBA", "FLOAT"),
}
POCL_ADDRESSES = {
    "clamp_to_edge": "CLAMP_TO_EDGE",
    "clamp_to_zero": "CLAMP",
    "repeat": "REPEAT",
    "mirrored_repeat": "MIRRORED_REPEAT",
}
OPENCL = """
kernel void probe2(read_only image2d_t t, sampler_t s, global float4* p, global float4* out) {
  out[get_global_id(0)] = read_imagef(t, s, p[get_global_id(0)].xy);
}
kernel void probe3(read_only image3d_t t, sampler_t s, global float4* p, global float4* out) {
  out[get_global_id(0)] = read_imagef(t, s, p[get_global_id(0)]);
}
"""


@functools.cache
def pocl():
    cl = pytest.importorskip("pyopencl")
    try:
        (platform,) = (it for it in cl.get_platforms() if "Portable" in it.name)
    except (cl.Error, ValueError):
        pytest.skip("PoCL is not installed")
    context = cl.Context(platform.get_devices()[:1])
    program = cl.Program(context, OPENCL).build()
    return cl, context, cl.CommandQueue(context), {2: program.probe2, 3: program.probe3}


def ask_pocl(name, texels, sampler, points):
    cl, context, queue, kernels = pocl()
    order, channel = POCL_FORMATS[name]
    format_ = cl.ImageFormat(getattr(cl.channel_order, order), getattr(cl.channel_type, channel))
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    image = cl.create_image(context, flags, format_, texels.shape[-2::-1], hostbuf=texels)
    address = getattr(cl.addressing_mode, POCL_ADDRESSES[sampler["address"]])
    state = cl.Sampler(context, True, address, getattr(cl.filter_mode, sampler["filter"].upper()))
    given, out = cl.Buffer(context, flags, hostbuf=points), cl.Buffer(context, 0, points.nbytes)
    kernels[texels.ndim - 1](queue, points.shape[:1], None, image, state, given, out)
    result = np.empty_like(points)
    cl.enqueue_copy(queue, result, out)
    return result


@pytest.mark.parametrize("seed", range(96))
def test_against_pocl(device, seed):
    random = np.random.default_rng(seed)
    choices = np.unravel_index(seed, (2, 2, 4, 6))
    rank, is_linear, name = 2 + choices[0], choices[1], list(POCL_FORMATS)[choices[3]]
    sampler = {
        "filter": ["nearest", "linear"][is_linear],
        "address": list(POCL_ADDRESSES)[choices[2]],
    }
    shape = random.integers(1, 40, rank)
    texels = Format(name).random_texels(random, shape)
    points = random_points(random, -1.25, 2.25)
    points[::2] = (points[::2] + 1) / 3
    want = answer(f"pocl{seed}", lambda: ask_pocl(name, texels, sampler, points))
    texture = galvan.Texture(texels, name, device=device)
    got = probe(texture, f"t.sample(s, p.{'xyz'[:rank]})", sampler, points)
    chosen = is_off_edges(points[:, :rank] * shape[::-1]) | bool(is_linear)
    spread = 2 if "Snorm" in name else 1
    tolerance = rank * spread / 256 if is_linear else 1e-6
    np.testing.assert_allclose(got[chosen], want[chosen], atol=tolerance, rtol=0)


# lavapipe -----------------------------------------------------------------------------------------

WGPU_FORMATS = {
    "rgba8Unorm": "rgba8unorm",
    "rgba8Unorm_srgb": "rgba8unorm-srgb",
    "bgra8Unorm_srgb": "bgra8unorm-srgb",
    "rg8Unorm": "rg8unorm",
    "r16Float": "r16float",
    "rgba16Float": "rgba16float",
    "rgb10a2Unorm": "rgb10a2unorm",
    "rg11b10Float": "rg11b10ufloat",
    "rgb9e5Float": "rgb9e5ufloat",
}
WGPU_ADDRESSES = {
    "clamp_to_edge": "clamp-to-edge",
    "repeat": "repeat",
    "mirrored_repeat": "mirror-repeat",
}
LEVEL, GATHER = "textureSampleLevel(t, s, {})", "textureGather(1, t, s, {})"
# The type, the call in MSL and the call in WGSL.
CALLS = [
    ("2d", "sample(s, p.xy, level(q.x))", LEVEL.format("p.xy, q.x")),
    ("2d", "sample(s, p.xy, level(0), int2(3, -8))", LEVEL.format("p.xy, 0.0, vec2(3, -8)")),
    ("2d", "gather(s, p.xy, int2(0), component::y)", GATHER.format("p.xy")),
    ("2d_array", "sample(s, p.xy, uint(q.y), level(q.x))", LEVEL.format("p.xy, u32(q.y), q.x")),
    ("3d", "sample(s, p.xyz, level(q.x))", LEVEL.format("p.xyz, q.x")),
    ("cube", "sample(s, p.xyz, level(q.x))", LEVEL.format("p.xyz, q.x")),
    ("cube_array", "sample(s, p.xyz, uint(q.y), level(q.x))", LEVEL.format("p.xyz, u32(q.y), q.x")),
]
WGSL = """
@group(0) @binding(0) var t: texture_TYPE<f32>;
@group(0) @binding(1) var s: sampler;
@group(0) @binding(2) var<storage, read_write> points: array<vec4f>;
@group(0) @binding(3) var<storage> extras: array<vec4f>;
@compute @workgroup_size(1) fn probe(@builtin(global_invocation_id) i: vec3u) {
  let p = points[i.x];
  let q = extras[i.x];
  points[i.x] = CALL;
}
"""


@functools.cache
def lavapipe():
    for adapter in pytest.importorskip("wgpu").gpu.enumerate_adapters_sync():
        if "llvmpipe" in adapter.summary and adapter.info["backend_type"] == "Vulkan":
            return adapter.request_device_sync()
    return pytest.skip("lavapipe is not installed")


def ask_lavapipe(name, type_, call, levels, sizes, sampler, points, extras):
    gpu = lavapipe()
    texture = gpu.create_texture(
        size=sizes[0],
        mip_level_count=len(levels),
        dimension="3d" if type_ == "3d" else "2d",
        format=WGPU_FORMATS[name],
        usage="TEXTURE_BINDING|COPY_DST",
    )
    for i, (texels, size) in enumerate(zip(levels, sizes, strict=True)):
        rows = {"bytes_per_row": texels.nbytes // (size[1] * size[2]), "rows_per_image": size[1]}
        gpu.queue.write_texture({"texture": texture, "mip_level": i}, texels, rows, size)
    state = gpu.create_sampler(
        min_filter=sampler["filter"],
        mag_filter=sampler["filter"],
        mipmap_filter=sampler["mip_filter"],
        **{f"address_mode_{axis}": WGPU_ADDRESSES[sampler["address"]] for axis in "uvw"},
    )
    buffers = [
        gpu.create_buffer_with_data(data=it, usage="STORAGE|COPY_SRC") for it in (points, extras)
    ]
    module = gpu.create_shader_module(code=WGSL.replace("TYPE", type_).replace("CALL", call))
    pipeline = gpu.create_compute_pipeline(layout="auto", compute={"module": module})
    resources = [texture.create_view(dimension=type_.replace("_", "-")), state]
    resources += [{"buffer": buffer} for buffer in buffers]
    entries = [{"binding": i, "resource": it} for i, it in enumerate(resources)]
    encoder = gpu.create_command_encoder()
    work = encoder.begin_compute_pass()
    work.set_pipeline(pipeline)
    work.set_bind_group(
        0, gpu.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
    )
    work.dispatch_workgroups(len(points))
    work.end()
    gpu.queue.submit([encoder.finish()])
    return np.frombuffer(gpu.queue.read_buffer(buffers[0]), np.float32).reshape(-1, 4)


@pytest.mark.parametrize("seed", range(len(CALLS) * len(WGPU_FORMATS)))
def test_against_lavapipe(device, seed):
    random = np.random.default_rng(seed)
    (type_, ours, theirs), name = CALLS[seed % len(CALLS)], list(WGPU_FORMATS)[seed // len(CALLS)]
    is_cube = type_.startswith("cube")
    width, height = random.integers(4, 24, 2)
    depth = {"2d": 1, "2d_array": 2, "3d": 5, "cube": 6, "cube_array": 12}[type_]
    size = width, width if is_cube else height, depth
    texture = galvan.Texture.empty(*size, name, type=type_, mipmapped=True, device=device)
    levels, sizes = [], []
    for i in range(texture.level_count):
        x, y, z = (max(int(side) >> i, 1) for side in size)
        sizes.append((x, y, z if type_ == "3d" else depth))
        levels.append(Format(name).random_texels(random, sizes[i][::-1][type_ == "2d" :]))
        texture.write(levels[i], i)
    sampler = {
        "filter": "linear",
        "mip_filter": random.choice(["nearest", "linear"]),
        "address": random.choice(list(WGPU_ADDRESSES)),
    }
    points = random_points(random, -1, 1 if is_cube else 2)
    extras = np.rint(random_points(random, 0, [4, 1.4, 0, 0]) * 8) / 8 + np.float32(1 / 32)
    arguments = name, type_, theirs, levels, sizes, sampler, points, extras
    want = answer(f"lavapipe{seed}", lambda: ask_lavapipe(*arguments))
    got = probe(texture, f"t.{ours}", sampler, points, extras)
    chosen = is_off_edges(points[:, :2] * size[:2] - 0.5) | ("gather" not in ours)
    # Each axis and the level may add a 256th, and lavapipe rounds 8-bit results as it goes.
    tolerance = (4 if type_ == "3d" else 3) / 256 + ("8" in name) / 255
    np.testing.assert_allclose(got[chosen], want[chosen], atol=tolerance, rtol=0)
