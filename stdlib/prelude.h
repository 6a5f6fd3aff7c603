// The whole library. It is precompiled, and every source sees it.
#pragma once

// clang-format off
#include "macros.h"
#include "language.h"
#include "overloads.h"

// The library has no frames or lines of its own in a debugger or in the sanitizer's findings.
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#pragma clang attribute(__attribute__((nodebug)), apply_to = hasType(functionType))

#include "base.h"
#include "type_traits.h"
#include "limits.h"
#include "operations.h"

#include "math/basic.h"
#include "math/exponential.h"
#include "math/trigonometric.h"
#include "math/fast.h"

#include "math.h"
#include "integer.h"
#include "relational.h"
#include "geometric.h"
#include "pack.h"
#include "matrix.h"
#include "array.h"
#include "atomic.h"
#include "simdgroup.h"
#include "simdgroup_matrix.h"
#include "async_copy.h"
#include "report.h"

#include "unsupported/stubs.h"
#include "texture/formats.h"
#include "texture/texels.h"
#include "texture/sampler.h"
#include "texture/sampling.h"
#include "texture.h"

#include "tensors/operations.h"
#include "tensors/extents.h"
#include "tensors/tensor.h"
#include "tensors/cooperative.h"
#include "tensors/layouts.h"
#include "tensors/operands.h"
#include "tensors/by_tiles.h"
#include "tensors/by_columns.h"
#include "tensors/by_warpgroups.h"
#include "tensors/product.h"
#include "tensors/matmul2d.h"
#include "tensors/reductions.h"
#include "tensors/convolution2d.h"

#pragma clang attribute pop

#include "indirect.h"
#include "simd_aliases.h"

#include "unsupported/formats.h"
#include "unsupported/multisampling.h"
#include "unsupported/graphics.h"
#include "unsupported/raytracing.h"
// clang-format on
