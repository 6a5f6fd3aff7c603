// The simd_, vector_ and matrix_ names, and namespace simd.
#pragma once

#include <metal_stdlib>

using namespace __simd_header;
namespace simd {
using namespace metal;
}
