// The simd_ and matrix_ names. Host code shares this header, and may add to namespace simd.
#pragma once

#include <metal_stdlib>

using namespace __simd_header;
namespace simd {
using namespace metal;
}
