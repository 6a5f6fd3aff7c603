"""Images and samplers in SPIR-V, with values that follow from Vulkan's rules."""

import json

COMBINED = """#version 450
layout(binding = 1) uniform sampler2D photo;
layout(binding = 4, r32f) uniform image2D result;
void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  vec4 color = textureLod(photo, (vec2(at) + 0.5) / vec2(imageSize(result)), 0);
  imageStore(result, at, color + imageLoad(result, at));
}
"""
SEPARATE = """#version 450
layout(set = 1, binding = 0) uniform texture2D layers[2];
layout(set = 1, binding = 1) uniform sampler how;
layout(set = 0, binding = 0) uniform usamplerBuffer table;
layout(set = 0, binding = 1, r32ui) uniform uimage2D counts;
layout(set = 0, binding = 2) buffer Out { vec4 corners; };
void main() {
  corners = textureGather(sampler2D(layers[1], how), vec2(0.5));
  imageStore(counts, ivec2(0), imageLoad(counts, ivec2(0)) + texelFetch(table, 2));
}
"""


def test_a_combined_sampler_is_two_parameters(galvan, tools, device):
    module = tools.build("combined.comp", COMBINED)
    galvan(
        *("run", module, "main", "--device", device, "photo=r32Float:2x1:0,8"),
        *("photoSmplr=filter::linear", "result=r32Float:4x1:1,1,1,1", "--expect", "result=1,3,7,9"),
    )
    (kernel,) = json.loads(galvan("reflect", module, "--json").stdout)["kernels"]
    indices = {parameter["name"]: parameter["index"] for parameter in kernel["parameters"]}
    assert indices == {"photo": 1, "photoSmplr": 1, "result": 4}


def test_arrays_and_texel_buffers(galvan, tools, device):
    galvan(
        *("run", tools.build("separate.comp", SEPARATE), "main", "--device", device),
        *("layers[0]=1x1", "layers[1]=r32Float:2x2:1,2,3,4", "how=default", "corners=zeros:1"),
        *("table=r32Uint:3:5,6,7", "counts=r32Uint:1x1:10", "--groups", 1),
        *("--expect", "corners=3,4,2,1", "--expect", "counts=17"),
    )


def test_each_kind_of_image(galvan, tools, device):
    faces = "r32Float:1x1x12:" + ",".join(map(str, range(12)))
    galvan(
        *("run", tools.build("images.comp"), "main", "--device", device, "--groups", "1"),
        *("line=r32Float:2:3,4", "table=r32Float:3:1,2,5", f"cubes={faces}"),
        *("plane=r32Float:4x2:0,1,2,3,4,5,6,7", "stored_line=rg16Float:2:1,2,3,6"),
        *("stored_table=r32Float:2:0,10", f"stored_cubes={faces}", "found=zeros:1"),
        *(f"{name}Smplr=default" for name in ("line", "cubes", "plane")),
        *("--expect", "found=4,5,8,2,4,6,10,7", "--expect", "stored_table=9,10"),
    )
