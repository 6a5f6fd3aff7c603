// The simd_, vector_ and matrix_ names are always visible.
#include <metal_stdlib>
