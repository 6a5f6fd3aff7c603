// What a kernel fills in for a later dispatch or draw.
#pragma once

namespace metal {

struct MTLTriangleTessellationFactorsHalf {
  half edgeTessellationFactor[3], insideTessellationFactor;
};

struct MTLQuadTessellationFactorsHalf {
  half edgeTessellationFactor[4], insideTessellationFactor[2];
};

struct MTLDispatchThreadgroupsIndirectArguments {
  uint threadgroupsPerGrid[3];
};

struct MTLDrawPrimitivesIndirectArguments {
  uint vertexCount, instanceCount, vertexStart, baseInstance;
};

struct MTLDrawIndexedPrimitivesIndirectArguments {
  uint indexCount, instanceCount, indexStart;
  int baseVertex;
  uint baseInstance;
};

struct MTLDrawPatchIndirectArguments {
  uint patchCount, instanceCount, patchStart, baseInstance;
};

}  // namespace metal
