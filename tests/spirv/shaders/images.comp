#version 450
#extension GL_EXT_shader_image_load_formatted : require
// Uses each capability for images that a target environment advertises.
layout(binding = 0) uniform sampler1D line;
layout(binding = 1) uniform samplerBuffer table;
layout(binding = 2) uniform samplerCubeArray cubes;
layout(binding = 3) uniform sampler2D plane;
layout(binding = 4, rg16f) uniform image1D stored_line;
layout(binding = 5) uniform imageBuffer stored_table;
layout(binding = 6, r32f) uniform imageCubeArray stored_cubes;
layout(binding = 7) buffer Out { float found[8]; };

void main() {
  int one = int(gl_NumWorkGroups.x);
  found[0] = textureLod(line, 0.75, 0).x;
  found[1] = texelFetch(table, 2).x;
  found[2] = textureLod(cubes, vec4(0, 1, 0, 1), 0).x;
  found[3] = textureGatherOffset(plane, vec2(0.25, 0.5), ivec2(one, 0)).z;
  found[4] = textureSize(plane, 0).x;
  found[5] = imageLoad(stored_line, 1).y;
  found[6] = imageLoad(stored_table, 1).x;
  found[7] = imageLoad(stored_cubes, ivec3(0, 0, 7)).x;
  imageStore(stored_table, 0, vec4(9));
}
