// Operations on tensors. A kernel that reaches one is refused by name and line.
#pragma once

#include <metal_tensor>

namespace mpp {
namespace tensor_ops {

struct [[galvan::unsupported("tensors")]] matmul2d_descriptor {
  enum class mode { multiply, multiply_accumulate };
  __GALVAN_STUB_CONSTRUCTOR(matmul2d_descriptor)

  // C++17 takes no class as a template argument, so matmul2d gets this instead.
  constexpr operator int() const { return 0; }
  constexpr operator int() const constant { return 0; }
};

template <int Descriptor, class Scope>
struct [[galvan::unsupported("tensors")]] matmul2d{__GALVAN_STUB(void, run)};

}  // namespace tensor_ops
}  // namespace mpp
